"""Every table. Times are seconds since the epoch. A change here needs a migration."""

from typing import Any

from sqlalchemy import JSON, Double, Index, MetaData, Table, desc
from sqlmodel import Field, SQLModel

NEVER_REUSE_IDS = {"sqlite_autoincrement": True}


class Base(SQLModel):
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "ix": "ix_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_name)s",
        }
    )


def part_of(parent: str, **options: Any) -> Any:
    return Field(foreign_key=f"{parent}.id", ondelete="CASCADE", **options)


def real(**options: Any) -> Any:
    return Field(sa_type=Double, **options)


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
    seen_at: float = real(index=True)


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


class Run(Base, table=True):
    __table_args__ = NEVER_REUSE_IDS
    id: int = Field(primary_key=True)
    player_id: int = part_of("player", index=True)
    bot: bool = False
    saved_streak: int = 0
    saved_at: float | None = real()


class Game(Base, table=True):
    __table_args__ = (
        Index("ix_game_kind", "kind", "finished_at"),
        Index("ix_game_player1_id", "player1_id", "finished_at"),
        Index("ix_game_player2_id", "player2_id", "finished_at"),
        NEVER_REUSE_IDS,
    )
    id: int = Field(primary_key=True)
    kind: str
    size: str
    lines: str
    """Line names, in order, with spaces between."""
    revision: int
    player1_id: int | None = Field(foreign_key="player.id", ondelete="SET NULL")
    player2_id: int | None = Field(foreign_key="player.id", ondelete="SET NULL")
    bot1: bool
    bot2: bool
    opponent: str
    started: bool
    winner: int | None
    reason: str | None
    finished_at: float | None = real()
    run_id: int | None = part_of("run", index=True)
    match: int


class LiveGame(Base, table=True):
    __tablename__ = "live_game"
    game_id: int = part_of("game", primary_key=True)
    rated: bool
    room: str | None = Field(index=True)
    base_ms: int | None
    increment_ms: int | None
    bank1_ms: int | None
    bank2_ms: int | None
    clocks_since: float | None = real()
    away1_since: float | None = real()
    away2_since: float | None = real()
    excused1_until: float = real()
    excused2_until: float = real()
    rating1_change: int | None
    rating2_change: int | None
    due_at: float | None = real(index=True)
    """When the game ends by itself, unless something happens first."""


class CurrentGame(Base, table=True):
    __tablename__ = "current_game"
    player_id: int = part_of("player", primary_key=True)
    kind: str = Field(primary_key=True)
    game_id: int = part_of("game", index=True)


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


class Rating(Base, table=True):
    __table_args__ = (Index("ix_rating_order", "bot", "established", "mu"),)
    player_id: int = part_of("player", primary_key=True)
    mu: float = real()
    sigma: float = real()
    games: int
    established: bool
    bot: bool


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


class OpenOffer(Base, table=True):
    __tablename__ = "offer"
    __table_args__ = NEVER_REUSE_IDS
    id: int = Field(primary_key=True)
    player_id: int = part_of("player", unique=True)
    presence_id: str = part_of("presence", index=True)
    kind: str
    size: str
    base_ms: int | None
    increment_ms: int | None
    room: str | None = Field(unique=True)
    target_id: int | None = part_of("player", index=True)
    opens: bool


class AddressBan(Base, table=True):
    __tablename__ = "address_ban"
    network: str = Field(primary_key=True)
    banned_at: float = real()


class Restore(Base, table=True):
    """The latest restore from a backup, which did away with every player id up to this one."""

    last_player_id: int = Field(primary_key=True, sa_column_kwargs={"autoincrement": False})


class ReviewedPosition(Base, table=True):
    __tablename__ = "reviewed_position"
    game_id: int = part_of("game", primary_key=True)
    line_count: int = Field(primary_key=True)
    line_values: dict[str, int] = Field(sa_type=JSON)
    exact: bool


class Completed(Base, table=True):
    """A lesson finished or a puzzle solved."""

    player_id: int = part_of("player", primary_key=True)
    item: str = Field(primary_key=True)


def _table(model: type[Base]) -> Table:
    return Base.metadata.tables[str(model.__tablename__)]


# Repositories query the plain tables: they return immutable records, so an ORM session would only add cost.
player = _table(Player)
player_name = _table(PlayerName)
player_key = _table(PlayerKey)
run = _table(Run)
game = _table(Game)
live_game = _table(LiveGame)
current_game = _table(CurrentGame)
best = _table(Best)
tally = _table(Tally)
rating = _table(Rating)
node = _table(Node)
presence = _table(Presence)
offer = _table(OpenOffer)
address_ban = _table(AddressBan)
restore = _table(Restore)
reviewed_position = _table(ReviewedPosition)
completed = _table(Completed)
