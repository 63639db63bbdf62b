"""What is said at a game, and who is watching it."""

from sqlmodel import Field

from dots_tui.storage.tables.base import NEVER_REUSE_IDS, Base, part_of, real, table_of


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


remark = table_of(Remark)
spectator = table_of(Spectator)
