"""Tables, repositories and migrations, on SQLite or PostgreSQL. Importing this does not import SQLModel."""

from dots_tui.storage.database import Database

__all__ = ["Database"]
