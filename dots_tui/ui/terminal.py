"""The local terminal's driver. Textual's own ends the app on a byte that is not UTF-8."""

import os
import select

from textual.drivers.linux_driver import LinuxDriver
from textual.message import Message
from textual.messages import ExitApp

from dots_tui.ui.reader import InputReader


class TolerantDriver(LinuxDriver):
    def run_input_thread(self) -> None:
        reader = InputReader()
        while not self.exit_event.is_set():
            events: list[Message] = []
            if select.select([self.fileno], [], [], 0.1)[0]:
                try:
                    data = os.read(self.fileno, 4096)
                except OSError:
                    data = b""
                if not data:  # The terminal has gone.
                    return self.send_message(ExitApp())
                events = reader.events(data)
            for event in (*events, *reader.parser.tick()):
                self.process_message(event)
        return None
