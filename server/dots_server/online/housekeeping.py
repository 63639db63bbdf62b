"""Forgets guests who have been away for long and have nothing to come back to."""

from functools import partial

from dots_tui.play import topics
from dots_tui.storage import Database
from dots_tui.storage.transaction import SqlTransaction

GUEST_DAYS = 30
DAYS_IF_MET = 365
"""The least for a guest who has played a person."""
BATCH = 10  # Small, so that players' lines do not queue behind it.


async def prune_guests(database: Database, days: float = GUEST_DAYS) -> None:
    last_id: int | None = 0
    while last_id is not None:
        last_id = await database.write(partial(_prune_batch, days, last_id))


def _prune_batch(days: float, after_id: int, tx: SqlTransaction) -> int | None:
    for name in (topics.LOBBY, topics.IDENTITY):
        tx.lock(name)
    guests = tx.players.guests_away_since(
        tx.now - days * 86_400, tx.now - DAYS_IF_MET * 86_400, after_id, BATCH
    )
    for guest_id in guests:
        match = tx.games.current(guest_id, "streak")
        if not (
            (match and match.streak) or tx.games.playing([guest_id]) or tx.games.correspondence(guest_id)
        ):
            tx.players.delete(guest_id)
    return max(guests, default=None)
