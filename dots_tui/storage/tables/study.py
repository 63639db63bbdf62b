"""Reviews, lessons and puzzles."""

from sqlalchemy import JSON
from sqlmodel import Field

from dots_tui.storage.tables.base import Base, part_of, real, table_of


class ReviewedPosition(Base, table=True):
    __tablename__ = "reviewed_position"
    game_id: int = part_of("game", primary_key=True)
    line_count: int = Field(primary_key=True)
    line_values: dict[str, int] = Field(sa_type=JSON)
    exact: bool
    win: float | None = real(default=None)
    """The mover's chance, for an estimate."""


class Completed(Base, table=True):
    """A lesson finished or a puzzle solved."""

    player_id: int = part_of("player", primary_key=True)
    item: str = Field(primary_key=True)


reviewed_position = table_of(ReviewedPosition)
completed = table_of(Completed)
