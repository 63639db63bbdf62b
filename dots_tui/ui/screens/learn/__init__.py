"""Replay, review, lessons and puzzles."""
