"""What players read about each other."""

from dataclasses import dataclass
from typing import Literal

from dots_tui.games.records import GameRecord, Kind
from dots_tui.online.terms import Terms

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
class Started:
    """A request for a game led to this one, to play or to watch."""

    game_id: int
    summons: bool = False
    """Whether it is a live game that has just begun. `Begun` calls the player to those."""


@dataclass(frozen=True)
class Waiting:
    """A request for a game left this offer. It ends in `Begun` or `OfferEnded`."""

    offer: Offer


Outcome = Started | Waiting


@dataclass(frozen=True)
class ListedGame:
    id: int
    kind: Kind
    names: tuple[str, ...]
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
    offer_id: int | None = None


@dataclass(frozen=True)
class Inbox:
    offer: Offer | None = None
    """Your own, of a live game. It vanishes when accepted, declined, replaced or withdrawn."""
    challenges: tuple[Offer, ...] = ()
    """Challenges, rematches and requests for a seat that wait for your answer."""
    game_id: int | None = None
    """Your latest live game. The next three are about it."""
    playing: bool = False
    offer_id: int | None = None
    tournament: str | None = None
    standing_offers: tuple[Offer, ...] = ()
    """Your own, of correspondence games."""
    correspondence: tuple[OwnGame, ...] = ()
    """Your unfinished games: those in which it is your turn first, and the most urgent first of those."""
    blocked: frozenset[int] = frozenset()
    apart: frozenset[int] = frozenset()
    """Those whom you have blocked, and those who have blocked you, which you must not be told."""

    @property
    def turns(self) -> list[int]:
        """The correspondence games that wait for you."""
        return [game.listed.id for game in self.correspondence if game.your_turn]

    def game_from(self, offer_id: int) -> int | None:
        """The game that this offer has become, if it is one of those here."""
        if offer_id == self.offer_id:
            return self.game_id
        return next((game.listed.id for game in self.correspondence if game.offer_id == offer_id), None)

    @property
    def own_offers(self) -> tuple[Offer, ...]:
        return (self.offer, *self.standing_offers) if self.offer else self.standing_offers


@dataclass(frozen=True)
class NewsItem:
    code: Literal["begun", "ended"]
    message: str
    id: int
    """The game's."""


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
    more_offers: bool = False
    """Whether some were left out."""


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
