"""What all the players of one process share."""

from dots_tui.engine import Engine
from dots_tui.storage import Database
from dots_tui.storage.feeds import Feeds


class Quota:
    """On a player's own machine there is no limit. A server has its own kind. Any thread may ask."""

    def add_profile(self, address: str) -> None:
        """Counts one, or refuses."""

    def add_game(self, player_id: int, address: str) -> None:
        """Counts one, or refuses."""

    def add_study(self, address: str) -> None:
        """Counts one, or refuses."""

    def keeps_review(self, player_id: int) -> bool:
        """Whether one more reviewed position may be stored."""
        return True


class Backend:
    def __init__(self, database: Database, engine: Engine) -> None:
        self.database = database
        self.engine = engine
        self.feeds = Feeds(database)
        self.quota = Quota()
