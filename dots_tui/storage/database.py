"""The database as the event loop sees it: work goes to a thread, and changes come back as topics."""

import asyncio
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from dots_tui.errors import Refused, Unavailable
from dots_tui.play.listeners import Listeners, background
from dots_tui.storage import faults, notifications
from dots_tui.storage.location import Location

if TYPE_CHECKING:
    from dots_tui.storage.connector import Connector
    from dots_tui.storage.transaction import SqlTransaction

T = TypeVar("T")

LOCK_PATIENCE_SECONDS = 3.0
POLL_SECONDS = 0.25
POSTGRES_CONNECTIONS = 4


class Database:
    """A `Store`. It opens on first use, in its own thread, so that the app can paint before SQLModel loads."""

    def __init__(self, where: str | Path, clock: Callable[[], float] = time.time) -> None:
        self.location = Location.parse(where)
        self.clock = clock
        self._connections = 1 if self.location.path else POSTGRES_CONNECTIONS
        self._threads = ThreadPoolExecutor(self._connections, "database")
        self._opening = threading.Lock()
        self._connector: Connector | None = None
        self._changes: Listeners[str | None] = Listeners()
        self._watcher: asyncio.Task[None] | None = None

    def on_change(self, wake: Callable[[str | None], None]) -> None:
        self._changes.add(wake)

    async def open(self) -> None:
        """Finds out now, rather than on first use, whether the database can be used."""
        await self.read(lambda _: None)

    async def read(self, work: "Callable[[SqlTransaction], T]") -> T:
        return await self._submit(work, write=False)

    async def write(self, work: "Callable[[SqlTransaction], T]") -> T:
        return await self._submit(work, write=True)

    async def close(self) -> None:
        if self._watcher:
            self._watcher.cancel()
            await asyncio.wait([self._watcher])
        await asyncio.to_thread(self._threads.shutdown)
        if self._connector:
            self._connector.engine.dispose()

    async def _submit(self, work: "Callable[[SqlTransaction], T]", write: bool) -> T:
        # Time in the queue counts, so that a locked database fails a whole queue at once rather than one by one.
        give_up_at = time.monotonic() + LOCK_PATIENCE_SECONDS

        def run() -> tuple[T, set[str]]:
            return self._opened().run(work, write, give_up_at - time.monotonic())

        def announce(job: "asyncio.Future[tuple[T, set[str]]]") -> None:
            if not job.cancelled() and job.exception() is None:
                for topic in job.result()[1]:
                    self._changes.tell(topic)

        try:
            job = asyncio.get_running_loop().run_in_executor(self._threads, run)
        except RuntimeError:
            raise Unavailable("storage-unavailable", "The database is closed.") from None
        job.add_done_callback(announce)
        # A commit must be announced even if whoever asked for it has gone.
        result, _ = await asyncio.shield(job)
        self._watcher = self._watcher or background(self._watch(self._opened()))
        return result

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
                latest = await asyncio.get_running_loop().run_in_executor(
                    self._threads, connector.outside_writes
                )
                if latest != seen:
                    seen = latest
                    self._changes.tell(None)
