"""A tournament knows why it ended early, whose share its places are, and when a first line is due."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.add_column("tournament", sa.Column("origin", sa.Integer))
    op.add_column("tournament", sa.Column("ending", sa.String))
    op.add_column("entrant", sa.Column("origin", sa.Integer))
    op.add_column("meeting", sa.Column("revision", sa.Integer))
    op.add_column("meeting", sa.Column("line_seconds", sa.Integer))
