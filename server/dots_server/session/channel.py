"""A visitor's terminal, whatever the door: paced input, bounded output, and a window size within limits."""

import asyncio
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from textual.app import App

from dots_server.session.pacing import Meter, TokenBucket
from dots_server.settings import Settings
from dots_tui.destination import Destination
from dots_tui.listeners import Listeners

HIGH_WATER = 64 * 1024
PACED_READ = 256
BULK_READ = 16 * 1024
DEFAULT_SIZE = (80, 24)
DEAD_AFTER_KEEPALIVES = 2.5
"""At either door, a living client answers a probe within two, and a silent one is dropped after three or more."""


@dataclass(frozen=True)
class Ending:
    """Why a session ends."""

    reason: str
    """One word, for the log and the metrics."""
    line: str = ""
    """What the player is told."""
    status: int = 1


CRASHED = Ending("crash", "Sorry, something went wrong on the server. Your game is saved; connect again.")


class Channel(ABC):
    def __init__(self, settings: Settings, meter: Meter) -> None:
        self._settings, self.meter = settings, meter
        self.only_waits: Callable[[], bool] = lambda: False
        """Whether the player is watching, or waiting for a game, and so can spare their place."""
        self._input = bytearray()
        self._input_ended = False
        self._readable, self._writable = asyncio.Event(), asyncio.Event()
        self._writable.set()
        self._pace = TokenBucket(settings.input_bytes_per_second, burst=4 * PACED_READ)
        self.closed = False
        self.gone, self.here = asyncio.Event(), asyncio.Event()
        """One or the other is set. A browser's session is kept while it has gone."""
        self.here.set()
        self.address = ""
        """Where it last came back from."""
        self.dead_since: float | None = None
        """When the client was last heard from, if it had stopped answering before it was lost."""
        self.ending: asyncio.Future[Ending] = asyncio.get_running_loop().create_future()
        self.resizes: Listeners[tuple[int, int]] = Listeners()
        self.last_input = time.monotonic()
        self._received_at = self.last_input
        self._in_hand_since: float | None = None
        self.command = ""
        self.destination: Destination | None = None
        """Where the app opens, if no command says so."""
        self.term: str | None = None
        """The terminal's type, or None if the client asked for no terminal."""
        self.touch = False
        self.size = DEFAULT_SIZE

    @property
    def environment(self) -> Mapping[str, str]:
        return {}

    @abstractmethod
    def write(self, text: str, error: bool = False) -> None: ...

    @abstractmethod
    def exit(self, status: int) -> None: ...

    def painted(self, app: App[Any]) -> None:  # noqa: B027
        """Runs after each frame."""

    @property
    def behind(self) -> bool:
        """Whether the client has yet to read a good deal of what was written."""
        return not self._writable.is_set()

    @property
    def input_waited(self) -> float:
        """The seconds that the input now being dealt with has been here, at least."""
        since = self._in_hand_since or (self._input and self._received_at)
        return time.monotonic() - since if since else 0.0

    async def readable(self) -> None:
        self._in_hand_since = None
        while not (self._input or self._input_ended):
            self._readable.clear()
            await self._readable.wait()

    async def read(self, paced: bool = True) -> bytes:
        """The next input, or nothing at its end."""
        await self.readable()
        size = PACED_READ if paced else BULK_READ
        # Even with no rest due, others get their turn between two reads.
        await asyncio.sleep(self._pace.borrow(min(size, len(self._input))) if paced else 0)
        data = bytes(self._input[:size])
        self._in_hand_since = self._received_at if data else None
        del self._input[:size]
        self._consumed()
        self.last_input = time.monotonic()
        return data

    def say(self, line: str) -> None:
        """A line from the server itself. Without a terminal it goes to standard error, clear of any JSON."""
        if self.term is None:
            self.write(f"{line}\n", error=True)
        else:
            self.write(f"{line}\n".replace("\n", "\r\n"))

    async def drain(self) -> None:
        await self._writable.wait()

    def end(self, ending: Ending) -> None:
        """Asks the session to wind up. The first reason stands."""
        if not self.ending.done():
            self.ending.set_result(ending)

    # What follows is for a door's own kind of channel.

    def _consumed(self) -> None:  # noqa: B027
        """Runs when input has been read."""

    def _receive(self, data: bytes) -> None:
        self._input += data
        self._received_at = time.monotonic()
        self._readable.set()

    def _end_input(self) -> None:
        self._input_ended = True
        self._readable.set()

    def _resize(self, width: int, height: int) -> None:
        # Serial consoles and some scripts report no size at all.
        self.size = (
            min(width or DEFAULT_SIZE[0], self._settings.max_columns),
            min(height or DEFAULT_SIZE[1], self._settings.max_rows),
        )
        self.resizes.tell(self.size)

    def _set_behind(self, behind: bool) -> None:
        if behind and not self.closed:
            self._writable.clear()
        else:
            self._writable.set()

    def _judge_silence(self, heard_at: float) -> None:
        dead = time.monotonic() - heard_at > DEAD_AFTER_KEEPALIVES * self._settings.keepalive_seconds
        self.dead_since = heard_at if dead else None

    def _lose(self) -> None:
        self.closed = True
        self.end(Ending("dropped"))
        self._input.clear()
        self._end_input()
        self._set_behind(False)
