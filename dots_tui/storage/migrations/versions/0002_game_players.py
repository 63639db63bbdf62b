"""A row for each player of a game, and offers that outlive their connection."""

from collections.abc import Iterator
from contextlib import contextmanager

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

_NUMBERED = {"sqlite_autoincrement": True}
_PAIRS = ("bank{}_ms", "away{}_since", "excused{}_until", "rating{}_change")


def upgrade() -> None:
    sides = (
        f"SELECT id, {side} AS side, player{side}_id, bot{side}, finished_at, bank{side}_ms, away{side}_since, "
        f"COALESCE(excused{side}_until, 0) AS excused_until, rating{side}_change "
        "FROM game LEFT JOIN live_game ON game_id = id"
        for side in (1, 2)
    )
    op.execute(f"CREATE TABLE old_sides AS {' UNION ALL '.join(sides)}")
    with op.batch_alter_table("live_game") as live_game:
        for name in _PAIRS:
            for side in (1, 2):
                live_game.drop_column(name.format(side))
        live_game.add_column(sa.Column("tournament", sa.String()))
        live_game.add_column(sa.Column("rematch_of", sa.Integer()))
        live_game.add_column(sa.Column("takeback_by", sa.Integer()))
        live_game.create_index("ix_live_game_rematch_of", ["rematch_of"])
    with (
        _rebuilding("game", "live_game", "current_game", "reviewed_position"),
        op.batch_alter_table("game", table_kwargs=_NUMBERED) as game,
    ):
        for side in (1, 2):
            game.drop_index(f"ix_game_player{side}_id")
            game.drop_column(f"player{side}_id")
            game.drop_column(f"bot{side}")
    with _rebuilding("offer"), op.batch_alter_table("offer", table_kwargs=_NUMBERED) as offer:
        offer.drop_constraint("uq_offer_player_id", type_="unique")
        offer.create_index("ix_offer_player_id", ["player_id"])
        offer.alter_column("presence_id", nullable=True)
        offer.add_column(sa.Column("made_at", sa.Double()))
        offer.add_column(sa.Column("rematch_of", sa.Integer()))
    op.create_table(
        "game_player",
        sa.Column("game_id", sa.Integer(), nullable=False),
        sa.Column("side", sa.Integer(), nullable=False),
        sa.Column("player_id", sa.Integer()),
        sa.Column("bot", sa.Boolean(), nullable=False),
        sa.Column("finished_at", sa.Double()),
        sa.Column("bank_ms", sa.Integer()),
        sa.Column("away_since", sa.Double()),
        sa.Column("excused_until", sa.Double(), nullable=False),
        sa.Column("rating", sa.Integer()),
        sa.Column("rating_change", sa.Integer()),
        sa.ForeignKeyConstraint(["game_id"], ["game.id"], name="fk_game_player_game_id", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(
            ["player_id"], ["player.id"], name="fk_game_player_player_id", ondelete="SET NULL"
        ),
        sa.PrimaryKeyConstraint("game_id", "side", name="pk_game_player"),
    )
    op.execute(
        "INSERT INTO game_player (game_id, side, player_id, bot, finished_at, bank_ms, away_since, excused_until, "
        "rating_change) SELECT * FROM old_sides"
    )
    op.drop_table("old_sides")
    op.create_index("ix_game_player_player_id", "game_player", ["player_id", "finished_at"])


@contextmanager
def _rebuilding(table: str, *children: str) -> Iterator[None]:
    """SQLite alters a table by dropping it, which deletes its children's rows and forgets the ids it gave out."""
    if op.get_bind().dialect.name != "sqlite":
        yield
        return
    op.execute(f"CREATE TABLE kept_id AS SELECT * FROM sqlite_sequence WHERE name = '{table}'")
    for child in children:
        op.execute(f"CREATE TABLE kept_{child} AS SELECT * FROM {child}")
        op.execute(f"DELETE FROM {child}")
    yield
    op.execute(f"DELETE FROM sqlite_sequence WHERE name = '{table}'")
    for target, kept in (("sqlite_sequence", "kept_id"), *((child, f"kept_{child}") for child in children)):
        op.execute(f"INSERT INTO {target} SELECT * FROM {kept}")
        op.drop_table(kept)
