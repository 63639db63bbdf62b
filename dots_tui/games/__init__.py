"""What every kind of game shares: its record, its state as one seat sees it, and its clocks."""
