"""Tournaments."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def _link(table: str, column: str, parent: str, ondelete: str = "CASCADE") -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint([column], [f"{parent}.id"], name=f"fk_{table}_{column}", ondelete=ondelete)


def upgrade() -> None:
    op.create_table(
        "tournament",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("code", sa.String(), nullable=False),
        sa.Column("organiser_id", sa.Integer()),
        sa.Column("format", sa.String(), nullable=False),
        sa.Column("length", sa.Integer(), nullable=False),
        sa.Column("size", sa.String(), nullable=False),
        sa.Column("base_ms", sa.Integer()),
        sa.Column("increment_ms", sa.Integer()),
        sa.Column("status", sa.String(), nullable=False),
        sa.Column("round", sa.Integer(), nullable=False),
        sa.Column("made_at", sa.Double(), nullable=False),
        sa.Column("ends_at", sa.Double()),
        sa.Column("stalled_since", sa.Double()),
        sa.PrimaryKeyConstraint("id", name="pk_tournament"),
        sa.UniqueConstraint("code", name="uq_tournament_code"),
        _link("tournament", "organiser_id", "player", "SET NULL"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "entrant",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("tournament_id", sa.Integer(), nullable=False),
        sa.Column("player_id", sa.Integer()),
        sa.Column("state", sa.String(), nullable=False),
        sa.Column("bot", sa.Boolean(), nullable=False),
        sa.Column("paused_at", sa.Double(), nullable=False),
        sa.Column("excused_until", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_entrant"),
        _link("entrant", "tournament_id", "tournament"),
        _link("entrant", "player_id", "player", "SET NULL"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "meeting",
        sa.Column("tournament_id", sa.Integer(), nullable=False),
        sa.Column("round", sa.Integer(), nullable=False),
        sa.Column("red_id", sa.Integer(), nullable=False),
        sa.Column("blue_id", sa.Integer()),
        sa.Column("game_id", sa.Integer()),
        sa.Column("awaited", sa.Integer(), nullable=False),
        sa.Column("awaited_since", sa.Double(), nullable=False),
        sa.Column("red_boxes", sa.Integer()),
        sa.Column("blue_boxes", sa.Integer()),
        sa.PrimaryKeyConstraint("tournament_id", "round", "red_id", name="pk_meeting"),
        sa.UniqueConstraint("game_id", name="uq_meeting_game_id"),
        _link("meeting", "tournament_id", "tournament"),
        _link("meeting", "red_id", "entrant"),
        _link("meeting", "blue_id", "entrant"),
        _link("meeting", "game_id", "game"),
    )
    for table, columns in (
        ("tournament", ("organiser_id", "status")),
        ("entrant", ("tournament_id", "player_id")),
    ):
        for column in columns:
            op.create_index(f"ix_{table}_{column}", table, [column])
