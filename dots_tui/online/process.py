"""A server's process among its peers: it beats, lists its connections, and ends the games that are due."""

import asyncio
import secrets
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar

from dots_tui.accounts.queries import Players
from dots_tui.askers import PROCESS, asking_as
from dots_tui.backend import Backend
from dots_tui.errors import Unavailable
from dots_tui.games.queries import Games
from dots_tui.listeners import Listeners
from dots_tui.online import presence
from dots_tui.online.limits import ChallengeLimit, PerMinute
from dots_tui.online.outages import BEAT_SECONDS, OUTAGE_SECONDS, Heartbeat, OnOutage
from dots_tui.online.presence import Visitor
from dots_tui.online.queries.presence import Presence
from dots_tui.online.referee import Referee
from dots_tui.online.reports import AN_HOUR_FROM_ONE_ADDRESS, Filed
from dots_tui.online.talk import Chat
from dots_tui.online.waiting_lines import WaitingLines
from dots_tui.storage import topics
from dots_tui.storage.shares import Rank, ranked
from dots_tui.storage.transaction import Transaction

T = TypeVar("T")


class Process:
    """What its connections share."""

    def __init__(self, backend: Backend, challenges: ChallengeLimit, chat: Chat, on_outage: OnOutage) -> None:
        self.id = secrets.token_hex(4)
        self.backend, self.challenges, self.chat = backend, challenges, chat
        self._database = backend.database
        self._heartbeat = Heartbeat(self.id, self._database.clock, on_outage)
        self.waiting_lines = WaitingLines(self.id, self._database.clock)
        self.reports: Listeners[Filed] = Listeners()
        self.reports_by_address = PerMinute(AN_HOUR_FROM_ONE_ADDRESS, minutes=60)
        self._visitors: dict[str, Visitor] = {}
        self._listed_correctly = True
        self._beat_at = float("-inf")
        self._next_due: float | None = None
        self._stopped = False

    @property
    def healthy(self) -> bool:
        return not self._stopped and abs(self._database.clock() - self._beat_at) <= OUTAGE_SECONDS

    async def write(self, work: Callable[[Transaction], T]) -> T:
        """After an outage, clocks are put right before anything is judged by them."""
        if self._stopped:
            raise Unavailable("stopping", "The server is stopping.")
        if not self.healthy:
            await self._beat()
        return await self._database.write(work)

    async def tick(self) -> float:
        """Does what is due, and returns the seconds until the next tick."""
        await self._beat()
        if self._next_due is not None and self._next_due <= self._beat_at:
            for game_id in await self._database.read(lambda tx: Games(tx).due()):
                await self.write(partial(self._end_if_due, game_id))
        until_due = (self._next_due or 0) - self._database.clock()
        return until_due if 0 < until_due < BEAT_SECONDS else BEAT_SECONDS

    async def arrive(self, connection_id: str, visitor: Visitor) -> None:
        def work(tx: Transaction) -> None:
            tx.lock(topics.LOBBY)
            if self.id not in Presence(tx).beats():
                raise presence.reconnecting()
            presence.arrive(tx, self.id, connection_id, visitor)

        self._visitors[connection_id] = visitor
        await self._list(work)

    async def depart(self, connection_id: str) -> None:
        def work(tx: Transaction) -> None:
            presence.depart(tx, connection_id)
            Players(tx).mark_seen(visitor.player_id)

        if connection_id in self._visitors:
            visitor = self._visitors.pop(connection_id)
            await self._list(work)

    async def stop(self) -> None:
        """Excuses this process's players. Its last beat stays, to tell the next one how long the service was down."""
        with suppress(Unavailable):
            await self.write(lambda tx: self._heartbeat.evacuate(tx, self.id, tx.now))
        self._stopped = True

    async def _list(self, work: Callable[[Transaction], None]) -> None:
        """A connection comes or goes whether or not that can be stored now. A later beat makes up for it."""
        try:
            await self.write(work)
        except Unavailable:
            self._listed_correctly = False
        except asyncio.CancelledError:
            self._listed_correctly = False
            raise

    async def _beat(self) -> None:
        was_correct, self._listed_correctly = self._listed_correctly, True

        def work(tx: Transaction) -> tuple[float, float | None]:
            if not (self._heartbeat.beat(tx) and was_correct):
                presence.reconcile(tx, self.id, self._visitors)
            return tx.now, Games(tx).next_due()

        try:
            with asking_as(PROCESS), ranked(Rank.AT_ONCE):
                self._beat_at, self._next_due = await self._database.write(work)
        except BaseException:
            self._listed_correctly &= was_correct
            raise

    def _end_if_due(self, game_id: int, tx: Transaction) -> None:
        Referee(tx, game_id).end_if_due(self.waiting_lines.may_hold)
