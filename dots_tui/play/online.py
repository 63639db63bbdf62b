"""What a server offers for play between people. `dots_server.online` provides it."""

import re
from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, Protocol

from dots_tui.errors import Refused, quoted
from dots_tui.notation import parse_size
from dots_tui.notation.lines import squeezed
from dots_tui.play.classic import DEFAULT_BOARD, SMALLEST_SIDE
from dots_tui.play.clocks import TimeControl, parse_clock
from dots_tui.play.feeds import Trouble
from dots_tui.play.listeners import Listeners, Stop
from dots_tui.play.records import GameRecord, Kind
from dots_tui.play.seat import Seat, StoredSeat
from dots_tui.rules import Board

OfferKind = Literal["quick", "room", "challenge", "rematch"]
MAX_ROOM_CODE = 32


def parse_room_code(text: str) -> str:
    """Codes are shown inside a shell command, so they hold nothing that a shell would act on."""
    code = squeezed(text)
    if not (
        code[:1].isalnum() and len(code) <= MAX_ROOM_CODE and all(c.isalnum() or c in "-_." for c in code)
    ):
        raise Refused(
            "bad-room",
            f"{quoted(text)} is not a room code. Use up to {MAX_ROOM_CODE} letters, digits and dashes.",
        )
    return code


@dataclass(frozen=True)
class Terms:
    board: Board = DEFAULT_BOARD
    clock: TimeControl | None = None

    def __str__(self) -> str:
        return f"{self.board} {self.clock or 'none'}"


def parse_terms(text: str) -> Terms:
    """`SIZE CLOCK`, `SIZE`, or nothing for the usual terms."""
    size, *clock = re.sub(r"\s*([x×+/])\s*", r"\1", text.lower()).split(maxsplit=1) or [str(DEFAULT_BOARD)]
    return Terms(parse_size(size, SMALLEST_SIDE), parse_clock(clock[0]) if clock else None)


@dataclass(frozen=True)
class Offer:
    id: int
    kind: OfferKind
    terms: Terms
    player_id: int
    name: str
    room: str | None = None
    target_id: int | None = None
    """Whom a challenge or a rematch is for."""
    target_name: str | None = None
    opens: bool = True
    """Whether the player who offers draws first."""


@dataclass(frozen=True)
class Inbox:
    offer: Offer | None = None
    """Your own. A player has at most one; it vanishes when accepted, declined, replaced or withdrawn."""
    challenges: tuple[Offer, ...] = ()
    """Challenges and rematches that wait for your answer."""
    game_id: int | None = None
    """Your latest live game. A new id means that a game has begun."""
    playing: bool = False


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
class ListedGame:
    id: int
    kind: Kind
    names: tuple[str, str]
    terms: Terms
    streak: int


@dataclass(frozen=True)
class Lobby:
    """Each list is cut to a fixed length, so that a crowd costs no more to show than a few."""

    people: tuple[Person, ...]
    people_count: int
    offers: tuple[Offer, ...]
    games: tuple[ListedGame, ...]


@dataclass(frozen=True)
class Leader:
    rank: int
    player_id: int
    name: str
    rating: Rating


@dataclass(frozen=True)
class PlayerCard:
    person: Person
    best_streak: int
    wins: int
    losses: int
    draws: int
    recent: tuple[GameRecord, ...]


class LiveSeat(StoredSeat):
    @abstractmethod
    async def claim(self) -> None:
        """Wins against an opponent who has stayed away until `state.claim_at`."""


class Online(Protocol):
    """One connection's part in live play. A game begins by appearing in `inbox`; then ask for its `seat`.

    Every action returns once `inbox` shows what it did.
    """

    inbox: Inbox
    inboxes: Listeners[Inbox]

    async def join(self) -> None:
        """Enters the lobby as the account's present player. Repeating it is harmless."""

    async def leave(self) -> None:
        """Withdraws this connection's offer, and resigns nothing."""

    async def lobby(self) -> Lobby: ...
    async def follow_lobby(self, listener: Callable[[Lobby], object], on_trouble: Trouble = ...) -> Stop: ...
    async def seek(self, terms: Terms) -> None: ...

    async def room(self, code: str, terms: Terms) -> int | None:
        """The id of the room's game, to play or to watch; or None if you now wait in it."""

    async def challenge(self, name: str, terms: Terms) -> None: ...

    async def rematch(self) -> None:
        """Offers your last opponent another game with sides swapped, or accepts their offer of one."""

    async def accept(self, offer_id: int) -> None: ...
    async def decline(self, offer_id: int) -> None: ...
    async def withdraw(self) -> None: ...

    async def seat(self, game_id: int, bot: bool = False) -> Seat:
        """A `LiveSeat` at your own live game; a spectator's seat at anyone else's, or at a Streak run."""

    async def leaders(self) -> list[Leader]:
        """People first; bots rank from 1 again."""

    async def card(self, name: str) -> PlayerCard: ...

    def room_command(self, code: str) -> str:
        """What a friend types to join the room."""
