"""A game between people knows the offer that it came from."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("live_game", sa.Column("offer_id", sa.Integer))
