"""Text mode's input and output, and its commands, which are lines of UTF-8."""

import codecs
import re
from collections.abc import AsyncIterator
from typing import Protocol

_LINE_END = re.compile(r"\r\n?|\n")


class Console(Protocol):
    async def read(self) -> bytes:
        """Whatever has arrived, or b"" at the end of input."""

    async def drain(self) -> None:
        """Waits until the reader has taken most of what was written."""

    def write(self, text: str) -> None: ...
    def write_error(self, text: str) -> None: ...


async def read_up_to(console: Console, limit: int) -> bytes:
    """All the input, or just more than `limit` bytes of it."""
    data = bytearray()
    while len(data) <= limit and (chunk := await console.read()):
        data += chunk
    return bytes(data)


async def _decoded(console: Console) -> AsyncIterator[str]:
    decoder = codecs.getincrementaldecoder("utf-8-sig")("replace")
    while chunk := await console.read():
        yield decoder.decode(chunk)
    yield decoder.decode(b"", final=True) + "\n"


async def read_lines(console: Console, max_line: int) -> AsyncIterator[str | None]:
    """Each line. One that is too long is None, as soon as that is known, and is not kept."""
    line, skipping = "", False
    async for text in _decoded(console):
        for index, piece in enumerate(_LINE_END.split(text)):
            if index:
                yield line
                line, skipping = "", False
            line += "" if skipping else piece
            if len(line) > max_line:
                line, skipping = "", True
                yield None
