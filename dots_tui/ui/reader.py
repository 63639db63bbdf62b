"""A terminal's bytes as events, locally and over SSH."""

import codecs
import time

from textual import events
from textual.message import Message

from dots_tui.ui.internals import InputParser

MAX_PASTE = 1024
PASTE_SILENCE_SECONDS = 2.0
"""A paste whose end has not come after this much silence is given up, or it would swallow every later key."""

_PASTE_START, _PASTE_END = b"\x1b[200~", b"\x1b[201~"
_MAX_PASTE_BYTES = 4 * MAX_PASTE + len(_PASTE_END)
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


class InputReader:
    """Finds pastes in the raw bytes, so that whatever else is dropped, no part of one is ever taken for keys."""

    def __init__(self) -> None:
        self.parser = InputParser()
        self._decoder = InputDecoder()
        self._paste: bytearray | None = None
        self._tail = b""
        self._heard_at = 0.0

    def events(self, data: bytes, keys_wanted: bool = True) -> list[Message]:
        now, found = time.monotonic(), []
        if now - self._heard_at > PASTE_SILENCE_SECONDS:
            self._paste = None
        self._heard_at = now
        while data:
            seen = self._tail + data  # A marker may have begun in the last read.
            before, marker, data = seen.partition(_PASTE_START if self._paste is None else _PASTE_END)
            fresh, already_taken = before[len(self._tail) :], max(0, len(self._tail) - len(before))
            self._tail = b"" if marker else seen[1 - len(_PASTE_END) :]
            if self._paste is None:
                found += self.parser.events(self._decoder.feed(fresh)) if keys_wanted else []
                if marker:
                    self._paste, self.parser = bytearray(), InputParser()
            else:
                self._paste += fresh[: _MAX_PASTE_BYTES - len(self._paste)]
                if marker:
                    text = self._paste[: len(self._paste) - already_taken].decode(errors="replace")
                    found.append(events.Paste(text[:MAX_PASTE]))
                    self._paste = None
        return found
