"""Game records as other programs write them. Each `read` returns None for what is not of its kind."""
