"""Play between people, as the app and text mode see it."""
