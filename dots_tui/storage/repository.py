"""What every repository is made of."""

from typing import Any

from sqlalchemy import Table
from sqlalchemy.dialects import postgresql, sqlite

from dots_tui.storage.unit_of_work import UnitOfWork


class Repository:
    def __init__(self, tx: UnitOfWork) -> None:
        self._tx = tx
        self._execute = tx.connection.execute

    def _insert(self, table: Table, **values: Any) -> int:
        """Returns the new row's id."""
        return int(self._execute(table.insert().returning(table.c.id), values).scalar_one())

    def _put(self, table: Table, **values: Any) -> None:
        """Inserts a row, or updates the one with the same primary key."""
        insert = (postgresql.insert if self._tx.on_postgres else sqlite.insert)(table).values(values)
        self._execute(insert.on_conflict_do_update(index_elements=list(table.primary_key), set_=values))
