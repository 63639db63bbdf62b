"""The Hall of Fame."""

from sqlalchemy import Index, desc
from sqlmodel import Field

from dots_tui.storage.tables.base import Base, real, table_of

ALL_TIME = "all"
"""The `period` that is not a week."""


class Best(Base, table=True):
    """Each player's best saved run of all time, and of a week. Derived from `run`."""

    __table_args__ = (Index("ix_best_order", "period", "bot", desc("streak"), "saved_at", "run_id"),)
    player_id: int = Field(foreign_key="player.id", primary_key=True)
    period: str = Field(primary_key=True)
    bot: bool = Field(primary_key=True)
    run_id: int
    streak: int
    saved_at: float = real()


class Tally(Base, table=True):
    """How many rows of `best` have each streak, by when it was saved: a rank is a sum of these."""

    period: str = Field(primary_key=True)
    bot: bool = Field(primary_key=True)
    span: int = Field(primary_key=True)
    streak: int = Field(primary_key=True)
    bucket: int = Field(primary_key=True)
    """The time of saving, divided by `span`."""
    players: int


best = table_of(Best)
tally = table_of(Tally)
