"""How many correspondence games and offers a player may have, and for how long an offer stands."""

from collections import Counter

from dots_tui.accounts.profile import Profile
from dots_tui.errors import Refused
from dots_tui.games.queries import Games
from dots_tui.games.records import MAX_CORRESPONDENCE_GAMES
from dots_tui.online.queries.offers import Offers
from dots_tui.online.queries.shares import ListShares
from dots_tui.online.records import Offer
from dots_tui.storage import topics
from dots_tui.storage.transaction import Transaction

OFFER_DAYS = 14
UNANSWERED_TO_ONE_PLAYER = 3


def standing_offers(tx: Transaction, player_id: int) -> list[Offer]:
    offers = Offers(tx).concerning(player_id)
    return [offer for offer in offers if offer.player_id == player_id and offer.terms.correspondence]


def check_room_for_game(tx: Transaction, player_id: int) -> None:
    if _places(tx, player_id) <= 0:
        raise Refused(
            "too-many-games", f"You have {MAX_CORRESPONDENCE_GAMES} correspondence games. Finish one first."
        )


def check_room_for_offer(tx: Transaction, player_id: int) -> None:
    check_room_for_game(tx, player_id)
    if _places(tx, player_id) <= len(standing_offers(tx, player_id)):
        raise Refused(
            "too-many-games",
            f"You have {MAX_CORRESPONDENCE_GAMES} correspondence games and offers. Withdraw an offer first.",
        )


def make_room_for_challenge(tx: Transaction, player_id: int, target: Profile) -> None:
    offers = Offers(tx).concerning(target.id)
    waiting = [offer for offer in offers if offer.target_id == target.id and offer.terms.correspondence]
    if sum(offer.player_id == player_id for offer in waiting) >= UNANSWERED_TO_ONE_PLAYER:
        raise Refused(
            "player-busy", f"{target.name} has yet to answer {UNANSWERED_TO_ONE_PLAYER} of your challenges."
        )
    places = _places(tx, target.id)
    if (
        target.banned
        or places <= 0
        or (len(waiting) >= places and not _one_gives_way(tx, waiting, player_id))
    ):
        raise Refused("player-busy", f"{target.name} has no room for another correspondence game.")


def _one_gives_way(tx: Transaction, waiting: list[Offer], player_id: int) -> bool:
    """The newest challenge from the address that has most, if it would still have no fewer than this player's."""
    addresses = ListShares(tx).addresses({player_id, *(offer.player_id for offer in waiting)})
    held = Counter(addresses[offer.player_id] for offer in waiting)
    newest = max(waiting, key=lambda offer: (held[addresses[offer.player_id]], offer.id))
    if gives_way := held[addresses[newest.player_id]] > held[addresses[player_id]] + 1:
        Offers(tx).cancel(newest.id)
    return gives_way


def withdraw_surplus(tx: Transaction, player_id: int) -> None:
    """So that whoever takes an offer finds room for the game."""
    for offer in standing_offers(tx, player_id)[max(0, _places(tx, player_id)) :]:
        Offers(tx).cancel(offer.id)


def withdraw_stale_offers(tx: Transaction) -> None:
    tx.lock(topics.LOBBY)
    Offers(tx).cancel_standing_since(tx.now - OFFER_DAYS * 86_400)


def _places(tx: Transaction, player_id: int) -> int:
    return MAX_CORRESPONDENCE_GAMES - len(Games(tx).correspondence(player_id))
