"""The pages that are open, as the browser's history has them, and its Back and Forward."""

import asyncio
from collections import deque
from collections.abc import Callable

from aiohttp import web
from textual import events

from dots_server.web.screen_paths import destination_of, path_of
from dots_tui.errors import Refused
from dots_tui.ui.app import DotsApp
from dots_tui.ui.input_queue import OPENING
from dots_tui.ui.screens.page import Page

MOST_MOVES = 20
"""That may wait, and pages that Forward may pile up."""
PAUSE_SECONDS = 0.02


class Trail:
    def __init__(self, path: str, tell: Callable[[list[str]], None]) -> None:
        """`path` is where the app opens. `tell` gets a path for each entry of the history, from Home up."""
        self._asked_for, self._tell = path, tell
        self._moves: deque[str | None] = deque(maxlen=MOST_MOVES)
        self._told: list[str] = []
        self._stale = asyncio.Event()

    def check(self) -> None:
        self._stale.set()

    def repeat(self) -> None:
        """The browser may be somewhere else, although the app has not moved."""
        self._told = []
        self.check()

    def move(self, path: str | None) -> None:
        """Forward to a path, or else back."""
        self._moves.append(path)
        self.check()

    async def follow(self, app: DotsApp) -> None:
        """It tells nothing while a page is opening: a reload just then must still find that page."""
        await app.signed_in.wait()
        while await self._stale.wait():
            self._stale.clear()
            while self._moves or any(one.group == OPENING and not one.is_finished for one in app.workers):
                if self._moves:
                    await self._move(app, self._moves.popleft())
                await asyncio.sleep(PAUSE_SECONDS)
            if app.screen_stack and (paths := self._paths(app)) != self._told:
                self._told = paths
                self._tell(paths)

    async def _move(self, app: DotsApp, path: str | None) -> None:
        self._told = []
        if path is None:
            app.inputs.add(events.Key("escape", None))
            while not app.inputs.idle:
                await asyncio.sleep(PAUSE_SECONDS)
        elif path not in self._paths(app)[-1:] and len(app.screen_stack) < MOST_MOVES:
            self._asked_for = path
            try:
                await app.go(destination_of(path))
            except Refused as refusal:
                app.notify(refusal.message, severity="error")
            except web.HTTPNotFound:
                app.notify("There is no such page.", severity="error")

    def _paths(self, app: DotsApp) -> list[str]:
        """A card needs an entry only on Home, where Back would leave the site. It may be on the way to a page."""
        paths = [path_of(page) for page in app.screen_stack if isinstance(page, Page)]
        if len(paths) == 1 and app.screen.is_modal:
            return [*paths, self._asked_for]
        self._asked_for = "/"
        return paths
