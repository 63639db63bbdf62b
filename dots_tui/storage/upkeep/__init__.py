"""Work on a whole database: backups, restoring one, and moving to PostgreSQL. All of it blocks."""
