"""Runs Textual apps on channels, so that no app's start, end or crash touches another."""

import asyncio
from collections.abc import Callable
from contextlib import AsyncExitStack, suppress
from functools import partial

from dots_server.settings import Settings
from dots_server.ssh.channel import Channel
from dots_server.ssh.driver import ChannelDriver
from dots_server.ssh.textual_internals import Tenant, share_process
from dots_tui.play.listeners import background

START_SECONDS = 1.0
EXIT_SECONDS = 1.5


class AppRunner:
    def __init__(self, settings: Settings) -> None:
        share_process()
        self._settings = settings
        self._door = asyncio.Lock()
        self.running: set[asyncio.Task[object]] = set()

    async def run(self, channel: Channel, make_app: Callable[[], Tenant]) -> object:
        """The app's result. Its crash is raised; cancelling this ends it. Either way the terminal is restored."""
        async with AsyncExitStack() as cleanup:
            # Starting an app is many times the work of a key, so a crowd enters one at a time.
            async with self._door:
                app, painted = make_app(), asyncio.Event()
                app.move_in(
                    partial(
                        ChannelDriver,
                        channel=channel,
                        events_per_second=self._settings.input_events_per_second,
                        painted=painted,
                    ),
                )
                running = background(app.run_async())
                self.running.add(running)
                running.add_done_callback(self.running.discard)
                running.add_done_callback(lambda _: painted.set())
                cleanup.push_async_callback(_stop, app, running)
                with suppress(TimeoutError):
                    await asyncio.wait_for(painted.wait(), START_SECONDS)
            result = await asyncio.shield(running)
        if app.failure:
            raise app.failure
        return result


async def _stop(app: Tenant, running: "asyncio.Task[object]") -> None:
    app.restore_terminal()
    if not running.done():
        app.exit()
        await asyncio.wait([running], timeout=EXIT_SECONDS)
        running.cancel()
