"""What happens to a player, worked out once from the changes of their inbox."""

from collections.abc import Iterator
from dataclasses import dataclass

from dots_tui.online.records import Inbox, Offer


@dataclass(frozen=True)
class Arrived:
    """The connection has become this player. Nothing in their inbox is news, though some of it waits for them."""

    inbox: Inbox


@dataclass(frozen=True)
class Challenged:
    offer: Offer


@dataclass(frozen=True)
class Begun:
    """Also for a stand-in who has been given a seat."""

    game_id: int
    offer_id: int | None
    correspondence: bool = False
    tournament: str | None = None


@dataclass(frozen=True)
class OfferEnded:
    """The player's own came to nothing. One of a live game has not ended if another has taken its place."""

    offer: Offer


@dataclass(frozen=True)
class YourTurn:
    """By correspondence. A live game's seat tells its own turns."""

    game_id: int
    first: bool = False
    """Whether the game has only just begun."""


@dataclass(frozen=True)
class Ended:
    game_id: int


Event = Arrived | Challenged | Begun | OfferEnded | YourTurn | Ended


def events_between(before: Inbox, after: Inbox) -> Iterator[Event]:
    had, has = ({game.listed.id: game for game in one.correspondence} for one in (before, after))
    another = after.game_id not in (None, before.game_id)
    if before.game_id and before.playing and (another or not after.playing):
        yield Ended(before.game_id)
    yield from (Ended(game_id) for game_id in had if game_id not in has)

    if after.game_id and another:
        yield Begun(after.game_id, after.offer_id, tournament=after.tournament)
    elif before.offer and not after.offer:
        yield OfferEnded(before.offer)
    yield from (Begun(one, has[one].offer_id, correspondence=True) for one in has if one not in had)
    accounted_for = {game.offer_id for game in has.values()} | {offer.id for offer in after.standing_offers}
    yield from (OfferEnded(offer) for offer in before.standing_offers if offer.id not in accounted_for)

    yield from (YourTurn(one, first=one not in had) for one in after.turns if one not in before.turns)
    known = {offer.id for offer in before.challenges}
    yield from (Challenged(offer) for offer in after.challenges if offer.id not in known)
