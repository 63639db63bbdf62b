"""How many correspondence games and offers a player may have, and for how long an offer stands."""

from dots_tui.errors import Refused
from dots_tui.play import topics
from dots_tui.play.accounts.profile import Profile
from dots_tui.play.online.records import Offer
from dots_tui.play.records import MAX_CORRESPONDENCE_GAMES
from dots_tui.storage.transaction import SqlTransaction

OFFER_DAYS = 14
UNANSWERED_TO_ONE_PLAYER = 3


def standing_offers(tx: SqlTransaction, player_id: int) -> list[Offer]:
    offers = tx.offers.concerning(player_id)
    return [offer for offer in offers if offer.player_id == player_id and offer.terms.correspondence]


def check_room_for_game(tx: SqlTransaction, player_id: int) -> None:
    if _places(tx, player_id) <= 0:
        raise Refused(
            "too-many-games", f"You have {MAX_CORRESPONDENCE_GAMES} correspondence games. Finish one first."
        )


def check_room_for_offer(tx: SqlTransaction, player_id: int) -> None:
    check_room_for_game(tx, player_id)
    if _places(tx, player_id) <= len(standing_offers(tx, player_id)):
        raise Refused(
            "too-many-games",
            f"You have {MAX_CORRESPONDENCE_GAMES} correspondence games and offers. Withdraw an offer first.",
        )


def check_room_for_challenge(tx: SqlTransaction, player_id: int, target: Profile) -> None:
    offers = tx.offers.concerning(target.id)
    askers = [
        offer.player_id for offer in offers if offer.target_id == target.id and offer.terms.correspondence
    ]
    if askers.count(player_id) >= UNANSWERED_TO_ONE_PLAYER:
        raise Refused(
            "player-busy", f"{target.name} has yet to answer {UNANSWERED_TO_ONE_PLAYER} of your challenges."
        )
    if target.banned or len(askers) >= _places(tx, target.id):
        raise Refused("player-busy", f"{target.name} has no room for another correspondence game.")


def withdraw_surplus(tx: SqlTransaction, player_id: int) -> None:
    """So that whoever takes an offer finds room for the game."""
    for offer in standing_offers(tx, player_id)[max(0, _places(tx, player_id)) :]:
        tx.offers.cancel(offer.id)


def withdraw_stale_offers(tx: SqlTransaction) -> None:
    tx.lock(topics.LOBBY)
    tx.offers.cancel_standing_since(tx.now - OFFER_DAYS * 86_400)


def _places(tx: SqlTransaction, player_id: int) -> int:
    return MAX_CORRESPONDENCE_GAMES - len(tx.games.correspondence(player_id))
