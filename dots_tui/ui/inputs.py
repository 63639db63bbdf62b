"""Keys and taps, taken strictly in order: each waits until the one before it has had its effect."""

import asyncio
from collections import deque
from functools import partial
from typing import TYPE_CHECKING

from textual import events

from dots_tui.ui.paint.canvas import Action
from dots_tui.ui.screens.page import Page

if TYPE_CHECKING:
    from dots_tui.ui.app import DotsApp

MOST_WAITING = 1000
QUICK_SECONDS = 0.1
PATIENCE_SECONDS = 5.0
"""How long an action may hold up the keys behind it."""
DOUBLE_TAP_SECONDS = 0.4

_WHEEL: dict[type, str] = {events.MouseScrollDown: "wheeldown", events.MouseScrollUp: "wheelup"}
_USED = (events.Key, events.Paste, events.MouseDown, *_WHEEL)


class Inputs:
    def __init__(self, app: "DotsApp") -> None:
        self._app = app
        self._waiting: deque[events.Event] = deque()
        self._arrived = asyncio.Event()
        self._last_tap: tuple[object, int, float] = (None, 0, 0.0)

    @property
    def idle(self) -> bool:
        return not self._arrived.is_set()

    def add(self, event: events.Event) -> None:
        if isinstance(event, events.Key) and event.key in ("ctrl+c", "ctrl+q"):
            self._app.exit()
        elif isinstance(event, events.Key) and event.key == "ctrl+l":
            self._app.repaint()
        elif isinstance(event, _USED) and len(self._waiting) < MOST_WAITING:
            self._waiting.append(event)
            self._arrived.set()

    async def run(self) -> None:
        while await self._arrived.wait():
            while self._waiting:
                while not (page := self._app.page).ready:
                    await page.opened.wait()
                    self._app.redraw()  # Keys find their actions on the canvas.
                action = self._action(page, self._waiting.popleft())
                if action and (job := page.act(action)):
                    await self._wait_for(job)
                elif self._waiting:
                    await asyncio.sleep(0)  # A burst of keys must not hold up other players.
            self._arrived.clear()

    async def _wait_for(self, job: "asyncio.Task[None]") -> None:
        """A quick job is painted once, when it is done."""
        await asyncio.wait([job], timeout=QUICK_SECONDS)
        if not job.done():
            self._app.redraw()
            await asyncio.wait([job], timeout=PATIENCE_SECONDS)

    def _action(self, page: Page, event: events.Event) -> Action | None:
        if isinstance(event, events.Key):
            return partial(
                page.press, event.character if event.is_printable and event.character else event.key
            )
        if isinstance(event, events.Paste):
            field = page.card and page.card.field
            return partial(field.insert, event.text.strip("\r\n")) if field else None
        if isinstance(event, events.MouseDown):
            return partial(page.tap, event.screen_offset) if self._is_meant(page, event) else None
        return partial(page.press, _WHEEL[type(event)])

    def _is_meant(self, page: Page, tap: events.MouseDown) -> bool:
        """The second half of a double tap must not land on whatever the first half opened."""
        (point, layer, time), now = self._last_tap, id(page.card or page)
        self._last_tap = (tap.screen_offset, now, tap.time)
        return tap.button == 1 and not (
            point == tap.screen_offset and layer != now and tap.time - time < DOUBLE_TAP_SECONDS
        )
