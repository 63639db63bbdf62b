"""Tournaments, who is in them, and who met whom."""

from sqlmodel import Field

from dots_tui.storage.tables.base import NEVER_REUSE_IDS, Base, part_of, real, table_of


class Tournament(Base, table=True):
    __table_args__ = NEVER_REUSE_IDS
    id: int = Field(primary_key=True)
    code: str = Field(unique=True)
    organiser_id: int | None = Field(foreign_key="player.id", ondelete="SET NULL", index=True)
    format: str
    length: int
    size: str
    base_ms: int | None
    increment_ms: int | None
    status: str = Field(index=True)
    round: int
    made_at: float = real()
    ends_at: float | None = real()
    stalled_since: float | None = real()
    origin: int | None
    """Here and for an entrant: 16 bits that stand for the address that asked."""
    ending: str | None
    starts_at: float | None = real()
    daily: bool = False
    """The server's own arena, which has no organiser."""


class Entrant(Base, table=True):
    __table_args__ = NEVER_REUSE_IDS
    id: int = Field(primary_key=True)
    tournament_id: int = part_of("tournament", index=True)
    player_id: int | None = Field(foreign_key="player.id", ondelete="SET NULL", index=True)
    state: str
    bot: bool
    paused_at: float = real()
    excused_until: float = real()
    origin: int | None


class Meeting(Base, table=True):
    """A game, or without `blue_id` a bye."""

    tournament_id: int = part_of("tournament", primary_key=True)
    round: int = Field(primary_key=True)
    red_id: int = part_of("entrant", primary_key=True)
    blue_id: int | None = part_of("entrant")
    game_id: int | None = part_of("game", unique=True)
    awaited: int
    awaited_since: float = real()
    revision: int | None
    line_seconds: int | None
    red_boxes: int | None
    blue_boxes: int | None
    """Set once the game has been dealt with. They spare the standings a replay of every game."""


tournament = table_of(Tournament)
entrant = table_of(Entrant)
meeting = table_of(Meeting)
