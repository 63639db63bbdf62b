"""News and its Atom feeds, tournaments that start by themselves, and a count of those who solved a puzzle."""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    op.add_column("game_player", sa.Column("news", sa.String()))
    op.create_index("ix_game_player_news", "game_player", ["news", "player_id"])
    op.create_table(
        "atom",
        sa.Column(
            "player_id", sa.Integer(), sa.ForeignKey("player.id", ondelete="CASCADE"), primary_key=True
        ),
        sa.Column("token", sa.String(), nullable=False, unique=True),
        sa.Column("uuid", sa.String(), nullable=False),
    )
    op.add_column("tournament", sa.Column("starts_at", sa.Double()))
    op.add_column("tournament", sa.Column("daily", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.create_index("ix_completed_item", "completed", ["item"])
