"""Whoever stores something new about a player must say here, or in `my_data/queries.py`, what becomes of it."""

import pytest

from dots_tui.my_data.queries import GAME_TABLES, LISTS, PROFILE
from dots_tui.storage.tables import Base
from dots_tui.storage.tables.accounts import player

SECRETS = {
    "player": "resume_hash link_hash link_expires_at",
    "player_key": "came_by salt spare",
    "atom": "token",
}
BOOKKEEPING = {
    "offer": "opens",
    "tournament": "stalled_since daily",
    "entrant": "paused_at excused_until",
    "meeting": "awaited awaited_since revision line_seconds red_boxes blue_boxes",
}
DELETED_BY_FORGET = {"best.player_id"}
KEPT_WITHOUT_THE_PLAYER = {"game_player.player_id", "tournament.organiser_id", "entrant.player_id"}

PARTS = [PROFILE, *LISTS.values()]


def is_about_a_player(table):
    parents = {key.column.table for key in table.foreign_keys} - {table}
    return table is player or any(map(is_about_a_player, parents))


@pytest.mark.parametrize("table", Base.metadata.sorted_tables, ids=str)
def test_what_is_stored_about_a_player_is_exported(table):
    if table in GAME_TABLES:
        return
    if not is_about_a_player(table):
        assert table not in [part.table for part in PARTS]
        return
    exported = {name for part in PARTS if part.table is table for name in part.query.selected_columns.keys()}  # noqa: SIM118
    assert exported, "Add the table to LISTS."
    withheld = {*SECRETS.get(table.name, "").split(), *BOOKKEEPING.get(table.name, "").split()}
    facts = {column.name for column in table.c if not column.foreign_keys and column.name != "id"}
    assert facts - exported == withheld


@pytest.mark.parametrize("table", Base.metadata.sorted_tables, ids=str)
def test_what_is_stored_about_a_player_is_deleted_with_them(table):
    for column in table.c:
        if column.name.endswith("player_id") and table.name != "restore":
            assert column.references(player.c.id)
        for key in (key for key in column.foreign_keys if key.column is player.c.id):
            if str(column) not in DELETED_BY_FORGET:
                assert key.ondelete == ("SET NULL" if str(column) in KEPT_WITHOUT_THE_PLAYER else "CASCADE")
