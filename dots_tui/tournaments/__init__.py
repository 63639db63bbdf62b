"""Swiss, round robin and arena. Start at `connection`."""
