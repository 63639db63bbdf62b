"""One connection's part in tournaments."""

from collections.abc import Awaitable, Callable

from dots_server.online.venue import Venue
from dots_tui.play.accounts.account import Account


class Desk:
    """A `Tournaments`."""

    def __init__(self, venue: Venue, account: Account, join_lobby: Callable[[], Awaitable[None]]) -> None:
        self._venue, self._account, self._join_lobby = venue, account, join_lobby
        self.waiting = False

    def close(self) -> None:
        pass
