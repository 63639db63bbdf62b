"""Keys and taps reach Textual strictly in order: each waits until the one before it has had its effect.

Textual hands each event to whichever screen is on top at that moment, so keys typed ahead would go astray.
"""

import asyncio
import time
import weakref
from collections import deque
from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple

from textual import events
from textual.app import App
from textual.dom import DOMNode
from textual.errors import NoWidget
from textual.geometry import Offset
from textual.widget import Widget
from textual.widgets import Input

HOLDS_INPUT, OPENING = "holds input", "opening"
"""Groups of workers that later keys wait for: the first for a while, the second to its end."""
MOST_WAITING = 1000
PATIENCE_SECONDS = 5.0
DOUBLE_SECONDS = 0.4
REPEAT_SECONDS = 0.1
"""A held key repeats faster than this, and a finger cannot."""
REPEAT_DELAY_SECONDS = 0.75
"""A held key begins to repeat within this time."""
REACTION_SECONDS = 0.7
_BUSY_TURNS = 50
_ENTER = ("enter", "space")


class _Stroke(NamedTuple):
    """A tap or an Enter, and what it was aimed at."""

    point: Offset | None
    time: float
    target: weakref.ref[Widget]
    decided: bool


class InputQueue:
    """It asks whether the top screen is `decided`, and whether what has the focus is `following` a chain."""

    def __init__(self, app: App[Any], deliver: Callable[[events.Event], Awaitable[None]]) -> None:
        self._app, self._deliver = app, deliver
        self._waiting: deque[events.Event] = deque()
        self._arrived = asyncio.Event()
        self._last: _Stroke | None = None
        self._button_down = False
        self._deaf_until = 0.0
        self._in_hand_since: float | None = None

    @property
    def waited(self) -> float:
        """The seconds since the key or tap that is now being dealt with arrived."""
        return time.monotonic() - since if (since := self._in_hand_since) else 0.0

    @property
    def idle(self) -> bool:
        return not self._arrived.is_set()

    @property
    def deaf(self) -> bool:
        return time.monotonic() < self._deaf_until

    def interrupt(self) -> None:
        """Something has come up unasked. Input is for what it hides, until the player has had time to see it."""
        self._waiting.clear()
        self._button_down = False
        self._deaf_until = time.monotonic() + REACTION_SECONDS

    def add(self, event: events.Event) -> None:
        if self._waiting and isinstance(self._waiting[-1], events.MouseMove):
            self._waiting.pop()
        if len(self._waiting) < MOST_WAITING and not self.deaf:
            self._waiting.append(event)
            self._in_hand_since = self._in_hand_since or event.time
            self._arrived.set()

    async def run(self) -> None:
        while await self._arrived.wait():
            await self._settled([])
            while self._waiting:
                self._in_hand_since = self._waiting[0].time
                if event := await self._meant(self._waiting.popleft()):
                    path = self._path_of(event)
                    await self._deliver(event)
                    await self._settled(path)
            self._arrived.clear()
            self._in_hand_since = None

    def _path_of(self, event: events.Event) -> list[DOMNode]:
        point = event.screen_offset if isinstance(event, events.MouseEvent) else None
        return self._target(point).ancestors_with_self

    def _target(self, point: Offset | None) -> Widget:
        """Of a tap at that point, or of a key."""
        screen = self._app.screen
        try:
            return (screen.focused or screen) if point is None else screen.get_widget_at(*point)[0]
        except NoWidget:
            return screen

    async def _settled(self, path: list[DOMNode]) -> None:
        began, turns = time.monotonic(), 0
        while True:
            waited = time.monotonic() - began
            groups = {worker.group for worker in self._app.workers if not worker.is_finished}
            if OPENING in groups or (HOLDS_INPUT in groups and waited < PATIENCE_SECONDS):
                turns = 0
            elif waited > 2 * PATIENCE_SECONDS or not self._has_messages(path):
                return
            elif (turns := turns + 1) < _BUSY_TURNS:
                await asyncio.sleep(0)
                continue
            await asyncio.sleep(min(0.02, 0.003 + waited / 4))

    def _has_messages(self, path: list[DOMNode]) -> bool:
        app = self._app
        # The event's own path comes first, because it is short and usually enough.
        return (
            not app.screen.is_mounted
            or any(map(_has_message, (app, *app.screen_stack, *path)))
            or any(map(_has_message, app.screen.walk_children()))
        )

    async def _meant(self, event: events.Event) -> events.Event | None:
        """The event as Textual should have it, unless it was a slip."""
        if isinstance(event, events.Key):
            return await self._meant_key(event)
        if isinstance(event, events.MouseDown | events.MouseUp) and event.button != 1:
            return None
        if isinstance(event, events.MouseDown):
            inside = self._app.size.contains_point(event.screen_offset)  # Else Textual would drop the focus.
            self._button_down = inside and self._is_single(event.screen_offset, event.time)
            return event if self._button_down else None
        if isinstance(event, events.MouseUp):
            was_down, self._button_down = self._button_down, False
            return event if was_down else None
        return event

    async def _meant_key(self, event: events.Key) -> events.Key | None:
        if event.key in _ENTER:
            return event if not await self._is_held(event) and self._is_single(None, event.time) else None
        self._last = None
        letter = event.key.removeprefix("shift+")
        if len(letter) == 1 and not isinstance(self._app.focused, Input):
            return event if event.key == letter.lower() else events.Key(letter.lower(), letter.lower())
        return event

    async def _is_held(self, event: events.Key) -> bool:
        """The cursor follows a chain, and a held Enter would take all of it."""
        last = self._last
        if not last or last.point is not None or not getattr(self._app.focused, "following", False):
            return False
        held = event.time - last.time < REPEAT_SECONDS
        if not held and event.time - last.time < REPEAT_DELAY_SECONDS:
            # The first repeat looks like a second press, until the next one comes on its heels.
            if not self._waiting:
                await asyncio.sleep(REPEAT_SECONDS)
            then = self._waiting[0] if self._waiting else None
            held = (
                isinstance(then, events.Key)
                and then.key == event.key
                and then.time - event.time < REPEAT_SECONDS
            )
        if held:
            self._last = last._replace(time=event.time)
        return held

    def _is_single(self, point: Offset | None, when: float) -> bool:
        decided = getattr(self._app.screen, "decided", False)
        stroke = _Stroke(point, when, weakref.ref(self._target(point)), decided)
        if self._last and self._repeats(self._last, stroke):
            if point is None:  # A key that is held down goes on repeating.
                self._last = self._last._replace(time=when)
            return False
        self._last = stroke
        return True

    def _repeats(self, first: _Stroke, second: _Stroke) -> bool:
        """Whether they are one double stroke, whose second half would land on what the first brought up."""
        if second.time - first.time >= DOUBLE_SECONDS:
            return False
        if first.point is None or second.point is None:
            return first.point is second.point and second.decided and not first.decided
        x, y = second.point - first.point
        return (
            abs(x) <= 2 and abs(y) <= 1 and first.target() not in (second.target(), self._target(first.point))
        )


def _has_message(node: DOMNode) -> bool:
    return node.message_queue_size > 0 and node.is_running
