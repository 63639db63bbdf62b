"""What a server's failure means for games, so that it costs no player any time.

Every process writes a beat each second. One that falls silent is dead, and its players are excused. If all were
silent, the service was down, and everyone is excused. A wall clock that is set forward looks the same, which harms
nobody. If it is set back, every stored moment follows it.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from dots_tui.errors import Unavailable
from dots_tui.games.queries import Games
from dots_tui.online.queries.presence import Presence
from dots_tui.online.referee import Referee
from dots_tui.storage import topics
from dots_tui.storage.transaction import Transaction

BEAT_SECONDS = 1.0
SILENCE_SECONDS = 2 * BEAT_SECONDS
OUTAGE_SECONDS = 3.0
DEAD_AFTER_SECONDS = 5.0
RETURN_GRACE_SECONDS = 120.0


@dataclass(frozen=True)
class Outage:
    seconds: float = 0.0
    """How far deadlines move."""
    dropped: Sequence[int] | None = ()
    """The players who lost their connections, or None for everyone."""


OnOutage = Callable[[Transaction, Outage], None]
"""Allows for it wherever else there are deadlines, in the same transaction."""


def resume_elsewhere(tx: Transaction, last_served_at: float, on_outage: OnOutage) -> None:
    """Live games have come from another database, without their players' connections."""
    for record in Games(tx).live():
        referee = Referee(tx, record.id)
        for player_id in filter(None, record.player_ids):
            referee.note_away(player_id)
            referee.excuse(player_id, last_served_at, RETURN_GRACE_SECONDS)
    seconds = max(0.0, tx.now - last_served_at)
    Games(tx).shift_correspondence(seconds)
    on_outage(tx, Outage(seconds, dropped=None))
    # If no process is running, the first one learns from this how long none was.
    Presence(tx).beat("restore")


class Heartbeat:
    """One process's."""

    def __init__(self, process_id: str, clock: Callable[[], float], on_outage: OnOutage) -> None:
        self._id, self._clock, self._on_outage = process_id, clock, on_outage
        self._noticed: dict[float, float] = {}
        """The beat from the future that was seen last, and when it was first seen."""

    def beat(self, tx: Transaction) -> bool:
        """Returns whether this process was still listed."""
        self._follow_clock(tx)
        if self._failures(tx) != ({}, None):
            tx.lock(topics.LOBBY)
            dead, down_since = self._failures(tx)  # Another process may have dealt with them meanwhile.
            for dead_id, beat_at in dead.items():
                self.evacuate(tx, dead_id, beat_at)
                Presence(tx).remove_process(dead_id)
            if down_since is not None:
                self._recover(tx, down_since)
        return Presence(tx).beat(self._id)

    def evacuate(self, tx: Transaction, process_id: str, since: float) -> None:
        """That process stopped serving at `since`, through no fault of its players."""
        tx.lock(topics.LOBBY)
        dropped = sorted(Presence(tx).remove_all_on(process_id))
        self._on_outage(tx, Outage(dropped=dropped))
        for player_id in dropped:
            if referee := Referee.of_player(tx, player_id):
                referee.note_away(player_id)
                referee.excuse(player_id, since, RETURN_GRACE_SECONDS)

    def _failures(self, tx: Transaction) -> tuple[dict[str, float], float | None]:
        """The dead processes with their last beats, and since when the whole service was down, if it was."""
        beats = Presence(tx).beats()
        latest = max(beats.values(), default=tx.now)
        down_since = latest if tx.now - latest > OUTAGE_SECONDS else None
        alive_after = (down_since or tx.now) - DEAD_AFTER_SECONDS
        # SQLite serves one process at a time, so there every other is a dead one.
        dead = {
            one: at
            for one, at in beats.items()
            if one != self._id and (not tx.on_postgres or at < alive_after)
        }
        return dead, down_since

    def _recover(self, tx: Transaction, down_since: float) -> None:
        presence = Presence(tx)
        for process_id in presence.beats():
            presence.beat(process_id)  # Each gets a fresh chance to show that it lives.
        Games(tx).shift_correspondence(tx.now - down_since)
        self._on_outage(tx, Outage(tx.now - down_since))
        for record in Games(tx).live():
            referee = Referee(tx, record.id)
            for player_id in () if referee.record.over else filter(None, record.player_ids):
                listed = presence.heard_from(player_id) is not None
                seconds = DEAD_AFTER_SECONDS + BEAT_SECONDS if listed else RETURN_GRACE_SECONDS
                referee.excuse(player_id, down_since, seconds)

    def _follow_clock(self, tx: Transaction) -> None:
        """Moves every stored moment of a live game back by as much as the last beat lies in the future."""
        if not self._beats_ahead(tx):
            return
        tx.lock(topics.LOBBY)
        if not (beats := self._beats_ahead(tx)):  # Another process has seen to it.
            return
        tx.now, latest = self._clock(), max(beats.values())
        self._noticed = {latest: self._noticed.get(latest, tx.now)}
        # While another machine goes on beating in the future, it may be this one that is wrong.
        if tx.on_postgres and beats.keys() != {self._id} and tx.now - self._noticed[latest] < SILENCE_SECONDS:
            raise Unavailable(
                "storage-unavailable", "This server's clock is behind the others'. Try again soon."
            )
        for record in Games(tx).live():
            Referee(tx, record.id).shift(tx.now - latest)
        Games(tx).shift_correspondence(tx.now - latest)
        self._on_outage(tx, Outage(tx.now - latest))
        Presence(tx).shift_beats(tx.now - latest)

    def _beats_ahead(self, tx: Transaction) -> dict[str, float]:
        beats = Presence(tx).beats()
        return beats if max(beats.values(), default=0) > self._clock() + OUTAGE_SECONDS else {}
