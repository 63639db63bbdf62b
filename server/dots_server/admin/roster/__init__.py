"""From a teacher's list to players, and a card for each."""
