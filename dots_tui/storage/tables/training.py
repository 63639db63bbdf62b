"""Puzzle ratings and progress."""

from sqlmodel import Field

from dots_tui.storage.tables.base import Base, part_of, real, table_of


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


first_try = table_of(FirstTry)
habit = table_of(Habit)
correction = table_of(Correction)
