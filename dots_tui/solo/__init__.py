"""Streak, Classic and practice, and the Hall of Fame."""
