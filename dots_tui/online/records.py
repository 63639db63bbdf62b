"""What players read about each other."""

from dataclasses import dataclass
from typing import Literal

from dots_tui.play.online.terms import Terms
from dots_tui.play.records import GameRecord, Kind

OfferKind = Literal["quick", "room", "challenge", "rematch", "sit"]


@dataclass(frozen=True)
class Offer:
    id: int
    kind: OfferKind
    terms: Terms
    player_id: int
    name: str
    room: str | None = None
    target_id: int | None = None
    """Whom a challenge, a rematch or a request for a seat is for."""
    target_name: str | None = None
    opens: bool = True
    """Whether the player who offers draws first."""
    bot: bool = False
    """Whether they are rated as a bot."""
    rematch_of: int | None = None


@dataclass(frozen=True)
class ListedGame:
    id: int
    kind: Kind
    names: tuple[str, str]
    terms: Terms
    streak: int
    bots: tuple[bool, bool] = (False, False)


@dataclass(frozen=True)
class OwnGame:
    listed: ListedGame
    side: int
    your_turn: bool
    due_at: float | None
    """When the mover's time runs out."""


@dataclass(frozen=True)
class Inbox:
    offer: Offer | None = None
    """Your own, of a live game. It vanishes when accepted, declined, replaced or withdrawn."""
    challenges: tuple[Offer, ...] = ()
    """Challenges, rematches and requests for a seat that wait for your answer."""
    game_id: int | None = None
    """Your latest live game. A new id means that a game has begun."""
    playing: bool = False
    tournament: str | None = None
    """The code of the one that your latest live game belongs to."""
    standing_offers: tuple[Offer, ...] = ()
    """Your own, of correspondence games."""
    correspondence: tuple[OwnGame, ...] = ()
    """Your unfinished games: those in which it is your turn first, and the most urgent first of those."""

    @property
    def turns(self) -> list[int]:
        """The correspondence games that wait for you."""
        return [game.listed.id for game in self.correspondence if game.your_turn]

    def game_from(self, offer: Offer, before: "Inbox") -> int | None:
        """The correspondence game that your offer has become since `before`."""
        if any(one.id == offer.id for one in self.standing_offers):
            return None
        known = {game.listed.id for game in before.correspondence}
        alike = (game.listed.id for game in self.correspondence if game.listed.terms == offer.terms)
        return next((game_id for game_id in alike if game_id not in known), None)


@dataclass(frozen=True)
class Rating:
    points: int
    provisional: bool
    games: int
    bot: bool

    def __str__(self) -> str:
        return f"{self.points}{'?' if self.provisional else ''}"


@dataclass(frozen=True)
class Person:
    id: int
    name: str
    rating: Rating | None = None
    playing: bool = False


@dataclass(frozen=True)
class Lobby:
    """Each list is cut to a fixed length, so that a crowd costs no more to show than a few."""

    people: tuple[Person, ...]
    people_count: int
    offers: tuple[Offer, ...]
    games: tuple[ListedGame, ...]
    recent: tuple[GameRecord, ...] = ()


@dataclass(frozen=True)
class Leader:
    rank: int
    player_id: int
    name: str
    rating: Rating

    @property
    def place(self) -> int | None:
        """The rank to show. Fresh keys can make a provisional rating, so that has none."""
        return None if self.rating.provisional else self.rank


@dataclass(frozen=True)
class PlayerCard:
    person: Person
    best_streak: int
    wins: int
    losses: int
    draws: int
    recent: tuple[GameRecord, ...]


@dataclass(frozen=True)
class Opponent:
    """Someone to challenge."""

    name: str
    whereabouts: Literal["here", "playing", "away"]
