"""A channel as text mode's input and output."""

import asyncio
import codecs
import re
from collections import deque
from typing import Any, cast

from asyncssh.editor import SSHLineEditor

from dots_server.session.channel import Channel, Ending

DUMB_TERMS = ("", "dumb", "unknown")
HISTORY_LINES = 50
KEYS_AT_ONCE = 16
"""One key can redraw a whole line, so a run of them is not worked through in one go."""
INTERRUPTED = Ending("quit", status=130)
_CURSOR_MOVE = re.compile(r"\x1b\[(\d+)([A-D])")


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

    def write(self, text: str) -> None:
        self._channel.write(text)

    def write_error(self, text: str) -> None:
        self._channel.say(text.removesuffix("\n"))


class _DumbEcho:
    """For a terminal that can only print and backspace."""

    def __init__(self, channel: Channel) -> None:
        self._channel = channel

    def write(self, text: str) -> None:
        self._channel.write(_CURSOR_MOVE.sub(lambda move: "\b" * int(move[1]) * (move[2] == "D"), text))


class Keyboard(Pipe):
    """With a terminal, the echo and the editing that a shell's terminal driver would do are up to us."""

    def __init__(self, channel: Channel, max_line_length: int) -> None:
        super().__init__(channel, paced=True)
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._lines = bytearray()
        self._ended = False
        # One more than the limit, so that a line that was cut short is refused rather than obeyed.
        self._editor = SSHLineEditor(
            cast(Any, _DumbEcho(channel) if channel.term in DUMB_TERMS else channel),
            cast(Any, self),
            True,
            HISTORY_LINES,
            max_line_length + 1,
            "xterm",  # For a name that it does not know, the editor prints the whole line again at each key.
            channel.size[0],
        )
        channel.resizes.add(self._resize)
        self._keys = ""

    async def read(self) -> bytes:
        while not (self._lines or self._ended):
            await self._channel.drain()
            await asyncio.sleep(self._channel.meter.rest)
            if not self._keys:
                data = await super().read()
                self._ended, self._keys = not data, self._decoder.decode(data)
            keys, self._keys = self._keys[:KEYS_AT_ONCE], self._keys[KEYS_AT_ONCE:]
            with self._channel.meter.running():
                self._editor.process_input(keys, None)
        lines, self._lines = bytes(self._lines), bytearray()
        return lines

    def write(self, text: str) -> None:
        self._editor.process_output(text)

    def write_error(self, text: str) -> None:
        self.write(text)

    def _resize(self, size: tuple[int, int]) -> None:
        self._editor.set_width(size[0])
        self._editor.process_input("", None)  # Or the editor would keep each redrawing until the next key.

    # What follows is called by the editor.

    def data_received(self, line: str, datatype: None) -> None:
        if not self._ended:
            self._lines += line.encode()

    def soft_eof_received(self) -> None:
        self._ended = True

    def break_received(self, milliseconds: int) -> None:
        self._channel.write("^C\r\n")
        self._channel.end(INTERRUPTED)
