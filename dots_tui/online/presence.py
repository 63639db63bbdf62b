"""Who is connected, and what coming and going means for their games."""

from collections.abc import Mapping
from dataclasses import dataclass

from dots_tui.accounts.queries import Players
from dots_tui.errors import Unavailable
from dots_tui.online.actions import askable_seat
from dots_tui.online.outages import DEAD_AFTER_SECONDS
from dots_tui.online.queries.offers import Offers
from dots_tui.online.queries.presence import Listing, Presence
from dots_tui.online.referee import Referee
from dots_tui.storage import topics
from dots_tui.storage.transaction import Transaction


@dataclass(frozen=True)
class Visitor:
    player_id: int
    address: str


def arrive(tx: Transaction, process_id: str, connection_id: str, visitor: Visitor) -> None:
    depart(tx, connection_id)
    if Players(tx).get(visitor.player_id):
        Presence(tx).add(connection_id, process_id, visitor.player_id, visitor.address)
        if referee := Referee.of_player(tx, visitor.player_id):
            referee.note_back(visitor.player_id)
            _end_seat_requests(tx, referee)


def _end_seat_requests(tx: Transaction, referee: Referee) -> None:
    """They last only while a seat is empty and someone is there to answer."""
    if askable_seat(referee.record) is None:
        for player_id in filter(None, referee.record.player_ids):
            Offers(tx).cancel_all_of(player_id)


def depart(tx: Transaction, connection_id: str) -> None:
    tx.lock(topics.LOBBY)
    for player_id in Presence(tx).remove(connection_id):
        if referee := Referee.of_player(tx, player_id):
            referee.note_away(player_id)
            _end_seat_requests(tx, referee)


def reconcile(tx: Transaction, process_id: str, visitors: Mapping[str, Visitor]) -> None:
    """Makes the database list exactly this process's connections, after writes that may have failed."""
    tx.lock(topics.LOBBY)
    wanted = dict(visitors)  # Copied under the lock, so it is no older than any arrival that has been stored.
    listed = {one.id: one.player_id for one in Presence(tx).connections() if one.process_id == process_id}
    for connection_id in listed.keys() - wanted.keys():
        depart(tx, connection_id)
    for connection_id, visitor in wanted.items():
        if listed.get(connection_id) != visitor.player_id:
            arrive(tx, process_id, connection_id, visitor)


def reconnecting() -> Unavailable:
    """For a connection that the database does not list just now."""
    return Unavailable("storage-unavailable", "The server is reconnecting. Try again in a moment.")


def connected(tx: Transaction) -> list[Listing]:
    """A killed process's connections stay in the database until another process clears them."""
    alive = {one for one, at in Presence(tx).beats().items() if tx.now - at <= DEAD_AFTER_SECONDS}
    return [one for one in Presence(tx).connections() if one.process_id in alive]
