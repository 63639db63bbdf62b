"""Puzzle ratings and progress."""
