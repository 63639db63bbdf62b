"""What every feature's queries are made of, and how a game is written in columns."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

from sqlalchemy import ColumnElement, Row, Table
from sqlalchemy.dialects import postgresql, sqlite

from dots_tui.errors import Refused
from dots_tui.notation import line_name, parse_start
from dots_tui.rules import Board, Game
from dots_tui.storage.faults import damaged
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


@cache
def _names(board: Board) -> tuple[str, ...]:
    return tuple(line_name(board, slot) for slot in range(board.slot_count))


@cache
def _slots(board: Board) -> dict[str, int]:
    return {name: slot for slot, name in enumerate(_names(board))}


stored_start = lru_cache(256)(parse_start)


def stored_game(size: str, lines: str, seats: str | None = None) -> Game:
    try:
        start = stored_start(size, seats=len(seats.splitlines()) if seats else 2)
        slots = _slots(start.board)
        return Game.of(start, (slots[name] for name in lines.split()))
    except (KeyError, Refused) as error:
        raise damaged() from error


def lines_column(game: Game) -> str:
    names = _names(game.board)
    return " ".join(names[slot] for slot in game.lines)
