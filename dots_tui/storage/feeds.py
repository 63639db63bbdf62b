"""Stored values, kept current: one read per change and process, however many people follow it."""

import asyncio
import logging
from collections.abc import Callable, Hashable
from typing import Any, Generic, TypeVar

from dots_tui.askers import ASKER, PROCESS, asking_as
from dots_tui.errors import Refused, Unavailable
from dots_tui.listeners import Listeners, Stop, background
from dots_tui.storage import topics
from dots_tui.storage.database import Database
from dots_tui.storage.shares import RANK, Rank, ranked
from dots_tui.storage.transaction import Transaction

T = TypeVar("T")
Trouble = Callable[[Refused | None], object]
"""Hears why something cannot be kept current, and then None once it is again."""

RETRY_SECONDS = 1.0
log = logging.getLogger(__name__)


class Feed(Generic[T]):
    def __init__(self, database: Database, read: Callable[[Transaction], T], gap: float, rank: Rank) -> None:
        self._database, self._read, self._gap, self._rank = database, read, gap, rank
        self._payer = PROCESS
        self.values: Listeners[T] = Listeners()
        self.troubles: Listeners[Refused | None] = Listeners()
        self.latest: list[T] = []
        self.trouble: Refused | None = None
        self.followers = 0
        self._due: asyncio.Event | None = None
        self._reading: asyncio.Event | None = None
        self._task: asyncio.Task[None] | None = None

    def wake(self) -> None:
        if RANK.get() is Rank.REQUEST and self._payer == PROCESS:
            self._payer = ASKER.get()
        self._due = self._due or asyncio.Event()
        if self._task is None or self._task.done():
            with asking_as(PROCESS):
                self._task = background(self._pump())

    async def caught_up(self) -> None:
        """Returns once every change announced so far has been delivered, or has failed to be read."""
        if attempt := self._due or self._reading:
            await attempt.wait()

    def stop(self) -> None:
        if self._task:
            self._task.cancel()
            self._task = None  # Its traceback holds this feed.
        for attempt in filter(None, (self._due, self._reading)):
            attempt.set()

    async def _pump(self) -> None:
        while self._due:
            self._reading, self._due = self._due, None
            await self._deliver()
            self._reading.set()
            if self.trouble:
                self._due = self._due or asyncio.Event()
            if pause := RETRY_SECONDS if self.trouble else self._gap:
                await asyncio.sleep(pause)

    async def _deliver(self) -> None:
        payer, self._payer = self._payer, PROCESS
        try:
            with asking_as(payer), ranked(self._rank):
                value = await self._database.read(self._read)
        except Refused as trouble:
            return self._report(trouble)
        except Exception:
            log.exception("A feed could not be read")
            return self._report(Unavailable("storage-unavailable", "The stored game could not be read."))
        self._report(None)
        if self.latest != [value]:
            self.latest = [value]
            self.values.tell(value)
        return None

    def _report(self, trouble: Refused | None) -> None:
        before, self.trouble = self.trouble, trouble
        if (before is None) != (trouble is None):
            self.troubles.tell(trouble)


class Feeds:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._topics: dict[str, dict[Hashable, Feed[Any]]] = {}
        database.on_change(self.wake)

    def wake(self, topic: str | None) -> None:
        groups = self._topics.values() if topic is None else [self._topics.get(topic, {})]
        for group in groups:
            for feed in group.values():
                feed.wake()

    async def sweep(self, seconds: float, wanted: Callable[[str], bool]) -> None:
        """Reads the wanted topics again, spread over `seconds` so that nobody's line queues behind them all."""
        chosen = list(filter(wanted, self._topics))
        for topic in chosen:
            self.wake(topic)
            await asyncio.sleep(seconds / len(chosen))
        if not chosen:
            await asyncio.sleep(seconds)

    async def caught_up(self, topic: str) -> None:
        for feed in list(self._topics.get(topic, {}).values()):
            await feed.caught_up()

    async def follow(
        self,
        topic: str,
        read: Callable[[Transaction], T],
        listener: Callable[[T], object],
        on_trouble: Trouble = lambda _: None,
        *,
        view: Hashable = None,
        gap: float = 0.0,
    ) -> Stop:
        """Tells `listener` the value now, and again whenever it changes, at most once in `gap` seconds.

        Followers of one topic and `view` share the first follower's `read`, so it must hold no reference to them.
        """
        # The read itself cannot wait for a share, since other followers would wait with it.
        await self._database.turn()
        group, rank = self._topics.setdefault(topic, {}), Rank.AT_ONCE if topics.is_game(topic) else Rank.NEWS
        feed: Feed[T] = group.setdefault(view, Feed(self._database, read, gap, rank))
        feed.followers += 1
        stops: list[Stop] = []

        def leave() -> None:
            feed.followers -= 1
            if not feed.followers:
                feed.stop()
                del group[view]
                if not group:
                    del self._topics[topic]

        def stop() -> None:
            while stops:
                stops.pop()()

        stops.append(leave)
        try:
            # A throttled feed is fresh enough as it is, and waking it would mean waiting out its gap.
            if not (gap and feed.latest):
                feed.wake()
                await feed.caught_up()
                if feed.trouble:
                    raise feed.trouble
            listener(feed.latest[0])
        except BaseException:
            stop()
            raise
        stops += [feed.values.add(listener), feed.troubles.add(on_trouble)]
        return stop
