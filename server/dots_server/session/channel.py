"""One SSH session channel as a terminal: paced input, bounded output, and a window size within limits."""

import asyncio
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import asyncssh

from dots_server.session.pacing import TokenBucket
from dots_server.settings import Settings
from dots_server.ssh.requests import BoundedChannel
from dots_server.ssh.wire import Wire
from dots_tui.play.listeners import Listeners

HIGH_WATER = 64 * 1024
PACED_READ = 256
BULK_READ = 16 * 1024
DEFAULT_SIZE = (80, 24)


@dataclass(frozen=True)
class Ending:
    """Why a session ends."""

    reason: str
    """One word, for the log and the metrics."""
    line: str = ""
    """What the player is told."""
    status: int = 1


class Channel(asyncssh.SSHServerSession[bytes]):
    def __init__(
        self, settings: Settings, wire: Wire, channel: BoundedChannel, on_start: Callable[["Channel"], None]
    ) -> None:
        self._settings, self._wire, self._channel, self._on_start = settings, wire, channel, on_start
        self.meter = wire.meter
        self.only_waits: Callable[[], bool] = lambda: False
        """Whether the player is watching, or waiting for a game, and so can spare their place."""
        self._input = bytearray()
        self._input_ended = self._window_full = False
        self._readable, self._writable = asyncio.Event(), asyncio.Event()
        self._writable.set()
        self._pace = TokenBucket(settings.input_bytes_per_second, burst=4 * PACED_READ)
        self.closed = False
        self.ending: asyncio.Future[Ending] = asyncio.get_running_loop().create_future()
        self.resizes: Listeners[tuple[int, int]] = Listeners()
        self.last_input = time.monotonic()
        self.command = ""
        self.term: str | None = None
        """The terminal's type, or None if the client asked for no terminal."""
        self.size = DEFAULT_SIZE

    @property
    def environment(self) -> Mapping[str, str]:
        sent = self._channel.get_environment_bytes()
        return {name.decode(errors="replace"): value.decode(errors="replace") for name, value in sent.items()}

    @property
    def behind(self) -> bool:
        """Whether the client has yet to read a good deal of what was written."""
        return not self._writable.is_set()

    @property
    def unsent(self) -> int:
        return self._channel.get_write_buffer_size()

    async def readable(self) -> None:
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
        del self._input[:size]
        self._channel.consumed(len(data))
        self.last_input = time.monotonic()
        return data

    def write(self, text: str, error: bool = False) -> None:
        if not self._channel.is_closing():
            datatype = asyncssh.EXTENDED_DATA_STDERR if error else None
            self._channel.write(text.encode(errors="replace"), datatype)
            if self.behind:
                self._wire.on_flow()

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

    def exit(self, status: int) -> None:
        self._channel.exit(status)

    def check_flow(self) -> None:
        if (self._window_full or self._wire.blocked) and not self.closed:
            self._writable.clear()
        else:
            self._writable.set()

    # What follows is called by asyncssh.

    def connection_made(self, chan: asyncssh.SSHServerChannel[bytes]) -> None:
        chan.set_write_buffer_limits(HIGH_WATER)

    def pty_requested(
        self, term_type: str, term_size: tuple[int, int, int, int], term_modes: Mapping[int, int]
    ) -> bool:
        self.term = term_type.lower()
        self.terminal_size_changed(*term_size)
        return True

    def terminal_size_changed(self, width: int, height: int, pixwidth: int, pixheight: int) -> None:
        # Serial consoles and some scripts report no size at all.
        self.size = (
            min(width or DEFAULT_SIZE[0], self._settings.max_columns),
            min(height or DEFAULT_SIZE[1], self._settings.max_rows),
        )
        self.resizes.tell(self.size)

    def shell_requested(self) -> bool:
        return True

    def exec_requested(self, command: str) -> bool:
        self.command = command
        return True

    def session_started(self) -> None:
        self._on_start(self)

    def data_received(self, data: bytes, datatype: asyncssh.DataType) -> None:
        self._input += data
        self._readable.set()

    def eof_received(self) -> bool:
        self._input_ended = True
        self._readable.set()
        return True  # Replies are still to be written.

    def pause_writing(self) -> None:
        self._window_full = True
        self.check_flow()

    def resume_writing(self) -> None:
        self._window_full = False
        self.check_flow()

    def connection_lost(self, exc: Exception | None) -> None:
        self.closed = True
        self.end(Ending("dropped"))
        self._input.clear()
        self.eof_received()
        self.check_flow()
