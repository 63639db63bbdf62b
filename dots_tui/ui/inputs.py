"""Keys and taps, taken strictly in order: each waits until the one before it has had its effect."""

import asyncio
import time
from collections import deque
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from textual import events
from textual.geometry import Offset

from dots_tui.ui.paint.canvas import Action
from dots_tui.ui.screens.page import Page

if TYPE_CHECKING:
    from dots_tui.ui.app import DotsApp

MOST_WAITING = 1000
QUICK_SECONDS = 0.1
PATIENCE_SECONDS = 5.0
"""How long an action may hold up the keys behind it."""
DOUBLE_SECONDS = 0.4
REACTION_SECONDS = 0.7

_WHEEL: dict[type, str] = {events.MouseScrollDown: "wheeldown", events.MouseScrollUp: "wheelup"}
_USED = (events.Key, events.Paste, events.MouseDown, *_WHEEL)


class _Stroke(NamedTuple):
    """A tap or an Enter, and what it was aimed at."""

    point: Offset | None
    time: float
    layer: int
    decided: bool

    def repeats(self, first: "_Stroke") -> bool:
        """Whether it is the second half of a double stroke, and would land on what the first half brought up."""
        if self.time - first.time >= DOUBLE_SECONDS:
            return False
        if self.point is None or first.point is None:
            return self.point is first.point and self.decided and not first.decided
        x, y = self.point - first.point
        return abs(x) <= 2 and abs(y) <= 1 and self.layer != first.layer


class Inputs:
    def __init__(self, app: "DotsApp") -> None:
        self._app = app
        self._waiting: deque[events.Event] = deque()
        self._arrived = asyncio.Event()
        self._last: _Stroke | None = None
        self._deaf_until = 0.0

    @property
    def idle(self) -> bool:
        return not self._arrived.is_set()

    @property
    def deaf(self) -> bool:
        return time.monotonic() < self._deaf_until

    def interrupt(self) -> None:
        """Something has come up unasked. Input is for what it hides, until the player has had time to see it."""
        self._waiting.clear()
        self._deaf_until = time.monotonic() + REACTION_SECONDS

    def add(self, event: events.Event) -> None:
        if isinstance(event, events.Key) and event.key in ("ctrl+c", "ctrl+q"):
            self._app.exit()
        elif isinstance(event, events.Key) and event.key == "ctrl+l":
            self._app.repaint()
        elif isinstance(event, _USED) and len(self._waiting) < MOST_WAITING and not self.deaf:
            self._waiting.append(event)
            self._arrived.set()

    async def run(self) -> None:
        while await self._arrived.wait():
            while self._waiting:
                if not (page := self._app.page).ready:
                    await page.opened.wait()
                    self._app.redraw()  # Keys find their actions on the canvas.
                    continue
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
            if event.key not in ("enter", "space"):
                self._last = None
            elif not self._is_meant(page, None, event.time):
                return None
            return partial(
                page.press, event.character if event.is_printable and event.character else event.key
            )
        if isinstance(event, events.Paste):
            field = page.card and page.card.field
            return partial(field.insert, event.text.strip("\r\n")) if field else None
        if isinstance(event, events.MouseDown):
            meant = event.button == 1 and self._is_meant(page, event.screen_offset, event.time)
            return partial(page.tap, event.screen_offset) if meant else None
        return partial(page.press, _WHEEL[type(event)])

    def _is_meant(self, page: Page, point: Offset | None, when: float) -> bool:
        stroke = _Stroke(point, when, id(page.card or page), page.decided)
        if self._last and stroke.repeats(self._last):
            self._last = self._last._replace(time=when)  # A key that is held down goes on repeating.
            return False
        self._last = stroke
        return True
