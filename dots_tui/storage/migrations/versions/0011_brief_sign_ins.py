"""A browser may be signed in only until it closes, and has a spare code. Those that are signed in already stay so."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.add_column("player_key", sa.Column("lasting", sa.Boolean(), nullable=False, server_default=sa.true()))
    for name in ("came_by", "salt", "spare"):
        op.add_column("player_key", sa.Column(name, sa.String()))
    op.create_index("ix_player_key_spare", "player_key", ["spare"])
