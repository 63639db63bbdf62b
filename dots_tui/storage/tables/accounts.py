"""Players, and who is kept out."""

from typing import Any

from sqlalchemy import JSON
from sqlmodel import Field

from dots_tui.storage.tables.base import NEVER_REUSE_IDS, Base, part_of, real, table_of


class Player(Base, table=True):
    __table_args__ = NEVER_REUSE_IDS
    id: int = Field(primary_key=True)
    name: str
    resume_hash: str | None = Field(unique=True)
    """Only guests have one."""
    link_hash: str | None = Field(unique=True)
    link_expires_at: float | None = real()
    settings: dict[str, Any] = Field(sa_type=JSON)
    banned: bool = False
    banned_until: float | None = real(index=True)
    ban_reason: str | None = None
    first_seen_at: float | None = real()
    seen_at: float = real(index=True)
    """0 for a pupil who has never come."""
    name_locked: bool = False
    listed_as: str | None = None
    """Their name in the list that put them on the roster."""


class PlayerName(Base, table=True):
    """The look-alike keys of a player's name, and of the last few before it."""

    __tablename__ = "player_name"
    key: str = Field(primary_key=True)
    player_id: int = part_of("player", index=True)
    taken_at: float = real()


class PlayerKey(Base, table=True):
    __tablename__ = "player_key"
    fingerprint: str = Field(primary_key=True)
    player_id: int = part_of("player", index=True)
    added_at: float = real()
    lasting: bool = True
    """False for a browser that is signed in only until it closes."""
    came_by: str | None = None
    """The hash of the resume code that such a browser signed in with."""
    salt: str | None = None
    spare: str | None = Field(default=None, index=True)
    """The hash of the resume code that a browser's cookie and the salt make."""


class PlayerAddress(Base, table=True):
    """Where a player has lately connected from."""

    __tablename__ = "player_address"
    player_id: int = part_of("player", primary_key=True)
    address: str = Field(primary_key=True)
    seen_at: float = real()


class AddressBan(Base, table=True):
    __tablename__ = "address_ban"
    network: str = Field(primary_key=True)
    banned_at: float = real()
    banned_until: float | None = real()
    ban_reason: str | None = None


class Restore(Base, table=True):
    """The latest restore from a backup, which did away with every player id up to this one."""

    last_player_id: int = Field(primary_key=True, sa_column_kwargs={"autoincrement": False})


player = table_of(Player)
player_name = table_of(PlayerName)
player_key = table_of(PlayerKey)
player_address = table_of(PlayerAddress)
address_ban = table_of(AddressBan)
restore = table_of(Restore)
