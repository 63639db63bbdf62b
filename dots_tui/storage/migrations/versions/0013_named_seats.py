"""A game at one keyboard may have two to four named seats."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    op.add_column("game", sa.Column("seats", sa.String()))
