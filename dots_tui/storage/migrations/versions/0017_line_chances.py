"""Each line's chance in stored reviews."""

import sqlalchemy as sa
from alembic import op

revision = "0017"
down_revision = "0016"


def upgrade() -> None:
    op.add_column("reviewed_position", sa.Column("line_wins", sa.JSON(none_as_null=True)))
