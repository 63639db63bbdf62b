"""What every repository is made of."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, Row, Table
from sqlalchemy.dialects import postgresql, sqlite

from dots_tui.storage.transaction import Transaction


class Repository:
    def __init__(self, tx: Transaction) -> None:
        self._tx = tx
        self._execute = tx.connection.execute

    def _insert(self, table: Table, **values: Any) -> int:
        """Returns the new row's id."""
        key = self._execute(table.insert(), values).inserted_primary_key
        assert key
        return int(key[0])

    def _take(self, table: Table, which: ColumnElement[bool]) -> Sequence[Row[Any]]:
        """Deletes rows and returns them. SQLite can do that in one statement only from 3.35."""
        if self._tx.on_postgres:
            return self._execute(table.delete().where(which).returning(table)).all()
        if rows := self._execute(table.select().where(which)).all():
            self._execute(table.delete().where(which))
        return rows

    def _put(self, table: Table, **values: Any) -> None:
        """Inserts a row, or updates the one with the same primary key."""
        insert = (postgresql.insert if self._tx.on_postgres else sqlite.insert)(table).values(values)
        self._execute(insert.on_conflict_do_update(index_elements=list(table.primary_key), set_=values))
