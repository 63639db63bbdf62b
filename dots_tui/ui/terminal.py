"""The local terminal's driver. Textual's own ends the app on a byte that is not UTF-8."""

import codecs
import os
import select

from textual.drivers.linux_driver import LinuxDriver
from textual.message import Message
from textual.messages import ExitApp

from dots_tui.ui.internals import InputParser

_OLD_MOUSE = b"\x1b[M"
_OLD_MOUSE_LENGTH = len(_OLD_MOUSE) + 3


class InputDecoder:
    """Bytes to text, however they are split. An old-style mouse report is raw bytes, not text, so it is rewritten."""

    def __init__(self) -> None:
        self._decode = codecs.getincrementaldecoder("utf-8")(errors="replace").decode
        self._held = b""

    def feed(self, data: bytes) -> str:
        data, text = self._held + data, ""
        self._held = b""
        while (start := data.find(_OLD_MOUSE)) >= 0:
            text += self._decode(data[:start])
            report, data = data[start : start + _OLD_MOUSE_LENGTH], data[start + _OLD_MOUSE_LENGTH :]
            if len(report) < _OLD_MOUSE_LENGTH:
                self._held = report
            else:
                button, x, y = (max(0, byte - 32) for byte in report[len(_OLD_MOUSE) :])
                text += f"\x1b[<{button};{x};{y}M"
        return text + self._decode(data)


class TolerantDriver(LinuxDriver):
    def run_input_thread(self) -> None:
        parser, decoder = InputParser(), InputDecoder()
        while not self.exit_event.is_set():
            events: list[Message] = []
            if select.select([self.fileno], [], [], 0.1)[0]:
                try:
                    data = os.read(self.fileno, 4096)
                except OSError:
                    data = b""
                if not data:  # The terminal has gone.
                    return self.send_message(ExitApp())
                events = parser.events(decoder.feed(data))
            for event in (*events, *parser.tick()):
                self.process_message(event)
        return None
