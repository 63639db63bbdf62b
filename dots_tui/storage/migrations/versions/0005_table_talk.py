"""Talk at the table."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "remark",
        sa.Column("id", sa.Integer(), primary_key=True),
        _part_of("game", sa.Integer()),
        _part_of("player", sa.Integer()),
        sa.Column("by_spectator", sa.Boolean(), nullable=False),
        sa.Column("text", sa.String(), nullable=False),
        sa.Column("said_at", sa.Double(), nullable=False, index=True),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "spectator",
        sa.Column("id", sa.String(), primary_key=True),
        _part_of("game", sa.Integer()),
        _part_of("presence", sa.String()),
    )


def _part_of(parent: str, kind: Any) -> sa.Column[Any]:
    key = sa.ForeignKey(f"{parent}.id", ondelete="CASCADE")
    return sa.Column(f"{parent}_id", kind, key, nullable=False, index=True)
