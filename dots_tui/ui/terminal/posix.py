"""The local terminal's driver. Textual's own ends the app on a byte that is not UTF-8."""

import os
import select
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from textual.drivers.linux_driver import LinuxDriver
from textual.messages import ExitApp
from typing_extensions import override

from dots_tui.ui.app import DotsApp
from dots_tui.ui.terminal.reader import InputReader

# Of the kitty keyboard protocol: no bare modifiers, and each key's place on a US keyboard.
_KEYBOARD_FLAGS = "\x1b[=5;1u"


def _send(text: str) -> None:
    stdout = sys.__stdout__
    assert stdout
    left = memoryview(text.encode(stdout.encoding, errors="replace"))
    with suppress(OSError):  # The terminal has gone, which ends the input too.
        while left:
            select.select([], [stdout], [])
            with suppress(BlockingIOError):  # Another program may have left it non-blocking.
                left = left[os.write(stdout.fileno(), left) :]


class LocalDriver(LinuxDriver):
    def __init__(self, app: DotsApp, **kwargs: Any) -> None:
        super().__init__(app, **kwargs)
        self._adapt = app.adapt
        self._writer = ThreadPoolExecutor(1)

    @override
    def start_application_mode(self) -> None:
        super().start_application_mode()  # type: ignore[no-untyped-call]
        self.write(_KEYBOARD_FLAGS)

    @override
    def write(self, data: str) -> None:
        """Textual's writer thread paints on stderr, which may be a log, and dies with the terminal, hanging the app."""
        self._writer.submit(_send, self._adapt(data))

    @override
    def close(self) -> None:
        """Returns once all has been written. After Ctrl+Z the driver is used again."""
        self._writer.submit(_send, "").result()
        super().close()

    @override
    def run_input_thread(self) -> None:
        reader, heard_at = InputReader(size_reports=True), 0.0
        while not self.exit_event.is_set():
            if select.select([self.fileno], [], [], 0.05)[0]:
                try:
                    data = os.read(self.fileno, 4096)
                except OSError:
                    data = b""
                if not data:  # The terminal has gone.
                    return self.send_message(ExitApp())
                events, heard_at = reader.events(data), time.monotonic()
            else:
                patience = reader.patience
                events = reader.silence() if patience and time.monotonic() - heard_at >= patience else []
            for event in events:
                self.process_message(event)
        return None
