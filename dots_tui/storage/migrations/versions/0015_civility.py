"""Blocks, reports, bans with terms, and when a player first came: for older players, their earliest trace."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"


def upgrade() -> None:
    op.create_table(
        "block",
        _player("player_id", primary_key=True),
        _player("blocked_id", primary_key=True, index=True),
        sa.Column("made_at", sa.Double(), nullable=False),
    )
    op.create_table(
        "report",
        sa.Column("id", sa.Integer(), primary_key=True),
        _player("player_id", index=True),
        _player("about_id", index=True),
        sa.Column("named", sa.String(), nullable=False),
        sa.Column("text", sa.String(), nullable=False),
        sa.Column("made_at", sa.Double(), nullable=False),
        sa.Column("game_id", sa.Integer(), sa.ForeignKey("game.id", ondelete="SET NULL"), index=True),
        sa.Column("talk", sa.JSON(), nullable=False),
        sqlite_autoincrement=True,
    )
    for table in ("player", "address_ban"):
        op.add_column(table, sa.Column("banned_until", sa.Double()))
        op.add_column(table, sa.Column("ban_reason", sa.String()))
    op.create_index("ix_player_banned_until", "player", ["banned_until"])
    op.add_column("player", sa.Column("first_seen_at", sa.Double()))
    op.execute("UPDATE player SET first_seen_at = seen_at WHERE seen_at > 0")
    for table, column in (
        ("player_name", "taken_at"),
        ("player_key", "added_at"),
        ("game_player", "finished_at"),
    ):
        earliest = f"(SELECT min({column}) FROM {table} WHERE player_id = player.id)"
        op.execute(f"UPDATE player SET first_seen_at = {earliest} WHERE {earliest} < first_seen_at")


def _player(name: str, **options: Any) -> sa.Column[int]:
    key = sa.ForeignKey("player.id", ondelete="CASCADE")
    return sa.Column(name, sa.Integer(), key, nullable=False, **options)
