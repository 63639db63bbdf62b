"""What is stored about games, as immutable values. Times are seconds since the epoch."""

from dataclasses import dataclass, replace
from typing import Literal

from dots_tui.engine import LEVELS
from dots_tui.errors import Refused, quoted
from dots_tui.games.clocks import Clocks
from dots_tui.notation.lines import squeezed
from dots_tui.notation.positions import COLOURS
from dots_tui.rules import Game

Kind = Literal["streak", "classic", "online", "practice"]
Reason = Literal["boxes", "resign", "time", "abandoned", "void"]

DESERTED_AFTER_SECONDS = 3600
MAX_CORRESPONDENCE_GAMES = 20
STAND_IN = "stand-in"
"""The `opponent` of a live game in which a seat has changed hands. It counts in nobody's record."""
SEAT_LEVELS = LEVELS[:3]
"""Those that can take a seat at a shared keyboard. They need no solver, which knows only two players."""


@dataclass(frozen=True)
class Run:
    id: int
    bot: bool = False
    saved_streak: int = 0
    personal_best: int = 0
    """The longest streak that its player has saved in any run."""


@dataclass(frozen=True)
class Live:
    """What only a game between two people has. Pairs are player 1's, then player 2's."""

    clocks: Clocks | None
    rated: bool = False
    room: str | None = None
    away_since: tuple[float | None, float | None] = (None, None)
    excused_until: tuple[float, float] = (0.0, 0.0)
    """When a server fails a player, neither their clock nor their absence counts until this time."""
    rating_changes: tuple[int, int] | None = None
    ratings: tuple[int | None, int | None] = (None, None)
    """In points, before this game. None for a player who had none."""
    tournament: str | None = None
    """Its code."""
    offer_id: int | None = None
    """The offer that it came from."""
    rematch_of: int | None = None
    takeback_by: int | None = None
    """The side that waits for an answer to its request."""
    known_bots: tuple[bool, bool] = (False, False)
    established: tuple[bool, bool] = (False, False)
    guests: tuple[bool, bool] = (False, False)
    """These three are read from the players as they are now, and not stored with the game."""

    def flag_at(self, mover: int) -> float | None:
        """When the mover runs out of time."""
        if self.clocks is None:
            return None
        return max(self.clocks.since, self.excused_until[mover - 1]) + self.clocks.banks_ms[mover - 1] / 1000

    def due_at(self, mover: int) -> float | None:
        """When the game ends by itself: on time, or, with no clock, because both players have left it."""
        first, second = self.away_since
        if self.clocks or first is None or second is None:
            return self.flag_at(mover)
        return max(first, second, *self.excused_until) + DESERTED_AFTER_SECONDS


