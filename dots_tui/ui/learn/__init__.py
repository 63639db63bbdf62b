"""Replay, review, the chain overlay, lessons and puzzles."""
