"""This process's own input and output, as a console."""

import asyncio
import os
import select
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager
from pathlib import Path

from dots_tui.errors import Refused, quoted

CHUNK = 65_536


def _read_when_ready(descriptor: int) -> bytes:
    while True:
        try:
            return os.read(descriptor, CHUNK)
        except BlockingIOError:  # Some programs hand their children a non-blocking pipe.
            select.select([descriptor], [], [])


class StandardConsole:
    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        self._reader_gone = False

    async def read(self) -> bytes:
        if self._reader_gone:
            return b""
        chunk: Future[bytes] = Future()
        chunk.set_running_or_notify_cancel()

        def wait_for_input() -> None:
            try:
                chunk.set_result(_read_when_ready(self._descriptor))
            except OSError:  # A terminal that hung up, or no input at all.
                chunk.set_result(b"")

        # Not a pool's thread: Python would wait at exit for one that is still reading.
        threading.Thread(target=wait_for_input, daemon=True).start()
        return await asyncio.wrap_future(chunk)

    def write(self, text: str) -> None:
        try:
            print(text, end="", flush=True)
        except BrokenPipeError:
            self._reader_gone = True
            discard_output()

    def write_error(self, text: str) -> None:
        print(text, end="", file=sys.stderr, flush=True)


def discard_output() -> None:
    """For when the reader has gone, as with `| head`: Python would complain again when it flushes at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@contextmanager
def standard_console(file: str = "-") -> Iterator[StandardConsole]:
    """Reads the named file, or standard input for `-`."""
    with ExitStack() as files:
        try:
            descriptor = 0 if file == "-" else files.enter_context(Path(file).open("rb")).fileno()
        except OSError as error:
            raise Refused("bad-file", f"Cannot read {quoted(file, 200)}: {error.strerror}.") from None
        yield StandardConsole(descriptor)
