"""Games of every kind."""

from sqlalchemy import Index, and_
from sqlmodel import Field

from dots_tui.storage.tables.base import NEVER_REUSE_IDS, Base, part_of, real, table_of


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
        Index("ix_game_reason", "reason", "kind", "finished_at"),
        NEVER_REUSE_IDS,
    )
    id: int = Field(primary_key=True)
    kind: str
    size: str
    """A size, or a starting position."""
    lines: str
    """Line names, in order, with spaces between."""
    revision: int
    opponent: str
    started: bool
    winner: int | None
    reason: str | None
    finished_at: float | None = real()
    run_id: int | None = part_of("run", index=True)
    match: int
    """Streak: `GameRecord.match`. Classic: `GameRecord.reopens`."""
    shared: bool = False
    superseded: bool = False
    """Undo reopened it, and another ending counts in its place."""
    levels: str | None = None
    """`GameRecord.levels`, with spaces between."""
    counts_as: str | None = None
    """`GameRecord.level`, if the level was changed."""
    seats: str | None = None
    """`GameRecord.seats`, a row each."""


class GamePlayer(Base, table=True):
    """Every game has two, however many share a keyboard. The columns from `bank_ms` on are for games between people."""

    __tablename__ = "game_player"
    __table_args__ = (
        Index("ix_game_player_player_id", "player_id", "finished_at"),
        Index("ix_game_player_news", "news", "player_id"),
    )
    game_id: int = part_of("game", primary_key=True)
    side: int = Field(primary_key=True)
    player_id: int | None = Field(foreign_key="player.id", ondelete="SET NULL")
    bot: bool
    finished_at: float | None = real()
    """The game's, so that one index lists a player's games in order."""
    bank_ms: int | None
    away_since: float | None = real()
    excused_until: float = real()
    rating: int | None
    """In points, before this game."""
    rating_change: int | None
    news: str | None = None
    """`untold` or `told`, if the game has been news to this player."""


class LiveGame(Base, table=True):
    """What only a game between two people has."""

    __tablename__ = "live_game"
    game_id: int = part_of("game", primary_key=True)
    rated: bool
    room: str | None = Field(index=True)
    base_ms: int | None
    increment_ms: int | None
    clocks_since: float | None = real()
    due_at: float | None = real(index=True)
    """When the game ends by itself, unless something happens first."""
    tournament: str | None
    rematch_of: int | None = Field(index=True)
    takeback_by: int | None
    offer_id: int | None
    """The offer that it came from, which is gone."""


class CurrentGame(Base, table=True):
    __tablename__ = "current_game"
    player_id: int = part_of("player", primary_key=True)
    kind: str = Field(primary_key=True)
    game_id: int = part_of("game", index=True)


run = table_of(Run)
game = table_of(Game)
game_player = table_of(GamePlayer)
live_game = table_of(LiveGame)
current_game = table_of(CurrentGame)

mine, theirs = game_player.alias("mine"), game_player.alias("theirs")
meetings = mine.join(theirs, and_(theirs.c.game_id == mine.c.game_id, theirs.c.side != mine.c.side))
"""Every game from each of its two sides."""
