"""This process's own input and output, as a console."""

import asyncio
import os
import select
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TextIO

from dots_tui.errors import Refused, quoted

CHUNK = 65_536
UNREAD_SECONDS = 3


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

    async def drain(self) -> None:
        if self._reader_gone:
            raise BrokenPipeError

    def write(self, text: str) -> None:
        try:
            print(text, end="", flush=True)
        except BrokenPipeError:
            self._reader_gone = True
            discard_output(sys.stdout)

    def write_error(self, text: str) -> None:
        write_or_drop(text, sys.stderr)


def write_or_drop(text: str, stream: TextIO) -> None:
    """For a message that nobody may be left to read."""
    try:
        print(text, end="", file=stream, flush=True)
    except OSError:
        discard_output(stream)


def discard_output(stream: TextIO) -> None:
    """For when the reader has gone, as with `| head`: Python would complain again when it flushes at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def end_when_unread() -> None:
    """A command that is thinking, or waiting for input, would not notice that its terminal or pipe has closed."""

    def watch() -> None:
        output = select.poll()
        output.register(sys.stdout, 0)
        if any(event & (select.POLLHUP | select.POLLERR) for _, event in output.poll()):
            time.sleep(UNREAD_SECONDS)  # Most commands end by themselves.
            os._exit(0)  # Every line is stored already, and the engine's workers end with their pipes.

    if sys.stdout and hasattr(select, "poll"):
        threading.Thread(target=watch, daemon=True).start()


@contextmanager
def standard_console(file: str = "-") -> Iterator[StandardConsole]:
    """Reads the named file, or standard input for `-`."""
    with ExitStack() as files:
        try:
            descriptor = 0 if file == "-" else files.enter_context(Path(file).open("rb")).fileno()
        except OSError as error:
            raise Refused("bad-file", f"Cannot read {quoted(file, 200)}: {error.strerror}.") from None
        yield StandardConsole(descriptor)
