"""The games, each reached through a seat."""
