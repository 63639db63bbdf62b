"""One unit of work, and the repositories that act within it."""

from sqlalchemy import Connection, text

from dots_tui.storage.bans import Bans
from dots_tui.storage.games import Games
from dots_tui.storage.offers import Offers
from dots_tui.storage.players import Players
from dots_tui.storage.presence import Presence
from dots_tui.storage.ratings import Ratings
from dots_tui.storage.scores import Scores
from dots_tui.storage.study import Study

_LOCK = text("SELECT pg_advisory_xact_lock(hashtextextended(:name, 0))")


class SqlTransaction:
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

    # Made on demand: holding them would be a reference cycle, and the server collects those rarely.

    @property
    def players(self) -> Players:
        return Players(self)

    @property
    def games(self) -> Games:
        return Games(self)

    @property
    def scores(self) -> Scores:
        return Scores(self)

    @property
    def study(self) -> Study:
        return Study(self)

    @property
    def presence(self) -> Presence:
        return Presence(self)

    @property
    def offers(self) -> Offers:
        return Offers(self)

    @property
    def ratings(self) -> Ratings:
        return Ratings(self)

    @property
    def bans(self) -> Bans:
        return Bans(self)
