"""The first tables."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "address_ban",
        sa.Column("network", sa.String(), nullable=False),
        sa.Column("banned_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("network", name="pk_address_ban"),
    )
    op.create_table(
        "node",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("beat_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_node"),
    )
    op.create_table(
        "player",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("resume_hash", sa.String(), nullable=True),
        sa.Column("link_hash", sa.String(), nullable=True),
        sa.Column("link_expires_at", sa.Double(), nullable=True),
        sa.Column("settings", sa.JSON(), nullable=False),
        sa.Column("banned", sa.Boolean(), nullable=False),
        sa.Column("seen_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_player"),
        sa.UniqueConstraint("link_hash", name="uq_player_link_hash"),
        sa.UniqueConstraint("resume_hash", name="uq_player_resume_hash"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_player_seen_at", "player", ["seen_at"])
    op.create_table(
        "restore",
        sa.Column("last_player_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.PrimaryKeyConstraint("last_player_id", name="pk_restore"),
    )
    op.create_table(
        "tally",
        sa.Column("period", sa.String(), nullable=False),
        sa.Column("bot", sa.Boolean(), nullable=False),
        sa.Column("span", sa.Integer(), nullable=False),
        sa.Column("streak", sa.Integer(), nullable=False),
        sa.Column("bucket", sa.Integer(), nullable=False),
        sa.Column("players", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("period", "bot", "span", "streak", "bucket", name="pk_tally"),
    )
    op.create_table(
        "best",
        sa.Column("player_id", sa.Integer(), nullable=False),
        sa.Column("period", sa.String(), nullable=False),
        sa.Column("bot", sa.Boolean(), nullable=False),
        sa.Column("run_id", sa.Integer(), nullable=False),
        sa.Column("streak", sa.Integer(), nullable=False),
        sa.Column("saved_at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(["player_id"], ["player.id"], name="fk_best_player_id"),
        sa.PrimaryKeyConstraint("player_id", "period", "bot", name="pk_best"),
    )
    op.create_table(
        "completed",
        sa.Column("player_id", sa.Integer(), nullable=False),
        sa.Column("item", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["player_id"], ["player.id"], name="fk_completed_player_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("player_id", "item", name="pk_completed"),
    )
    op.create_table(
        "player_key",
        sa.Column("fingerprint", sa.String(), nullable=False),
        sa.Column("player_id", sa.Integer(), nullable=False),
        sa.Column("added_at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["player_id"], ["player.id"], name="fk_player_key_player_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("fingerprint", name="pk_player_key"),
    )
    op.create_index("ix_player_key_player_id", "player_key", ["player_id"])
    op.create_table(
        "player_name",
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("player_id", sa.Integer(), nullable=False),
        sa.Column("taken_at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["player_id"], ["player.id"], name="fk_player_name_player_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("key", name="pk_player_name"),
    )
    op.create_index("ix_player_name_player_id", "player_name", ["player_id"])
    op.create_table(
        "presence",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("node_id", sa.String(), nullable=False),
        sa.Column("player_id", sa.Integer(), nullable=False),
        sa.Column("address", sa.String(), nullable=False),
        sa.Column("since", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(["node_id"], ["node.id"], name="fk_presence_node_id", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(
            ["player_id"], ["player.id"], name="fk_presence_player_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_presence"),
    )
    op.create_index("ix_presence_node_id", "presence", ["node_id"])
    op.create_index("ix_presence_player_id", "presence", ["player_id"])
    op.create_table(
        "rating",
        sa.Column("player_id", sa.Integer(), nullable=False),
        sa.Column("mu", sa.Double(), nullable=False),
        sa.Column("sigma", sa.Double(), nullable=False),
        sa.Column("games", sa.Integer(), nullable=False),
        sa.Column("established", sa.Boolean(), nullable=False),
        sa.Column("bot", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["player_id"], ["player.id"], name="fk_rating_player_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("player_id", name="pk_rating"),
    )
    op.create_index("ix_rating_order", "rating", ["bot", "established", "mu"])
    op.create_table(
        "run",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("player_id", sa.Integer(), nullable=False),
        sa.Column("bot", sa.Boolean(), nullable=False),
        sa.Column("saved_streak", sa.Integer(), nullable=False),
        sa.Column("saved_at", sa.Double(), nullable=True),
        sa.ForeignKeyConstraint(["player_id"], ["player.id"], name="fk_run_player_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_run"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_run_player_id", "run", ["player_id"])
    op.create_table(
        "game",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("size", sa.String(), nullable=False),
        sa.Column("lines", sa.String(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("player1_id", sa.Integer(), nullable=True),
        sa.Column("player2_id", sa.Integer(), nullable=True),
        sa.Column("bot1", sa.Boolean(), nullable=False),
        sa.Column("bot2", sa.Boolean(), nullable=False),
        sa.Column("opponent", sa.String(), nullable=False),
        sa.Column("started", sa.Boolean(), nullable=False),
        sa.Column("winner", sa.Integer(), nullable=True),
        sa.Column("reason", sa.String(), nullable=True),
        sa.Column("finished_at", sa.Double(), nullable=True),
        sa.Column("run_id", sa.Integer(), nullable=True),
        sa.Column("match", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["player1_id"], ["player.id"], name="fk_game_player1_id", ondelete="SET NULL"
        ),
        sa.ForeignKeyConstraint(
            ["player2_id"], ["player.id"], name="fk_game_player2_id", ondelete="SET NULL"
        ),
        sa.ForeignKeyConstraint(["run_id"], ["run.id"], name="fk_game_run_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_game"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_game_kind", "game", ["kind", "finished_at"])
    op.create_index("ix_game_player1_id", "game", ["player1_id", "finished_at"])
    op.create_index("ix_game_player2_id", "game", ["player2_id", "finished_at"])
    op.create_index("ix_game_run_id", "game", ["run_id"])
    op.create_table(
        "offer",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("player_id", sa.Integer(), nullable=False),
        sa.Column("presence_id", sa.String(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("size", sa.String(), nullable=False),
        sa.Column("base_ms", sa.Integer(), nullable=True),
        sa.Column("increment_ms", sa.Integer(), nullable=True),
        sa.Column("room", sa.String(), nullable=True),
        sa.Column("target_id", sa.Integer(), nullable=True),
        sa.Column("opens", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["player_id"], ["player.id"], name="fk_offer_player_id", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(
            ["presence_id"], ["presence.id"], name="fk_offer_presence_id", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["target_id"], ["player.id"], name="fk_offer_target_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_offer"),
        sa.UniqueConstraint("player_id", name="uq_offer_player_id"),
        sa.UniqueConstraint("room", name="uq_offer_room"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_offer_presence_id", "offer", ["presence_id"])
    op.create_index("ix_offer_target_id", "offer", ["target_id"])
    op.create_table(
        "current_game",
        sa.Column("player_id", sa.Integer(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("game_id", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["game_id"], ["game.id"], name="fk_current_game_game_id", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(
            ["player_id"], ["player.id"], name="fk_current_game_player_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("player_id", "kind", name="pk_current_game"),
    )
    op.create_index("ix_current_game_game_id", "current_game", ["game_id"])
    op.create_table(
        "live_game",
        sa.Column("game_id", sa.Integer(), nullable=False),
        sa.Column("rated", sa.Boolean(), nullable=False),
        sa.Column("room", sa.String(), nullable=True),
        sa.Column("base_ms", sa.Integer(), nullable=True),
        sa.Column("increment_ms", sa.Integer(), nullable=True),
        sa.Column("bank1_ms", sa.Integer(), nullable=True),
        sa.Column("bank2_ms", sa.Integer(), nullable=True),
        sa.Column("clocks_since", sa.Double(), nullable=True),
        sa.Column("away1_since", sa.Double(), nullable=True),
        sa.Column("away2_since", sa.Double(), nullable=True),
        sa.Column("excused1_until", sa.Double(), nullable=False),
        sa.Column("excused2_until", sa.Double(), nullable=False),
        sa.Column("rating1_change", sa.Integer(), nullable=True),
        sa.Column("rating2_change", sa.Integer(), nullable=True),
        sa.Column("due_at", sa.Double(), nullable=True),
        sa.ForeignKeyConstraint(["game_id"], ["game.id"], name="fk_live_game_game_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("game_id", name="pk_live_game"),
    )
    op.create_index("ix_live_game_due_at", "live_game", ["due_at"])
    op.create_index("ix_live_game_room", "live_game", ["room"])
    op.create_table(
        "reviewed_position",
        sa.Column("game_id", sa.Integer(), nullable=False),
        sa.Column("line_count", sa.Integer(), nullable=False),
        sa.Column("line_values", sa.JSON(), nullable=False),
        sa.Column("exact", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["game_id"], ["game.id"], name="fk_reviewed_position_game_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("game_id", "line_count", name="pk_reviewed_position"),
    )
    op.create_index("ix_best_order", "best", ["period", "bot", sa.text("streak DESC"), "saved_at", "run_id"])
