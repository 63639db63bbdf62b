"""All that is stored about one player, for them to take away."""
