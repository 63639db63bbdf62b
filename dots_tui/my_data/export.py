"""A player's games, or all their data, as they are read: memory holds a page, however much there is."""

import json
from collections.abc import AsyncIterator, Callable
from functools import partial
from typing import Any, TypeVar

from dots_tui.accounts.identity import existing
from dots_tui.accounts.profile import Key
from dots_tui.games.records import GameRecord
from dots_tui.games.state import SeatState
from dots_tui.my_data.queries import LISTS, PROFILE, Bookmark, MyData, Part, Row
from dots_tui.notation import start_name
from dots_tui.notation.words import moment
from dots_tui.storage import Database
from dots_tui.storage.repository import lines_column
from dots_tui.storage.transaction import Transaction

T = TypeVar("T")


class Export:
    def __init__(self, database: Database, player_id: int) -> None:
        self._database, self._player_id = database, player_id

    def finished_games(self, all_: bool = False) -> AsyncIterator[list[GameRecord]]:
        return self._pages(lambda after, data: data.ended_games(self._player_id, after, all_))

    async def as_json(self) -> AsyncIterator[str]:
        """The pieces of one object."""
        profile = await anext(self._rows(PROFILE))
        yield f'{{"profile":{_json(profile[0])}'
        lists = {name: self._rows(part) for name, part in LISTS.items()} | {"games": self._games()}
        for name, pages in lists.items():
            yield f',"{name}":['
            comma = ""
            async for rows in pages:
                yield comma + ",".join(map(_json, rows))
                comma = ","
            yield "]"
        yield "}\n"

    def _rows(self, part: Part) -> AsyncIterator[list[Row]]:
        return self._pages(lambda after, data: data.rows(part, self._player_id, after))

    async def _games(self) -> AsyncIterator[list[Row]]:
        # These first: one that ends meanwhile is then not missed, and is passed over when it comes again.
        unfinished = await self._read(lambda data: data.unfinished_games(self._player_id))
        told = {record.id for record in unfinished}
        if unfinished:
            yield [*map(self._game, unfinished)]
        async for records in self.finished_games(all_=True):
            if rows := [self._game(record) for record in records if record.id not in told]:
                yield rows

    def _game(self, record: GameRecord) -> Row:
        game, live = record.game, record.live
        row: Row = {
            "id": record.id,
            "kind": record.kind,
            "size": start_name(game.start),
            "players": record.names,
            "you": SeatState.seen_by(self._player_id, record).sides,
            "opponent": record.opponent,
            "bots": record.bots,
            "lines": lines_column(game).split(),
            "score": game.score,
            "winner": record.winner,
            "reason": record.reason,
            "finished_at": record.finished_at,
            "public": record.public,
        }
        if record.run:
            row |= {"run_id": record.run.id, "match": record.match}
        if record.kind == "classic":
            row |= {"levels": record.levels, "reopens": record.reopens or None}
        if live:
            row |= {
                "base_ms": live.clocks and live.clocks.control.base_ms,
                "increment_ms": live.clocks and live.clocks.control.increment_ms,
                "left_ms": live.clocks and live.clocks.banks_ms,
                "rated": live.rated,
                "ratings": live.ratings,
                "rating_changes": live.rating_changes,
                "room": live.room,
                "tournament": live.tournament,
                "rematch_of": live.rematch_of,
            }
        return row

    async def _pages(
        self, page: Callable[[Bookmark, MyData], tuple[list[T], Bookmark]]
    ) -> AsyncIterator[list[T]]:
        after: Bookmark = ()
        while True:
            found, after = await self._read(partial(page, after))
            if not found:
                return
            yield found

    async def _read(self, find: Callable[[MyData], T]) -> T:
        def work(tx: Transaction) -> T:
            found = find(MyData(tx))
            existing(tx, self._player_id)  # Or what a deletion or a restore cut short would seem whole.
            return found

        return await self._database.read(work)


def _json(row: Row) -> str:
    return json.dumps({name: _shown(name, value) for name, value in row.items()}, separators=(",", ":"))


def _shown(name: str, value: Any) -> Any:
    if name == "fingerprint":  # Those of cookies and codes are hashes of secrets.
        return Key(value, 0).title
    is_time = name.rpartition("_")[2] in ("at", "since", "until")
    return moment(value) if is_time and value is not None else value
