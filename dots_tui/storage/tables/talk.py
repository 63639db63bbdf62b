"""What is said at a game, and who is watching it."""
