"""One unit of work. A feature reads and writes within it through its own queries: `Games(tx).get(game_id)`."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sqlalchemy import Connection

_LOCK = "SELECT pg_advisory_xact_lock(hashtextextended(%s, 0))"


class Transaction:
    def __init__(self, connection: "Connection", now: float) -> None:
        self.connection, self.now = connection, now
        self.on_postgres = connection.dialect.name == "postgresql"
        self.topics: set[str] = set()
        self.alone = not self.on_postgres
        """Whether all other writers are shut out already, as they always are on SQLite."""
        self._locked: set[str] = set()

    def lock(self, name: str) -> None:
        """Waits for every other transaction, in any process, that has locked this name."""
        if not self.alone and name not in self._locked:
            self.connection.exec_driver_sql(_LOCK, (name,))
            self._locked.add(name)

    def notify(self, topic: str) -> None:
        """Once this commits, tells those who follow the topic to read again."""
        self.topics.add(topic)
