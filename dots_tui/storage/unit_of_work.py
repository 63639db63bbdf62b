"""What a repository needs of its transaction."""

from sqlalchemy import Connection, text

_LOCK = text("SELECT pg_advisory_xact_lock(hashtextextended(:name, 0))")


class UnitOfWork:
    def __init__(self, connection: Connection, now: float) -> None:
        self.connection, self.now = connection, now
        self.on_postgres = connection.dialect.name == "postgresql"
        self.topics: set[str] = set()
        self.alone = not self.on_postgres
        """Whether all other writers are shut out already, as they always are on SQLite."""
        self._locked: set[str] = set()

    def lock(self, name: str) -> None:
        if not self.alone and name not in self._locked:
            self.connection.execute(_LOCK, {"name": name})
            self._locked.add(name)

    def notify(self, topic: str) -> None:
        self.topics.add(topic)
