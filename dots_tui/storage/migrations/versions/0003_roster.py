"""Rosters, locked names, recent addresses and announcements."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("player", sa.Column("name_locked", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("player", sa.Column("listed_as", sa.String()))
    op.add_column("node", sa.Column("whereabouts", sa.JSON()))
    op.create_table(
        "player_address",
        sa.Column("player_id", sa.Integer(), nullable=False),
        sa.Column("address", sa.String(), nullable=False),
        sa.Column("seen_at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["player_id"], ["player.id"], name="fk_player_address_player_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("player_id", "address", name="pk_player_address"),
    )
    op.create_table(
        "announcement",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("text", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_announcement"),
        sqlite_autoincrement=True,
    )
