"""What began or ended while a player was away. Each item is told once, unless they have seen its game by then."""

import asyncio
from contextlib import suppress
from functools import partial

from dots_tui.accounts.account import Account
from dots_tui.errors import Unavailable
from dots_tui.games.queries import Games
from dots_tui.games.seat import Seat
from dots_tui.games.state import SeatState
from dots_tui.listeners import background
from dots_tui.online.queries.news import StoredNews
from dots_tui.online.queries.presence import Presence
from dots_tui.online.records import NewsItem
from dots_tui.online.wording import news_item
from dots_tui.storage import Database, topics
from dots_tui.storage.transaction import Transaction

TOLD_AT_ONCE = 50


class News:
    """One connection's. While that is not listed as present, nobody is there to be told."""

    def __init__(self, database: Database, account: Account, connection_id: str) -> None:
        self._database, self._account, self._connection_id = database, account, connection_id
        self._noting: set[asyncio.Task[None]] = set()

    async def waits(self) -> bool:
        await self.noted()
        return bool(await self._account.read(lambda tx, player_id: StoredNews(tx).untold(player_id, 1)))

    async def take(self) -> list[NewsItem]:
        """Newest first. Any past the limit are left for the next time."""
        if not await self.waits():
            return []
        return await self._database.write(partial(self._take, self._account.profile.id))

    def note_seen_from(self, seat: Seat, player_id: int) -> None:
        """A player's own seat shows them that its game has begun, and later how it has ended."""
        shown_over: bool | None = None

        def heard(state: SeatState) -> None:
            nonlocal shown_over
            record, before, shown_over = state.record, shown_over, state.record.over
            # Most live games are no news, and are spared the write.
            away = record.over and record.live and any(record.live.away_since)
            if before != record.over and (record.correspondence or away):
                self._noting.add(noting := background(self._note(player_id, record.id)))
                noting.add_done_callback(self._noting.discard)

        seat.listen(heard)

    async def noted(self) -> None:
        """Waits until what has been seen is stored."""
        if self._noting:
            await asyncio.wait(self._noting)

    async def _note(self, player_id: int, game_id: int) -> None:
        def work(tx: Transaction) -> None:
            if Presence(tx).has(self._connection_id):
                StoredNews(tx).mark_told(player_id, [game_id])

        with suppress(Unavailable):  # At worst, they are told what they know.
            await self._database.write(work)

    def _take(self, player_id: int, tx: Transaction) -> list[NewsItem]:
        tx.lock(topics.player(player_id))
        news = StoredNews(tx)
        game_ids = news.untold(player_id, TOLD_AT_ONCE) if Presence(tx).has(self._connection_id) else []
        news.mark_told(player_id, game_ids)  # First: a game that ends after this is news again.
        return [news_item(record, player_id) for record in Games(tx).several(game_ids)]
