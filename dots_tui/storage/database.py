"""The database as the event loop sees it: work goes to a thread, and changes come back as topics."""

import asyncio
import threading
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from dots_tui.askers import ASKER, PROCESS, asking_as
from dots_tui.errors import Refused, Unavailable
from dots_tui.listeners import Listeners, background
from dots_tui.storage import faults, notifications
from dots_tui.storage.fair_threads import FairThreads
from dots_tui.storage.location import Location
from dots_tui.storage.shares import RANK, Rank, Shares
from dots_tui.storage.transaction import Transaction

if TYPE_CHECKING:
    from dots_tui.storage.connector import Connector

T = TypeVar("T")

LOCK_PATIENCE_SECONDS = 3.0
DEADLINE_SECONDS = 8.0
POLL_SECONDS = 0.25
POSTGRES_CONNECTIONS = 4
TURN_SECONDS = 0.0005
"""What it costs to take in any command and send out its reply."""


class Database:
    """Runs work in a transaction, and raises `Unavailable` when it cannot. It opens on first use."""

    def __init__(self, where: str | Path, clock: Callable[[], float] = time.time) -> None:
        self.location = Location.parse(where)
        self.clock = clock
        self._connections = 1 if self.location.path else POSTGRES_CONNECTIONS
        self.shares = Shares()
        self._threads = FairThreads(self.shares, self._connections, "database")
        self._aside = FairThreads(self.shares, 1, "aside")
        self._served_at = {False: 0.0, True: 0.0}
        """When a read, and a write, last got through."""
        self._opening = threading.Lock()
        self._connector: Connector | None = None
        self._changes: Listeners[str | None] = Listeners()
        self._watcher: asyncio.Task[None] | None = None
        self.deadline_seconds = DEADLINE_SECONDS
        self.outdated: Listeners[Refused] = Listeners()
        """Hears that another version has migrated the database. This process can then only stop."""

    def on_change(self, wake: Callable[[str | None], None]) -> None:
        """`wake` gets each notified topic, or None when anything may have changed."""
        self._changes.add(wake)

    async def open(self) -> None:
        """Finds out now, rather than on first use, whether the database can be used."""
        await self.read(lambda _: None)

    async def read(self, work: Callable[[Transaction], T]) -> T:
        return await self._submit(work, write=False)

    async def write(self, work: Callable[[Transaction], T]) -> T:
        return await self._submit(work, write=True)

    async def turn(self, seconds: float = TURN_SECONDS) -> None:
        """Waits while the asker's address has had its share, and pays for work that cannot be timed."""
        pay = partial(self.shares.charge, seconds, ASKER.get(), RANK.get())
        if RANK.get() is Rank.REQUEST and self.shares.rest(ASKER.get().address):
            await self._in_thread(pay)
        else:
            pay()

    def drawing(self) -> bool:
        return self._threads.drawing

    def flooded_with_lines(self) -> bool:
        return self._threads.flooded_with_lines

    async def aside(self, work: Callable[[], T]) -> T:
        """For long work without a transaction. It takes the interpreter from others, so it comes out of the share."""
        return await asyncio.wrap_future(self._aside.submit(work))

    async def unless_outdated(self, work: Awaitable[T]) -> T:
        """Cancels `work`, and raises the reason, as soon as `outdated` is told."""
        task, reasons = asyncio.ensure_future(work), []

        def give_up(reason: Refused) -> None:
            reasons.append(reason)
            stop()
            task.cancel()

        stop = self.outdated.add(give_up)
        try:
            return await task
        finally:
            stop()
            if reasons:
                raise reasons[0]

    async def close(self) -> None:
        if self._watcher:
            self._watcher.cancel()
            await asyncio.wait([self._watcher], timeout=self.deadline_seconds)
        for threads in (self._threads, self._aside):
            await asyncio.to_thread(threads.shutdown)
        if self._connector:
            self._connector.engine.dispose()

    async def _submit(self, work: Callable[[Transaction], T], write: bool) -> T:
        connector = self._connector or await self._in_thread(self._opened)
        from dots_tui.storage.schema import check_unchanged

        asker, asked_at, seconds = ASKER.get(), self.shares.clock(), self.deadline_seconds
        fixed: list[float] = []

        def waited() -> float:
            """Waiting for a turn is no failure. But a database that serves nobody fails its whole queue at once."""
            return self.shares.clock() - (fixed[0] if fixed else max(asked_at, self._served_at[write]))

        def checked(tx: Transaction) -> T:
            check_unchanged(tx.connection)
            with asking_as(asker):
                return work(tx)

        def run() -> tuple[T, set[str]]:
            fixed.append(max(asked_at, self._served_at[write]))
            if waited() > seconds:
                raise faults.unreachable()
            outcome = connector.run(checked, write, LOCK_PATIENCE_SECONDS - waited(), seconds - waited())
            self._served_at[False] = self._served_at[write] = self.shares.clock()
            return outcome

        def announce(outcome: tuple[T, set[str]]) -> None:
            for topic in outcome[1]:
                self._changes.tell(topic)

        try:
            # The thread gives up by itself, unless it is the disk that hangs.
            result, _ = await self._in_thread(
                run, announce if write else None, lambda: seconds + 1 - waited()
            )
        except Unavailable as trouble:
            if trouble.code == faults.MIGRATED:
                self.outdated.tell(trouble)
            raise
        with asking_as(PROCESS):
            self._watcher = self._watcher or background(self._watch(connector))
        return result

    async def _in_thread(
        self,
        job: Callable[[], T],
        then: Callable[[T], object] | None = None,
        seconds_left: Callable[[], float | None] = lambda: None,
    ) -> T:
        """`then` runs on the loop before this returns. With it, the job is done even if whoever asked has gone."""
        loop, over = asyncio.get_running_loop(), asyncio.Event()

        def finish(running: Future[T]) -> None:  # As a closure it would make a cycle of every query.
            if then and not running.cancelled() and running.exception() is None:
                then(running.result())
            over.set()

        def hand_over(running: Future[T]) -> None:
            with suppress(RuntimeError):  # The loop has closed.
                loop.call_soon_threadsafe(finish, running)

        try:
            running = self._threads.submit(job)
        except RuntimeError:
            raise Unavailable("storage-unavailable", "The database is closed.") from None
        running.add_done_callback(hand_over)
        try:
            while not over.is_set():
                if (left := seconds_left()) is not None and left <= 0 and not running.done():
                    running.cancel()
                    raise faults.unreachable()
                with suppress(TimeoutError):
                    async with asyncio.timeout(left):
                        await over.wait()
        finally:
            if not then:
                running.cancel()
        return running.result()

    def _opened(self) -> "Connector":
        with self._opening:
            if self._connector is None:
                from dots_tui.storage.connector import Connector

                connector = Connector(self.location, self._connections, self.clock)
                try:
                    connector.prepare(LOCK_PATIENCE_SECONDS)
                except Refused as refusal:
                    connector.engine.dispose()
                    raise faults.on_opening(self.location, refusal) from None
                self._connector = connector
            return self._connector

    async def _watch(self, connector: "Connector") -> None:
        """Passes on other processes' changes."""
        if url := self.location.postgres_url:
            await notifications.listen(url, connector.origin, self._changes.tell, connector.engine.dispose)
        seen = connector.writes_at_opening
        while True:
            await asyncio.sleep(POLL_SECONDS)
            with suppress(Unavailable):
                latest = await self._in_thread(connector.outside_writes)
                if latest != seen:
                    seen = latest
                    self._changes.tell(None)
