"""Who is connected, and what a server's failure means for their games.

Every process writes a beat each second. One that falls silent is dead, and its players are excused. If all were
silent, the service was down, and everyone is excused.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from dots_server.online.referee import Referee
from dots_tui.play import topics
from dots_tui.play.online.seats import askable_seat
from dots_tui.storage.transaction import SqlTransaction

BEAT_SECONDS = 1.0
OUTAGE_SECONDS = 3.0
DEAD_AFTER_SECONDS = 5.0
RETURN_GRACE_SECONDS = 120.0


@dataclass(frozen=True)
class Visitor:
    player_id: int
    address: str


def arrive(tx: SqlTransaction, node_id: str, connection_id: str, visitor: Visitor) -> None:
    depart(tx, connection_id)
    if tx.players.get(visitor.player_id):
        tx.presence.add(connection_id, node_id, visitor.player_id, visitor.address)
        if referee := Referee.of_player(tx, visitor.player_id):
            referee.note_back(visitor.player_id)
            _end_seat_requests(tx, referee)


def _end_seat_requests(tx: SqlTransaction, referee: Referee) -> None:
    """They last only while a seat is empty and someone is there to answer."""
    if askable_seat(referee.record) is None:
        for player_id in filter(None, referee.record.player_ids):
            tx.offers.cancel_all_of(player_id)


def depart(tx: SqlTransaction, connection_id: str) -> None:
    tx.lock(topics.LOBBY)
    for player_id in tx.presence.remove(connection_id):
        if referee := Referee.of_player(tx, player_id):
            referee.note_away(player_id)
            _end_seat_requests(tx, referee)


def evacuate(tx: SqlTransaction, node_id: str, since: float) -> None:
    """A node stopped serving at `since`, through no fault of its players."""
    tx.lock(topics.LOBBY)
    dropped = sorted(tx.presence.remove_all_on(node_id))
    tx.tournaments.excuse(tx.now + RETURN_GRACE_SECONDS, dropped)
    for player_id in dropped:
        if referee := Referee.of_player(tx, player_id):
            referee.note_away(player_id)
            referee.excuse(player_id, since, RETURN_GRACE_SECONDS)


def resume_elsewhere(tx: SqlTransaction, last_served_at: float) -> None:
    """Live games have come from another database, without their players' connections."""
    for record in tx.games.live():
        referee = Referee(tx, record.id)
        for player_id in filter(None, record.player_ids):
            referee.note_away(player_id)
            referee.excuse(player_id, last_served_at, RETURN_GRACE_SECONDS)
    tx.games.shift_correspondence(max(0.0, tx.now - last_served_at))
    tx.tournaments.shift(max(0.0, tx.now - last_served_at), RETURN_GRACE_SECONDS)
    tx.tournaments.excuse(tx.now + RETURN_GRACE_SECONDS)
    tx.presence.beat("restore")  # If no node is running, the first one learns from this how long none was.


def reconcile(tx: SqlTransaction, node_id: str, visitors: Mapping[str, Visitor]) -> None:
    """Makes the database list exactly this node's connections, after writes that may have failed."""
    tx.lock(topics.LOBBY)
    wanted = dict(visitors)  # Copied under the lock, so it is no older than any arrival that has been stored.
    listed = {one.id: one.player_id for one in tx.presence.connections() if one.node_id == node_id}
    for connection_id in listed.keys() - wanted.keys():
        depart(tx, connection_id)
    for connection_id, visitor in wanted.items():
        if listed.get(connection_id) != visitor.player_id:
            arrive(tx, node_id, connection_id, visitor)


def beat(tx: SqlTransaction, node_id: str, alone: bool) -> bool:
    """Returns whether the node was still listed. `alone` says that no other node can be alive."""
    if _failures(tx, node_id, alone) != ({}, None):
        tx.lock(topics.LOBBY)
        dead, down_since = _failures(tx, node_id, alone)  # Another node may have dealt with them meanwhile.
        for dead_id, beat_at in dead.items():
            evacuate(tx, dead_id, beat_at)
            tx.presence.remove_node(dead_id)
        if down_since is not None:
            _recover(tx, down_since)
    return tx.presence.beat(node_id)


def _failures(tx: SqlTransaction, node_id: str, alone: bool) -> tuple[dict[str, float], float | None]:
    """The dead nodes with their last beats, and since when the whole service was down, if it was."""
    beats = tx.presence.beats()
    latest = max(beats.values(), default=tx.now)
    down_since = latest if tx.now - latest > OUTAGE_SECONDS else None
    alive_after = (down_since or tx.now) - DEAD_AFTER_SECONDS
    return {
        node: at for node, at in beats.items() if node != node_id and (alone or at < alive_after)
    }, down_since


def _recover(tx: SqlTransaction, down_since: float) -> None:
    for node_id in tx.presence.beats():
        tx.presence.beat(node_id)  # Each gets a fresh chance to show that it lives.
    tx.games.shift_correspondence(tx.now - down_since)
    tx.tournaments.shift(tx.now - down_since, RETURN_GRACE_SECONDS)
    for record in tx.games.live():
        referee = Referee(tx, record.id)
        for player_id in () if referee.record.over else filter(None, record.player_ids):
            listed = tx.presence.heard_from(player_id) is not None
            referee.excuse(
                player_id, down_since, DEAD_AFTER_SECONDS + BEAT_SECONDS if listed else RETURN_GRACE_SECONDS
            )
