"""Keeps every running tournament moving. Each process has one, and any of them may act."""

import logging
from functools import partial

from dots_tui.errors import Unavailable
from dots_tui.online.outages import RETURN_GRACE_SECONDS, Outage
from dots_tui.online.process import Process
from dots_tui.storage.transaction import Transaction
from dots_tui.tournaments.director import advance, is_due
from dots_tui.tournaments.queries import StoredTournaments

TICK_SECONDS = 1.0

log = logging.getLogger(__name__)


def allow_for(tx: Transaction, outage: Outage) -> None:
    tournaments = StoredTournaments(tx)
    if outage.seconds:
        tournaments.shift(outage.seconds, RETURN_GRACE_SECONDS)
    if outage.dropped is None or outage.dropped:
        tournaments.excuse(tx.now + RETURN_GRACE_SECONDS, outage.dropped)


class Timekeeper:
    def __init__(self, process: Process) -> None:
        self._database, self._write = process.backend.database, process.write
        self._failing: set[str] = set()
        self.waiting_players: set[int] = set()

    async def tick(self) -> float:
        """Returns the seconds until the next."""
        codes, self.waiting_players = await self._database.read(
            lambda tx: (StoredTournaments(tx).directed(), StoredTournaments(tx).waiting_players())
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
