"""Server processes, their connections, and what the host tells those."""

from typing import Any

from sqlalchemy import JSON
from sqlmodel import Field

from dots_tui.storage.tables.base import NEVER_REUSE_IDS, Base, part_of, real, table_of


class Node(Base, table=True):
    """A server process."""

    id: str = Field(primary_key=True)
    beat_at: float = real()
    whereabouts: dict[str, Any] | None = Field(sa_type=JSON)
    """The settings that say how to reach it."""


class Presence(Base, table=True):
    """An open connection."""

    id: str = Field(primary_key=True)
    node_id: str = part_of("node", index=True)
    player_id: int = part_of("player", index=True)
    address: str
    since: float = real()


class Announcement(Base, table=True):
    __table_args__ = NEVER_REUSE_IDS
    id: int = Field(primary_key=True)
    text: str


announcement = table_of(Announcement)
node = table_of(Node)
presence = table_of(Presence)
