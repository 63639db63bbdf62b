"""Server processes and their connections, offers, ratings, talk and Atom feeds."""

from typing import Any

from sqlalchemy import JSON, Index
from sqlmodel import Field

from dots_tui.storage.tables.base import NEVER_REUSE_IDS, Base, part_of, real, table_of

HELD = "held"
"""The kind of an offer that nobody can take. It keeps a room's terms while its maker is away."""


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


class Remark(Base, table=True):
    __table_args__ = NEVER_REUSE_IDS
    id: int = Field(primary_key=True)
    game_id: int = part_of("game", index=True)
    player_id: int = part_of("player", index=True)
    by_spectator: bool
    text: str
    said_at: float = real(index=True)


class Spectator(Base, table=True):
    """A seat from which a connection watches."""

    id: str = Field(primary_key=True)
    game_id: int = part_of("game", index=True)
    presence_id: str = part_of("presence", index=True)


class OpenOffer(Base, table=True):
    __tablename__ = "offer"
    __table_args__ = NEVER_REUSE_IDS
    id: int = Field(primary_key=True)
    player_id: int = part_of("player", index=True)
    presence_id: str | None = part_of("presence", index=True)
    """The connection that it ends with. An offer of a correspondence game has none."""
    kind: str
    size: str
    base_ms: int | None
    increment_ms: int | None
    room: str | None = Field(unique=True)
    target_id: int | None = part_of("player", index=True)
    opens: bool
    made_at: float | None = real()
    rematch_of: int | None


class Rating(Base, table=True):
    __table_args__ = (Index("ix_rating_order", "bot", "established", "mu"),)
    player_id: int = part_of("player", primary_key=True)
    mu: float = real()
    sigma: float = real()
    games: int
    established: bool
    bot: bool


class Atom(Base, table=True):
    """A player's private feed of news."""

    player_id: int = part_of("player", primary_key=True)
    token: str = Field(unique=True)
    """Ends its address. It is no hash, because Profile gives the address again."""
    uuid: str
    """Its entries' ids are made from this, which outlasts a new address."""


announcement = table_of(Announcement)
atom = table_of(Atom)
node = table_of(Node)
presence = table_of(Presence)
remark = table_of(Remark)
spectator = table_of(Spectator)
offer = table_of(OpenOffer)
rating = table_of(Rating)
