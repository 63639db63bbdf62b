"""The host's commands. They talk only to the database, and running servers hear of their changes through it."""
