"""Puzzle ratings and progress."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.create_table(
        "first_try",
        *_integers("player_id", "puzzle", "place"),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("rating", sa.Double()),
        sa.Column("deviation", sa.Double()),
        _part_of("first_try", "player"),
        sa.PrimaryKeyConstraint("player_id", "puzzle", name="pk_first_try"),
    )
    op.create_table(
        "habit",
        *_integers("player_id", "last_day", "days", "best_rush"),
        _part_of("habit", "player"),
        sa.PrimaryKeyConstraint("player_id", name="pk_habit"),
    )
    op.create_table(
        "correction",
        *_integers("player_id", "game_id", "line_count"),
        _part_of("correction", "player"),
        _part_of("correction", "game"),
        sa.PrimaryKeyConstraint("player_id", "game_id", "line_count", name="pk_correction"),
    )
    op.create_index("ix_correction_game_id", "correction", ["game_id"])


def _integers(*names: str) -> list[sa.Column[int]]:
    return [sa.Column(name, sa.Integer(), nullable=False) for name in names]


def _part_of(table: str, parent: str) -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint(
        [f"{parent}_id"], [f"{parent}.id"], name=f"fk_{table}_{parent}_id", ondelete="CASCADE"
    )