@dataclass(frozen=True)
class GameRecord:
    id: int
    kind: Kind
    game: Game
    player_ids: tuple[int | None, int | None]
    """None is the computer, or a deleted profile. At a shared keyboard both are the same player."""
    opponent: str
    """A level of the computer, or `streak`, `friend`, `person` or `STAND_IN`."""
    revision: int = 0
    """Rises by one with each change, and carries on into the player's next game of this kind."""
    player_names: tuple[str | None, str | None] = (None, None)
    started: bool = True
    winner: int | None = None
    reason: Reason | None = None
    finished_at: float | None = None
    bots: tuple[bool, bool] = (False, False)
    run: Run | None = None
    match: int = 0
    """Streak: its number in the run."""
    reopens: int = 0
    """Classic: the ID of the finished game that Undo reopened as this one."""
    live: Live | None = None
    levels: tuple[str, ...] = ()
    """Classic: who drew each of the computer's lines, up to the last change of level. `opponent` drew the rest."""
    seats: tuple[str, ...] = ()
    """At a shared keyboard, unless it is just Red and Blue: each is a name, or one of `SEAT_LEVELS`."""
    shared: bool = False
    public: bool = False
    """Whether anyone may see it, as `visibility` decided when it was read."""

    @property
    def over(self) -> bool:
        return self.winner is not None

    @property
    def turn(self) -> int | None:
        return self.game.turn if self.started and not self.over else None

    @property
    def correspondence(self) -> bool:
        return bool(self.live and self.live.clocks and self.live.clocks.control.days)

    @property
    def counts(self) -> bool:
        """Outside a tournament, a game that ends before both players have drawn a line is void."""
        return len(set(self.game.movers)) == 2 or bool(self.live and self.live.tournament)

    @property
    def streak(self) -> int:
        """Wins in a row, counting this match once it has ended."""
        if self.kind != "streak" or self.winner == 1:
            return 0
        return self.match if self.over else self.match - 1

    @property
    def lost_streak(self) -> int | None:
        """The wins in a row that this match put an end to, if it did."""
        return self.match - 1 if self.kind == "streak" and self.winner == 1 else None

    @property
    def level(self) -> str:
        """Whom it counts against: the weakest level that has a line in it."""
        return min(self._drawn_by, key=LEVELS.index) if self.levels else self.opponent

    @property
    def _computer_lines(self) -> int:
        return sum(self.player_ids[mover - 1] is None for mover in self.game.movers)

    @property
    def _drawn_by(self) -> tuple[str, ...]:
        return self.levels + (self.opponent,) * (self._computer_lines - len(self.levels))

    @property
    def at_keyboard(self) -> bool:
        return self.opponent == "friend"

    def computer_at(self, side: int) -> str | None:
        """The level that draws for that side, unless a person does."""
        if self.seats:
            return self.seats[side - 1] if self.seats[side - 1] in SEAT_LEVELS else None
        return None if self.live or self.player_ids[side - 1] is not None else self.opponent

    @property
    def names(self) -> tuple[str, ...]:
        if self.at_keyboard:
            return seat_names(self.seats) or COLOURS[:2]
        computer = self.level if self.over else self.opponent
        nobody = (
            "(deleted)" if self.kind == "online" else {"streak": "AI"}.get(computer, computer.capitalize())
        )
        return self.player_names[0] or nobody, self.player_names[1] or nobody

    def revised(self) -> "GameRecord":
        return replace(self, revision=self.revision + 1)

    def against(self, level: str) -> "GameRecord":
        """With that level to draw the computer's lines from now on."""
        return replace(self, opponent=level, levels=self._drawn_by)

    def with_line(self, slot: int, now: float, bot: bool = False) -> "GameRecord":
        mover, game = self.game.turn, self.game.play(slot)
        bots = (self.bots[0] or (bot and mover == 1), self.bots[1] or (bot and mover > 1))
        drawn = replace(self, game=game, bots=bots, revision=self.revision + 1)
        return drawn if game.winner is None else drawn.ended(game.winner, "boxes", now)

    def ended(self, winner: int, reason: Reason, now: float) -> "GameRecord":
        return replace(self, winner=winner, reason=reason, finished_at=now)

    def rewound(self, line_count: int) -> "GameRecord":
        """This game while it was in progress, after its first `line_count` lines."""
        earlier = replace(self, game=self.game.after(line_count), winner=None, reason=None, finished_at=None)
        return replace(earlier, levels=self.levels[: earlier._computer_lines]) if self.levels else earlier


def seat_names(seats: tuple[str, ...]) -> tuple[str, ...]:
    """A level's second seat is "Easy 2"."""
    counts = (seats[:number].count(seat) for number, seat in enumerate(seats, 1))
    return tuple(
        seat.capitalize() + f" {count}" * (count > 1) if seat in SEAT_LEVELS else seat
        for seat, count in zip(seats, counts, strict=True)
    )


def parse_id(text: str) -> int:
    digits = squeezed(text).removeprefix("#")
    if not (digits.isascii() and digits.isdigit() and len(digits) <= 9):
        raise Refused("no-such-game", f"{quoted(text)} is not a game ID. An ID is a number.")
    return int(digits)
