"""A Textual driver whose terminal is at the other end of a channel."""

import asyncio
from collections.abc import Iterable

from textual import events
from textual.driver import Driver
from textual.geometry import Size
from textual.message import Message
from typing_extensions import override

from dots_server.session.channel import Channel
from dots_server.session.pacing import TokenBucket, has_spare_time
from dots_server.session.tenant import Tenant
from dots_server.telemetry import DROPPED_FRAMES, DROPPED_INPUT
from dots_tui.listeners import background
from dots_tui.ui.terminal.reader import InputReader

# The other screen, no cursor, no wrapping, bracketed paste, and mouse reports.
ENTER = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?2004h\x1b[?1000h\x1b[?1003h\x1b[?1006h"
LEAVE = "\x1b[?1006l\x1b[?1003l\x1b[?1000l\x1b[?2004l\x1b[0m\x1b[?7h\x1b[?1049l\x1b[?25h"
# A terminal that cannot put its title back is left with none, rather than with "Your turn".
SAVE_TITLE, RESTORE_TITLE = "\x1b[22;2t", "\x1b]2;\x07\x1b[23;2t"
EVENT_GAP = 0.003
RESIZE_GAP = 0.2
MOTION_GAP, BUSY_MOTION_GAP = 0.06, 0.5
MOTIONS_PER_SECOND = 40
"""For the whole process. Hover is a courtesy, and the first thing to go when many want it."""
LARGE_WINDOW_CELLS = 10_000


class ChannelDriver(Driver):
    _motions = TokenBucket(MOTIONS_PER_SECOND, burst=MOTIONS_PER_SECOND / 4)

    def __init__(self, app: Tenant, channel: Channel, events_per_second: int) -> None:
        super().__init__(app, size=channel.size)
        self._tenant, self._channel = app, channel
        self.painted = asyncio.Event()
        self._events = TokenBucket(events_per_second, burst=events_per_second * 5 / 3)
        self._resized, self._frames_dropped = asyncio.Event(), asyncio.Event()
        self._motion: events.MouseMove | None = None
        self._moved = asyncio.Event()
        self._pressed = False
        self._tasks: list[asyncio.Task[None]] = []
        self._active = self._titled = False

    @override
    def start_application_mode(self) -> None:
        self._active = True
        self._channel.write(ENTER)
        self._channel.resizes.add(lambda _: self._resized.set())
        self._resized.set()
        self._tenant.titles.add(self._set_title)
        jobs = (self._follow_size, self._read_input, self._follow_mouse, self._repaint)
        self._tasks = [background(job()) for job in jobs]

    @override
    def disable_input(self) -> None:
        self._channel.resizes.clear()
        self._tenant.titles.clear()
        while self._tasks:
            self._tasks.pop().cancel()

    @override
    def stop_application_mode(self) -> None:
        self.disable_input()
        if self._active:
            self._active = False
            self._channel.write(RESTORE_TITLE * self._titled + LEAVE)

    @override
    def write(self, data: str) -> None:
        if self._channel.behind:
            DROPPED_FRAMES.inc()
            self._frames_dropped.set()
        elif self._active:
            self._channel.write(self._tenant.adapt(data))

    @override
    def flush(self) -> None:
        self.painted.set()
        self._channel.painted(self._tenant)

    @override
    def send_message(self, message: Message) -> None:
        self._tenant.post_message(message)  # The base class expects to be on another thread.

    @override
    def open_url(self, url: str, new_tab: bool = True) -> None:
        """The base class would start a browser on the server."""

    def _set_title(self, title: str) -> None:
        self._channel.write(f"{SAVE_TITLE * (not self._titled)}\x1b]2;{self._tenant.adapt(title)}\x07")
        self._titled = True

    async def _read_input(self) -> None:
        reader = InputReader()
        while True:
            try:
                # Only time tells a lone Esc from the start of a sequence.
                async with asyncio.timeout(reader.patience):
                    await self._channel.readable()
            except TimeoutError:
                await self._deliver(reader.silence())
                continue
            if not (data := await self._channel.read()):
                break
            # Merely parsing a flood would take half the processor.
            heard = reader.events(data, self._events.left)
            DROPPED_INPUT.inc(reader.dropped)
            await self._deliver(heard)
        self._tenant.call_after_refresh(self._tenant.exit)

    async def _deliver(self, messages: Iterable[Message]) -> None:
        gap = 0.0
        for message in messages:
            if isinstance(message, events.MouseMove):
                self._motion = message
                self._moved.set()
                continue
            ends_tap = self._pressed and isinstance(message, events.MouseUp)
            if not (ends_tap or self._events.has(self._weight)):
                DROPPED_INPUT.inc()
                continue
            self._motion = None  # It has been overtaken.
            if isinstance(message, events.MouseDown | events.MouseUp) and message.button == 1:
                self._pressed = isinstance(message, events.MouseDown)
            self._events.borrow(self._weight)
            if gap:  # Each event costs a frame, and other players must not wait for a whole burst of them.
                await asyncio.sleep(gap)
            gap = EVENT_GAP * self._weight
            self.process_message(message)

    async def _follow_mouse(self) -> None:
        """Passes on only the latest movement, and that only when the process has time for it."""
        while await self._moved.wait():
            self._moved.clear()
            if self._motion is None:
                continue
            if self._motions.has(self._weight):
                self._motions.borrow(self._weight * (1 if has_spare_time() else 4))
                self.process_message(self._motion)
            else:
                self._moved.set()
            await asyncio.sleep(MOTION_GAP if has_spare_time() else BUSY_MOTION_GAP)

    @property
    def _weight(self) -> float:
        """A frame for a huge window counts as several."""
        columns, rows = self._channel.size
        return max(1, columns * rows / LARGE_WINDOW_CELLS)

    async def _follow_size(self) -> None:
        """Dragging a window's corner sends many sizes, and each costs a layout."""
        while await self._resized.wait():
            self._resized.clear()
            size = Size(*self._channel.size)
            self.send_message(events.Resize(size, size))
            await asyncio.sleep(RESIZE_GAP * self._weight)

    async def _repaint(self) -> None:
        while await self._frames_dropped.wait():
            await self._channel.drain()
            self._frames_dropped.clear()
            self._tenant.action_repaint()
