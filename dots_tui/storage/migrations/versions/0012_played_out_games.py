"""The games that were played to the last box can be found without reading those that were given up."""

from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.create_index("ix_game_reason", "game", ["reason", "kind", "finished_at"])
