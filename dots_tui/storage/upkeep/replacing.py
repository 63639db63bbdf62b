"""Putting one database's data in the place of another's, under the feet of running servers.

A connection knows its player only by id, and in the incoming data that id may be somebody else's. So the incoming
players get ids that this database has never given out. Whatever an old connection tries, it finds no such player,
and it is ended.
"""

from typing import Any

from sqlalchemy import Table, func, select

from dots_tui.storage import topics
from dots_tui.storage.tables.accounts import address_ban, player, restore
from dots_tui.storage.tables.games import game
from dots_tui.storage.tables.online import node, offer, presence, spectator
from dots_tui.storage.transaction import Transaction
from dots_tui.storage.upkeep.copying import PARENTS_FIRST, copy_rows, empty, last_id, reserve_ids

_EMPTIED = [table for table in PARENTS_FIRST if table is not node]
_FILLED = [table for table in _EMPTIED if table not in (presence, spectator, restore)]
_PLAYER_IDS = {
    table: [column.name for column in table.c if column is player.c.id or column.references(player.c.id)]
    for table in _FILLED
}


def holds_data(tx: Transaction) -> bool:
    return any(
        tx.connection.execute(table.select().limit(1)).first() for table in (player, game, address_ban)
    )


def summary(tx: Transaction) -> str:
    counts = {
        table.name: tx.connection.execute(select(func.count()).select_from(table)).scalar_one()
        for table in (player, game)
    }
    return " and ".join(f"{count:,} {name}{'s' * (count != 1)}" for name, count in counts.items())


def replace_data(target: Transaction, source: Transaction) -> None:
    """The caller has shut others out of `target`."""
    last_player_id = last_id(target, player)
    first_incoming_id = source.connection.execute(select(func.min(player.c.id))).scalar() or 1
    shift = max(0, last_player_id + 1 - first_incoming_id)
    # A spectator may hold a game for a moment longer, and must not see its revision fall.
    newest = target.connection.execute(select(func.max(game.c.revision))).scalar()
    lowest_revision = 0 if newest is None else newest + 1

    def adjust(table: Table, row: dict[str, Any]) -> dict[str, Any]:
        for name in _PLAYER_IDS[table]:
            row[name] = row[name] and row[name] + shift
        if table is game:
            row["revision"] = max(row["revision"], lowest_revision)
        elif table is player:
            row["link_hash"] = row["link_expires_at"] = None  # The code may have been spent since.
        return row

    empty(target, _EMPTIED)
    copy_rows(source, target, _FILLED, adjust, {offer: offer.c.presence_id.is_(None)})
    reserve_ids(target, player, last_id(source, player) + shift)
    target.connection.execute(restore.insert(), {"last_player_id": last_player_id})
    if target.on_postgres:
        target.connection.exec_driver_sql(f"ANALYZE {', '.join(table.name for table in _FILLED)}")
    target.notify(topics.EVERYTHING)
