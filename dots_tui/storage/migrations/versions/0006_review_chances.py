"""Chances of winning in stored reviews."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("reviewed_position", sa.Column("win", sa.Double()))
