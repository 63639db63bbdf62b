"""Shared games, the levels that played in a game, and one ending for a game that Undo reopened."""

from itertools import takewhile

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"

_REOPENED = sa.text(
    "SELECT first.id, first.lines, later.id, later.lines FROM game later JOIN game first ON first.id = later.match "
    "WHERE later.kind = 'classic' AND later.finished_at IS NOT NULL ORDER BY later.id"
)
_SUPERSEDE = sa.text("UPDATE game SET superseded = :yes WHERE id = :first")
_REVIEWS = sa.text(
    "INSERT INTO reviewed_position (game_id, line_count, line_values, exact, win) "
    "SELECT :later, line_count, line_values, exact, win FROM reviewed_position "
    "WHERE game_id = :first AND line_count <= :alike ON CONFLICT DO NOTHING"
)
_CORRECTIONS = sa.text(
    "INSERT INTO correction (player_id, game_id, line_count) SELECT player_id, :later, line_count FROM correction "
    "WHERE game_id = :first AND line_count < :alike ON CONFLICT DO NOTHING"
)


def upgrade() -> None:
    for flag in ("shared", "superseded"):
        op.add_column("game", sa.Column(flag, sa.Boolean(), nullable=False, server_default=sa.false()))
    for text in ("levels", "counts_as"):
        op.add_column("game", sa.Column(text, sa.String()))
    execute = op.get_bind().execute
    for first, first_lines, later, later_lines in execute(_REOPENED).all():
        pairs = zip(first_lines.split(), later_lines.split(), strict=False)
        alike = len([*takewhile(lambda pair: pair[0] == pair[1], pairs)])
        for statement in (_SUPERSEDE, _REVIEWS, _CORRECTIONS):
            execute(statement, {"first": first, "later": later, "alike": alike, "yes": True})
