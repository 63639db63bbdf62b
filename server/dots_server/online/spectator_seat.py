"""A spectator's seat at a game between people. It is counted, and moves on with the players to their rematch."""

import asyncio
import secrets
from contextlib import suppress
from functools import partial
from typing import Self

from dots_server.online.table_seat import TalkingSeat, read_game
from dots_server.online.venue import Venue, for_feed
from dots_tui.errors import Refused, Unavailable
from dots_tui.play import topics
from dots_tui.play.accounts.account import Account
from dots_tui.play.feeds import RETRY_SECONDS
from dots_tui.play.games.state import SeatState
from dots_tui.play.listeners import background
from dots_tui.play.records import GameRecord
from dots_tui.storage import talk
from dots_tui.storage.series import Series
from dots_tui.storage.transaction import SqlTransaction


def _read_rematch_id(game_id: int, tx: SqlTransaction) -> int | None:
    return Series(tx).rematch_id(game_id)


class SpectatorSeat(TalkingSeat):
    def __init__(self, venue: Venue, account: Account, connection_id: str) -> None:
        super().__init__(venue, account, None)
        self._id, self._connection_id = secrets.token_hex(8), connection_id
        self._over = asyncio.Event()
        self._following: asyncio.Task[None] | None = None

    async def open(self, record: GameRecord) -> Self:
        # Whoever asks for a game that has had its rematch wants to see that game.
        read = partial(_read_rematch_id, record.id)
        past = await self._venue.database.read(read) if record.over else None
        await super().open(record)
        if not past:
            self._following = background(self._follow_rematches())
        return self

    def close(self) -> None:
        if self._following:
            self._following.cancel()
        if not self.closed:
            background(self._stand_up())
        super().close()

    async def _sit_at(self, record: GameRecord) -> None:
        with suppress(Unavailable):  # A game can be watched uncounted.
            await self._venue.database.write(
                lambda tx: talk.Talk(tx).watch(self._id, record.id, self._connection_id)
            )
        await super()._sit_at(record)

    async def _stand_up(self) -> None:
        def work(tx: SqlTransaction) -> None:
            talk.Talk(tx).stop_watching(self._id)
            tx.notify(talk.topic(self._game_id))  # The row may have gone already, with its connection.

        with suppress(Refused):
            await self._venue.database.write(work)

    def _show(self, state: SeatState) -> None:
        (self._over.set if state.record.over else self._over.clear)()
        super()._show(state)

    async def _follow_rematches(self) -> None:
        while await self._over.wait():
            try:
                rematch_id = await self._await_rematch(self.state.record.id)
                if (record := await self._backend.store.read(partial(read_game, rematch_id))) is None:
                    return
                await self._sit_at(record)
            except Refused:
                await asyncio.sleep(RETRY_SECONDS)

    async def _await_rematch(self, game_id: int) -> int:
        """Only after the game, or each of its lines would cost another read."""
        found: asyncio.Queue[int | None] = asyncio.Queue()
        read = for_feed(partial(_read_rematch_id, game_id))
        stop = await self._backend.feeds.follow(
            topics.live_game(game_id), read, found.put_nowait, view="rematch"
        )
        try:
            while (rematch_id := await found.get()) is None:
                pass
        finally:
            stop()
        return rematch_id
