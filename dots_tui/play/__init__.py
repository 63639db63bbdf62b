"""What a player can do, whatever shows it to them. Start at `services.Services`."""
