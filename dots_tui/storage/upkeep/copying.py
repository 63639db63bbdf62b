"""Copying rows between two databases of either kind."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from sqlalchemy import ColumnElement, Table, text, true
from sqlalchemy.exc import OperationalError

from dots_tui.storage import tables
from dots_tui.storage.transaction import Transaction

PARENTS_FIRST = tables.Base.metadata.sorted_tables
NUMBERED = [table for table in PARENTS_FIRST if table.kwargs.get("sqlite_autoincrement")]
BATCH = 2000
LOCK_ATTEMPTS = 200

Adjust = Callable[[Table, dict[str, Any]], dict[str, Any]]


def begin_snapshot(tx: Transaction) -> None:
    """Makes a reading transaction see one moment. On SQLite it does so anyway."""
    if tx.on_postgres:
        tx.connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        _lock_tables(tx, "ACCESS SHARE")  # A snapshot does not survive the TRUNCATE of a restore.


def shut_others_out(tx: Transaction) -> None:
    """Readers too, so that no transaction reads the old data and then writes to the new."""
    if tx.on_postgres:
        _lock_tables(tx, "ACCESS EXCLUSIVE")
        tx.alone = True  # Whoever holds a named lock now is waiting for a table, so taking it would deadlock.


def _lock_tables(tx: Transaction, mode: str) -> None:
    # Servers take tables in any order. Giving way well within `deadlock_timeout` spares their transactions.
    execute = tx.connection.exec_driver_sql
    execute("SET LOCAL lock_timeout = '100ms'; SET LOCAL idle_in_transaction_session_timeout = '5min'")
    for attempts_left in reversed(range(LOCK_ATTEMPTS)):
        try:
            with tx.connection.begin_nested():
                execute(f"LOCK TABLE {_names(PARENTS_FIRST)} IN {mode} MODE")
            break
        except OperationalError as error:
            if not attempts_left or error.connection_invalidated:
                raise
    execute("SET LOCAL lock_timeout = '30s'")


def _names(some: Iterable[Table]) -> str:
    return ", ".join(f'"{table.name}"' for table in some)


def empty(tx: Transaction, parents_first: list[Table]) -> None:
    if tx.on_postgres:
        tx.connection.exec_driver_sql(f"TRUNCATE {_names(parents_first)}")
    else:
        for table in reversed(parents_first):
            tx.connection.execute(table.delete())


def copy_rows(
    source: Transaction,
    target: Transaction,
    parents_first: list[Table],
    adjust: Adjust = lambda _, row: row,
    only: Mapping[Table, ColumnElement[bool]] | None = None,
) -> None:
    """Afterwards the target gives out no id that either database has ever given out."""
    for table in parents_first:
        query = table.select().where((only or {}).get(table, true()))
        with source.connection.execute(query.execution_options(yield_per=BATCH)) as rows:
            for batch in rows.mappings().partitions():
                target.connection.execute(table.insert(), [adjust(table, dict(row)) for row in batch])
    for table in NUMBERED:
        reserve_ids(target, table, last_id(source, table))


def last_id(tx: Transaction, table: Table) -> int:
    """The highest id ever given out, though its row may be gone."""
    query = (
        "SELECT pg_sequence_last_value(pg_get_serial_sequence(:name, 'id'))"
        if tx.on_postgres
        else "SELECT seq FROM sqlite_sequence WHERE name = :name"
    )
    return int(tx.connection.execute(text(query), {"name": table.name}).scalar() or 0)


def reserve_ids(tx: Transaction, table: Table, up_to: int) -> None:
    if up_to <= last_id(tx, table):
        return
    statements = (
        ["SELECT setval(pg_get_serial_sequence(:name, 'id'), :id)"]
        if tx.on_postgres
        else [
            "DELETE FROM sqlite_sequence WHERE name = :name",
            "INSERT INTO sqlite_sequence VALUES (:name, :id)",
        ]
    )
    for statement in statements:
        tx.connection.execute(text(statement), {"name": table.name, "id": up_to})
