"""Runs Textual apps on channels, so that no app's start, end or crash touches another."""

import asyncio
import time
from collections.abc import Callable
from contextlib import AsyncExitStack, suppress
from weakref import WeakValueDictionary

from dots_server.session.channel import Channel
from dots_server.session.driver import ChannelDriver
from dots_server.session.tenant import Tenant, share_process
from dots_server.settings import Settings
from dots_tui.askers import ASKER
from dots_tui.listeners import background

START_SECONDS = 1.0
EXIT_SECONDS = 1.5
MOMENT_SECONDS = 0.02
MOST_MOMENTS = 6


class AppRunner:
    def __init__(self, settings: Settings) -> None:
        share_process()
        self._settings = settings
        self._door = asyncio.Lock()
        self._queues: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        """By address. Only the first of each waits at the door, so addresses take turns."""
        self.running: set[asyncio.Task[object]] = set()
        self.task_factory: object = None

    async def run(self, channel: Channel, make_app: Callable[[], Tenant]) -> object:
        """The app's result. Its crash is raised; cancelling this ends it. Either way the terminal is restored."""
        async with AsyncExitStack() as cleanup:
            # Starting an app is many times the work of a key, so a crowd enters one at a time.
            async with self._queues.setdefault(ASKER.get().address, asyncio.Lock()), self._door:
                app = make_app()
                app.task_factory = self.task_factory
                driver = ChannelDriver(app, channel, self._settings.input_events_per_second)
                app.driver_class = lambda *_, **__: driver  # type: ignore[assignment]
                running = background(app.run_async())
                self.running.add(running)
                running.add_done_callback(self.running.discard)
                running.add_done_callback(lambda _: driver.painted.set())
                cleanup.push_async_callback(_stop, app, driver, running)
                with suppress(TimeoutError):
                    await asyncio.wait_for(driver.painted.wait(), START_SECONDS)
                await _quiet_moment()
            result = await asyncio.shield(running)
        if app.failure:
            raise app.failure
        return result


async def _quiet_moment() -> None:
    """An app goes on building its screen after its first frame, and keys pile up meanwhile."""
    for _ in range(MOST_MOMENTS):
        busy = time.thread_time()
        await asyncio.sleep(MOMENT_SECONDS)
        if time.thread_time() - busy < MOMENT_SECONDS / 2:
            return


async def _stop(app: Tenant, driver: ChannelDriver, running: "asyncio.Task[object]") -> None:
    driver.stop_application_mode()
    try:
        if not running.done():
            app.exit()
            await asyncio.wait([running], timeout=EXIT_SECONDS)
    finally:
        running.cancel()
        running.add_done_callback(lambda _: setattr(app, "released", True))
