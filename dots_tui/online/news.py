"""What began or ended while a player was away. Each item is told once, unless they have seen its game by then."""

import asyncio
import time
from collections import deque
from collections.abc import Callable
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
        self._shown: deque[tuple[float, int]] = deque(maxlen=2 * TOLD_AT_ONCE)
        """When each of the latest games was sent to the player, who may have been cut off already."""

    async def waits(self) -> bool:
        await self.noted()
        return bool(await self._account.read(lambda tx, player_id: StoredNews(tx).untold(player_id, 1)))

    async def take(self) -> list[NewsItem]:
        """Newest first. Any past the limit are left for the next time."""
        if not await self.waits():
            return []
        items = await self._database.write(partial(self._take, self._account.profile.id))
        self._shown += [(time.monotonic(), item.id) for item in items]
        return items

    def take_back(self, since: float) -> None:
        """The connection turns out to have been dead since then, so what it was sent later is news after all."""
        player_id, game_ids = self._account.profile.id, [one for at, one in self._shown if at > since]
        self._shown.clear()
        if game_ids:
            self._note(lambda tx: StoredNews(tx).mark_untold(player_id, game_ids))

    def note_seen_from(self, seat: Seat, player_id: int) -> None:
        """A player's own seat shows them that its game has begun, and later how it has ended."""
        shown_over: bool | None = None

        def heard(state: SeatState) -> None:
            nonlocal shown_over
            record, before, shown_over = state.record, shown_over, state.record.over
            if before != record.over and (record.correspondence or record.over):
                looked_up = record.over and before is None
                # One that was over when it opened is news again only if it ended after the link died.
                age = self._database.clock() - (record.finished_at or 0) if looked_up else 0
                self._shown.append((time.monotonic() - age, record.id))
                # Most live games are no news, and are spared the write.
                if record.correspondence or looked_up or (record.live and any(record.live.away_since)):
                    self._note(partial(self._mark_seen, player_id, record.id))

        seat.listen(heard)

    async def noted(self) -> None:
        """Waits until what has been seen is stored."""
        if self._noting:
            await asyncio.wait(self._noting)

    def _note(self, work: Callable[[Transaction], None]) -> None:
        async def write() -> None:
            with suppress(Unavailable):  # One item of news is not worth an error.
                await self._database.write(work)

        self._noting.add(noting := background(write()))
        noting.add_done_callback(self._noting.discard)

    def _mark_seen(self, player_id: int, game_id: int, tx: Transaction) -> None:
        if Presence(tx).has(self._connection_id):
            StoredNews(tx).mark_told(player_id, [game_id])

    def _take(self, player_id: int, tx: Transaction) -> list[NewsItem]:
        tx.lock(topics.player(player_id))
        news = StoredNews(tx)
        game_ids = news.untold(player_id, TOLD_AT_ONCE) if Presence(tx).has(self._connection_id) else []
        news.mark_told(player_id, game_ids)  # First: a game that ends after this is news again.
        return [news_item(record, player_id) for record in Games(tx).several(game_ids)]
