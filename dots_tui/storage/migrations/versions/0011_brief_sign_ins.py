"""A browser may be signed in only until it closes. Those that are signed in already stay so."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.add_column("player_key", sa.Column("lasting", sa.Boolean(), nullable=False, server_default=sa.true()))
    op.add_column("player_key", sa.Column("came_by", sa.String()))
