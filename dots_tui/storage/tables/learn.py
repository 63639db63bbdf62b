"""Reviews, lessons, puzzle ratings, progress and studies."""

from sqlalchemy import JSON, Column
from sqlmodel import Field

from dots_tui.storage.tables.base import NEVER_REUSE_IDS, Base, part_of, real, table_of


class ReviewedPosition(Base, table=True):
    __tablename__ = "reviewed_position"
    game_id: int = part_of("game", primary_key=True)
    line_count: int = Field(primary_key=True)
    line_values: dict[str, int] = Field(sa_type=JSON)
    exact: bool
    win: float | None = real(default=None)
    """The mover's chance, for an estimate."""
    line_wins: dict[str, float] | None = Field(default=None, sa_column=Column(JSON(none_as_null=True)))


class Completed(Base, table=True):
    """A lesson finished or a puzzle solved."""

    player_id: int = part_of("player", primary_key=True)
    item: str = Field(primary_key=True, index=True)


class FirstTry(Base, table=True):
    """At most one for each puzzle, so the puzzles bound what a player can store."""

    __tablename__ = "first_try"
    player_id: int = part_of("player", primary_key=True)
    puzzle: int = Field(primary_key=True)
    place: int
    """Orders a player's tries, even if the clock is set back."""
    at: float = real()
    rating: float | None = real()
    deviation: float | None = real()


class Habit(Base, table=True):
    player_id: int = part_of("player", primary_key=True)
    last_day: int
    days: int
    best_rush: int


class Correction(Base, table=True):
    """A mistake of a reviewed game, which its player has since put right."""

    player_id: int = part_of("player", primary_key=True)
    game_id: int = part_of("game", primary_key=True, index=True)
    line_count: int = Field(primary_key=True)


class Study(Base, table=True):
    __table_args__ = NEVER_REUSE_IDS
    id: int = Field(primary_key=True)
    player_id: int = part_of("player", index=True)
    name: str
    headers: dict[str, str] = Field(sa_type=JSON)
    size: str
    lines: str
    """These two are the position that was last worked on."""
    line_count: int
    shared: bool
    saved_at: float = real()
    text: str
    """A game file without headers."""


study = table_of(Study)
reviewed_position = table_of(ReviewedPosition)
completed = table_of(Completed)
first_try = table_of(FirstTry)
habit = table_of(Habit)
correction = table_of(Correction)
