"""A guest who dropped and has no code gets their seat back as a new player, if the opponent agrees."""

from dots_server.online.referee import Referee
from dots_tui.errors import Refused
from dots_tui.play import topics
from dots_tui.play.online.records import Offer
from dots_tui.play.online.seats import empty_seat
from dots_tui.play.records import GameRecord
from dots_tui.storage.transaction import SqlTransaction


def seated(record: GameRecord) -> tuple[int, int]:
    """The guest whose seat can be asked for, and the opponent who answers."""
    side = empty_seat(record)
    absent, opponent = record.player_ids[side - 1], record.player_ids[2 - side]
    assert absent and opponent
    return absent, opponent


def grant(tx: SqlTransaction, request: Offer, opponent_id: int) -> None:
    referee = Referee.of_player(tx, opponent_id)
    if referee is None:
        raise Refused("no-such-offer", "That game is over.")
    absent, _ = seated(referee.record)
    referee.hand_over(absent, request.player_id)
    for player_id in (absent, opponent_id, request.player_id):
        tx.offers.cancel_all_of(player_id)
        tx.notify(topics.inbox(player_id))
    tx.notify(topics.LOBBY)


def lapsed(tx: SqlTransaction, offer: Offer) -> bool:
    """A game ends without the lobby's lock, so its requests stay stored, and readers pass over them."""
    return offer.kind == "sit" and not tx.games.playing([offer.target_id or 0])
