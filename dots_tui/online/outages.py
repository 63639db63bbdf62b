"""Keeps games running when the wall clock is set back. Set forward, it looks like an outage, which harms nobody."""

from collections.abc import Callable

from dots_server.online.presence import BEAT_SECONDS, OUTAGE_SECONDS, RETURN_GRACE_SECONDS
from dots_server.online.referee import Referee
from dots_tui.errors import Unavailable
from dots_tui.play import topics
from dots_tui.storage.transaction import SqlTransaction

SILENCE_SECONDS = 2 * BEAT_SECONDS


class ClockSteps:
    def __init__(self, node_id: str, clock: Callable[[], float]) -> None:
        self._node_id, self._clock = node_id, clock
        self._noticed: dict[float, float] = {}
        """The beat from the future that was seen last, and when it was first seen."""

    def follow(self, tx: SqlTransaction, alone: bool) -> None:
        """Moves every stored moment of a live game back by as much as the last beat lies in the future."""
        if not self._beats_ahead(tx):
            return
        tx.lock(topics.LOBBY)
        if not (beats := self._beats_ahead(tx)):  # Another node has seen to it.
            return
        tx.now, latest = self._clock(), max(beats.values())
        self._noticed = {latest: self._noticed.get(latest, tx.now)}
        # While another machine goes on beating in the future, it may be this one that is wrong.
        if not alone and beats.keys() != {self._node_id} and tx.now - self._noticed[latest] < SILENCE_SECONDS:
            raise Unavailable(
                "storage-unavailable", "This server's clock is behind the others'. Try again soon."
            )
        for record in tx.games.live():
            Referee(tx, record.id).shift(tx.now - latest)
        tx.games.shift_correspondence(tx.now - latest)
        tx.tournaments.shift(tx.now - latest, RETURN_GRACE_SECONDS)
        tx.presence.shift_beats(tx.now - latest)

    def _beats_ahead(self, tx: SqlTransaction) -> dict[str, float]:
        beats = tx.presence.beats()
        return beats if max(beats.values(), default=0) > self._clock() + OUTAGE_SECONDS else {}
