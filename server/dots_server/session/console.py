"""A channel as text mode's input and output."""

import asyncio
import codecs
import re
import sys
import time
from collections import deque

from typing_extensions import override

from dots_server.session.channel import Channel, Ending
from dots_server.session.line_editor import Echo, Line

DUMB_TERMS = ("", "dumb", "unknown")
INTERRUPTED = Ending("quit", status=130)
_SEQUENCE_START = r"\x1b(?:\[[0-?]{0,16}|O)"
_KEY = re.compile(rf"(?!(?:\x1b|{_SEQUENCE_START})\Z)(?:{_SEQUENCE_START}[@-~]|\r\n|.)", re.DOTALL)
"""It does not match a sequence whose end has yet to arrive."""


class Pipe:
    """Without a terminal, bytes pass as they are."""

    def __init__(self, channel: Channel, paced: bool) -> None:
        self._channel, self._paced = channel, paced
        self._waiting: deque[bytes] = deque()

    async def read(self) -> bytes:
        """A client that does not read one command's reply gets no other, so nothing is ever dropped."""
        await self._channel.drain()
        if self._waiting:
            await asyncio.sleep(0)  # Many commands never wait for anything, and others must get their turn.
        else:
            data = await self._channel.read(self._paced)
            self._waiting.extend(data.splitlines(keepends=True) if self._paced and data else [data])
        return self._waiting.popleft()

    async def drain(self) -> None:
        await self._channel.drain()
        self._channel.last_input = time.monotonic()  # Whoever goes on reading is not idle.

    def write(self, text: str) -> None:
        self._channel.write(text)

    def write_error(self, text: str) -> None:
        self._channel.say(text.removesuffix("\n"))


class Keyboard(Pipe):
    """With a terminal, the echo and the editing that a shell's terminal driver would do are up to us."""

    def __init__(self, channel: Channel, max_line_length: int) -> None:
        super().__init__(channel, paced=True)
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        # One more than the limit, so that a line that was cut short is refused rather than obeyed.
        self._line, self._echo = Line(max_line_length + 1), Echo()
        self._keys = ""
        self._ended = False

    @override
    async def read(self) -> bytes:
        while not self._ended:
            await self._channel.drain()
            await asyncio.sleep(self._channel.meter.rest)
            if not _KEY.match(self._keys):
                data = await self._channel.read()
                self._ended, self._keys = not data, self._keys + self._decoder.decode(data)
            with self._channel.meter.running():
                if entered := self._obey_keys():
                    return entered.encode()
        return b""

    @override
    def write(self, text: str) -> None:
        """A line that is half typed moves below it."""
        erased = self._echo.show("", 0, self._width)
        self._channel.write(erased + text.replace("\n", "\r\n") + self._redrawn())

    @override
    def write_error(self, text: str) -> None:
        self.write(text)

    @property
    def _width(self) -> int:
        """A dumb terminal cannot go up a row, so its line counts as one."""
        return sys.maxsize if self._channel.term in DUMB_TERMS else self._channel.size[0]

    def _redrawn(self) -> str:
        return self._echo.show(self._line.text, len(self._line.before), self._width)

    def _obey_keys(self) -> str:
        """Up to the first that begins a new row. One key can change a whole line, so they share one echo."""
        while not self._ended and (match := _KEY.match(self._keys)):
            key, self._keys = match[0], self._keys[match.end() :]
            if key in ("\r", "\n", "\r\n", "\x1bOM"):
                self._channel.write(self._redrawn() + self._echo.leave(self._width))
                return f"{self._line.take()}\n"
            if key == "\x12":
                self._channel.write(self._echo.leave(self._width))
                break
            if key == "\x03":
                self._channel.write(f"{self._redrawn()}^C{self._echo.leave(self._width)}")
                self._channel.end(INTERRUPTED)
                self._line.take()
                self._keys = ""
            self._ended = key == "\x04" and not self._line.text
            self._line.press(key)
        self._channel.write(self._redrawn())
        return ""
