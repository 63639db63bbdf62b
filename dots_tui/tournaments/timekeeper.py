"""Keeps every running tournament moving. Each process has one, and any of them may act."""

import logging
from collections.abc import Awaitable, Callable
from functools import partial

from dots_server.online.tournaments.director import advance, is_due
from dots_tui.errors import Unavailable
from dots_tui.storage import Database
from dots_tui.storage.transaction import SqlTransaction

TICK_SECONDS = 1.0

log = logging.getLogger(__name__)


class Timekeeper:
    def __init__(
        self, database: Database, write: Callable[[Callable[[SqlTransaction], None]], Awaitable[None]]
    ) -> None:
        """`write` puts the clocks right first, if there has been an outage."""
        self._database, self._write = database, write
        self._failing: set[str] = set()
        self.waiting_players: set[int] = set()

    async def tick(self) -> float:
        """Returns the seconds until the next."""
        codes, self.waiting_players = await self._database.read(
            lambda tx: (tx.tournaments.running(), tx.tournaments.waiting_players())
        )
        for code in codes:
            try:
                if await self._database.read(partial(is_due, code)):
                    await self._write(partial(advance, code))
            except Unavailable:
                raise
            except Exception:  # One broken tournament must not stop the others.
                if code not in self._failing:
                    log.exception("Tournament %s is held up", code)
                self._failing.add(code)
        return TICK_SECONDS
