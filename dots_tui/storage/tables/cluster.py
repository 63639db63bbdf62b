"""Server processes and their connections."""

from sqlmodel import Field

from dots_tui.storage.tables.base import Base, part_of, real, table_of


class Node(Base, table=True):
    """A server process."""

    id: str = Field(primary_key=True)
    beat_at: float = real()


class Presence(Base, table=True):
    """An open connection."""

    id: str = Field(primary_key=True)
    node_id: str = part_of("node", index=True)
    player_id: int = part_of("player", index=True)
    address: str
    since: float = real()


node = table_of(Node)
presence = table_of(Presence)
