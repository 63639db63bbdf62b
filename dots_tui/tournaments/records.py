"""A tournament as immutable values. Times are seconds since the epoch."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from dots_tui.games.records import Reason
from dots_tui.tournaments.plan import Plan

Status = Literal["open", "running", "over"]
State = Literal["active", "paused", "left", "removed"]
Ending = Literal[
    "no-pairings",
    "too-few-players",
    "players-missing",
    "game-limit",
    "stopped",
    "host-stopped",
    "no-organiser",
    "gave-way",
]


@dataclass(frozen=True)
class Summary:
    id: int
    code: str
    plan: Plan
    organiser_id: int | None
    """None if they have been deleted or banned, and for the daily arena."""
    organiser: str
    status: Status
    round: int
    """In an arena, how many times players have been paired."""
    players: int
    """Those who have not left."""
    ends_at: float | None
    """An arena's last moment for a game to begin."""
    stalled_since: float | None
    """Since when there has been no round to play without those who are paused, or in other games."""
    ending: Ending | None
    """Why it did not run its course."""
    origin: int | None
    """Stands for the address that made it."""
    organiser_banned: bool
    starts_at: float | None = None
    """When it starts by itself, or did."""
    daily: bool = False

    @property
    def orphaned(self) -> bool:
        return self.organiser_id is None and not self.daily


def next_up(summaries: Iterable[Summary]) -> Summary | None:
    """Of those with a start time: an arena that is on, or else the next to start."""
    timed = [one for one in summaries if one.starts_at and (one.status == "open" or one.ends_at)]
    return min(
        (one for one in timed if one.status != "over"), key=lambda one: one.starts_at or 0, default=None
    )


@dataclass(frozen=True)
class Entrant:
    """A player's place in one tournament. It outlasts their profile, so that their opponents keep their points."""

    id: int
    player_id: int | None = None
    name: str = ""
    state: State = "active"
    bot: bool = False
    connected_at: float | None = None
    """When the newest of their connections opened; None if they have none."""
    paused_at: float = 0.0
    excused_until: float = 0.0
    """The server dropped them, and no round begins without them until then."""
    origin: int | None = None
    """Stands for the address that they joined from."""

    @property
    def entered(self) -> bool:
        return self.state in ("active", "paused")


@dataclass(frozen=True)
class Turn:
    """The line that a game was waiting for when it was last looked at."""

    revision: int | None = None
    awaited: int = 0
    """The side whose first line is the next to come, or 0."""
    since: float = 0.0
    seconds: int | None = None
    """How long the mover has for it, whatever their clock says."""

    @property
    def due_at(self) -> float | None:
        return None if self.seconds is None else self.since + self.seconds


@dataclass(frozen=True)
class Meeting:
    """Two entrants who were paired, Red first; or one, who has a bye."""

    round: int
    entrant_ids: tuple[int, ...]
    game_id: int | None = None
    winner: int | None = None
    reason: Reason | None = None
    boxes: tuple[int, ...] = (0, 0)
    finished_at: float | None = None
    turn: Turn = Turn()
    revision: int | None = None
    """The game's, now."""

    @property
    def bye(self) -> bool:
        return len(self.entrant_ids) == 1


@dataclass(frozen=True)
class Standing:
    rank: int
    entrant: Entrant
    points: float
    wins: int
    draws: int
    losses: int
    byes: int
    boxes: int
    sonneborn_berger: float
    form: str
    """A letter for each result, oldest first: W, D, L or B for a bye."""


@dataclass(frozen=True)
class Pairing:
    """A game, as the standings list it."""

    id: int
    round: int
    players: tuple[Entrant, Entrant]
    winner: int | None
    reason: Reason | None
    boxes: tuple[int, ...]
    late: Turn | None
    """If its mover is about to forfeit."""


@dataclass(frozen=True)
class Tournament:
    summary: Summary
    rows: tuple[Standing, ...]
    games: tuple[Pairing, ...]
    """Oldest first, and none that is void."""
    byes: tuple[Entrant, ...]
    """In the present round."""

    def row_of(self, player_id: int) -> Standing | None:
        return next((row for row in self.rows if row.entrant.player_id == player_id), None)

    def status_for(self, player_id: int) -> str | None:
        """Why that player has no game coming, if so. It differs from one bye to the next."""
        row = self.row_of(player_id)
        if self.summary.status == "over":
            return "over"
        if row and row.entrant.state in ("paused", "removed"):
            return row.entrant.state
        return f"bye {self.summary.round}" if row and row.entrant in self.byes else None

    @property
    def in_play(self) -> list[Pairing]:
        return [game for game in self.games if game.winner is None]

    def game_of(self, player_id: int) -> Pairing | None:
        """In play."""
        return next(
            (game for game in self.in_play if player_id in (one.player_id for one in game.players)), None
        )

    @property
    def podium(self) -> tuple[Standing, ...]:
        if self.summary.status != "over" or not self.games:
            return ()
        return tuple(row for row in self.rows[:3] if row.entrant.state != "removed")
