"""A terminal's bytes as events, locally and over SSH."""

import codecs
import math
import re
import time

from textual import constants, events
from textual.message import Message

from dots_tui.ui.terminal.parser import SequenceParser
from dots_tui.ui.terminal.sequences import ESC, Splitter

MAX_PASTE = 64_000
"""Room for a study that is at its limits."""
PASTE_SILENCE_SECONDS = 2.0
"""A paste whose end has not come after this much silence is given up, or it would swallow every later key."""
SEQUENCE_SILENCE_SECONDS = 0.5

_PASTE_START, _PASTE_END = b"\x1b[200~", b"\x1b[201~"
_MAX_PASTE_BYTES = 4 * MAX_PASTE + len(_PASTE_END)
_OLD_MOUSE = b"\x1b[M"
_OLD_MOUSE_LENGTH = len(_OLD_MOUSE) + 3
_OLD_RELEASE = 3
_MOUSE = re.compile(r"\x1b\[<(\d+);.*([Mm])")
_MODIFIERS = 4 | 8 | 16
_MOUSE_ACTIONS = {
    (0, "M"): "press",
    (0, "m"): "release",
    (35, "M"): "hover",
    **{(button, "M"): "drag" for button in (32, 33, 34)},
}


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
                released = button & ~_MODIFIERS == _OLD_RELEASE
                text += f"\x1b[<0;{x};{y}m" if released else f"\x1b[<{button};{x};{y}M"
        return text + self._decode(data)


class InputReader:
    """Finds pastes in the raw bytes, so that whatever else is dropped, no part of one is ever taken for keys."""

    def __init__(self, size_reports: bool = False) -> None:
        self._parser = SequenceParser(size_reports)
        self._decoder, self._splitter = InputDecoder(), Splitter()
        self._paste: bytearray | None = None
        self._tail = b""
        self._heard_at = 0.0
        self._last_piece = ""
        self._pressed = False
        self.dropped = 0
        """How many keys and clicks the last read had beyond what was wanted."""

    @property
    def patience(self) -> float | None:
        """After how many seconds of silence to call `silence`."""
        if not (held := self._splitter.held):
            return None
        # While the button is down, an Esc is most likely the start of its release.
        return constants.ESCAPE_DELAY if held == ESC and not self._pressed else SEQUENCE_SILENCE_SECONDS

    def silence(self) -> list[Message]:
        return self._understood(self._splitter.give_up(), math.inf)

    def events(self, data: bytes, most: float = math.inf) -> list[Message]:
        """At most that many, besides pastes, the release of a press, and a movement that nothing has overtaken."""
        now = time.monotonic()
        found: list[Message] = []
        if now - self._heard_at > PASTE_SILENCE_SECONDS:
            self._paste = None
        self._heard_at, self.dropped = now, 0
        while data:
            seen = self._tail + data  # A marker may have begun in the last read.
            before, marker, data = seen.partition(_PASTE_START if self._paste is None else _PASTE_END)
            fresh, already_taken = before[len(self._tail) :], max(0, len(self._tail) - len(before))
            self._tail = b"" if marker else seen[1 - len(_PASTE_END) :]
            if self._paste is None:
                found += self._understood(self._pieces(fresh), most - len(found))
                if marker:
                    self._paste, self._splitter = bytearray(), Splitter()
            else:
                self._paste += fresh[: _MAX_PASTE_BYTES - len(self._paste)]
                if marker:
                    text = self._paste[: len(self._paste) - already_taken].decode(errors="replace")
                    found.append(events.Paste(text[:MAX_PASTE]))
                    self._paste = None
        return found

    def _pieces(self, data: bytes) -> list[str]:
        if self._splitter.held in (ESC, f"{ESC}["):  # Only the decoder knows an old-style mouse report.
            data, self._splitter.held = self._splitter.held.encode() + data, ""
        return self._splitter.feed(self._decoder.feed(data))

    def _understood(self, pieces: list[str], most: float) -> list[Message]:
        wanted: list[str] = []
        motion = None
        for piece in pieces:
            after_return, self._last_piece = self._last_piece == "\r", piece
            action = _mouse_action(piece)
            if action == "hover" and self._pressed:
                continue  # Textual would make up a release for it, at the place of the movement before.
            if action in ("hover", "drag"):
                motion = piece
            elif after_return and piece in "\n\0":
                continue
            elif len(wanted) + 1 <= most or (self._pressed and action == "release"):
                wanted.append(_SAME_AS.get(piece, piece))
                motion = None
                if action in ("press", "release"):
                    self._pressed = action == "press"
                elif not piece.startswith(f"{ESC}["):  # Typing: if a release is still due, it was lost.
                    self._pressed = False
            else:
                self.dropped += 1
        return [event for piece in filter(None, [*wanted, motion]) for event in self._parser.read(piece)]


def _mouse_action(piece: str) -> str | None:
    """A press and a release are the left button's."""
    report = _MOUSE.match(piece)
    return _MOUSE_ACTIONS.get((int(report[1]) & ~_MODIFIERS, report[2])) if report else None


# Esc with q on its heels, which is also Alt+Q, closes what is open and no more.
_SAME_AS = {"\n": "\r", f"{ESC}q": ESC, f"{ESC}\x7f": "\x17"}
