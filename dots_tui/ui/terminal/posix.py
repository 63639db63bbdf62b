"""The local terminal's driver. Textual's own ends the app on a byte that is not UTF-8."""

import io
import os
import select
import sys
import time
from contextlib import suppress
from typing import Any, cast

from textual.drivers.linux_driver import LinuxDriver
from textual.messages import ExitApp
from typing_extensions import override

from dots_tui.ui.terminal.output import Adapting
from dots_tui.ui.terminal.reader import InputReader

# Of the kitty keyboard protocol: no bare modifiers, and each key's place on a US keyboard.
_KEYBOARD_FLAGS = "\x1b[=5;1u"


class _Output(io.FileIO):
    """It never raises. Textual's writer thread would die, and the app wait on its full queue for ever."""

    @override
    def write(self, data: Any) -> int:
        left = memoryview(data)
        with suppress(OSError):  # The terminal has gone, which ends the input too.
            while left:
                select.select([], [self], [])  # Another program may have left it non-blocking.
                left = left[super().write(left) or 0 :]
        return len(data)


class LocalDriver(LinuxDriver):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if stdout := sys.__stdout__:  # Textual paints on stderr, which may be a log.
            output = _Output(stdout.fileno(), "w", closefd=False)
            self._file = io.TextIOWrapper(output, stdout.encoding, errors="replace")

    @override
    def start_application_mode(self) -> None:
        super().start_application_mode()  # type: ignore[no-untyped-call]
        self.write(_KEYBOARD_FLAGS)

    @override
    def write(self, data: str) -> None:
        super().write(cast(Adapting, self._app).adapt(data))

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
