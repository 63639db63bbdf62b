"""Getting better: reviews, lessons and puzzles."""
