"""Whom players have blocked, and what they have told the host."""

from typing import Any

from sqlalchemy import JSON
from sqlmodel import Field

from dots_tui.storage.tables.base import NEVER_REUSE_IDS, Base, part_of, real, table_of


class Block(Base, table=True):
    player_id: int = part_of("player", primary_key=True)
    blocked_id: int = part_of("player", primary_key=True, index=True)
    made_at: float = real()


class Report(Base, table=True):
    """An open one. Closing deletes it."""

    __table_args__ = NEVER_REUSE_IDS
    id: int = Field(primary_key=True)
    player_id: int = part_of("player", index=True)
    about_id: int = part_of("player", index=True)
    named: str
    """What they were called then, which may be the complaint."""
    text: str
    made_at: float = real()
    game_id: int | None = Field(foreign_key="game.id", ondelete="SET NULL", index=True)
    talk: list[Any] = Field(sa_type=JSON)
    """A copy of what the two said at that game, since remarks are soon deleted."""


block = table_of(Block)
report = table_of(Report)
