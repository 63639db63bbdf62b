"""The line that is being typed in text mode, and how a terminal comes to show it."""

import unicodedata
from collections import deque

from rich.cells import get_character_cell_size

HISTORY_LINES = 50


class Line:
    """Edited by the keys of a shell."""

    def __init__(self, longest: int) -> None:
        self._longest = longest
        self.before = self.after = ""
        """The text on each side of the cursor."""
        self._cut = ""
        self._history: deque[str] = deque(maxlen=HISTORY_LINES)
        self._steps_back = 0

    @property
    def text(self) -> str:
        return self.before + self.after

    def press(self, key: str) -> None:
        before, after = self.before, self.after
        match key:
            case "\x7f" | "\b":
                before = before[:-1]
            case "\x04" | "\x1b[3~":
                after = after[1:]
            case "\x02" | "\x1b[D" | "\x1bOD":
                before, after = before[:-1], before[-1:] + after
            case "\x06" | "\x1b[C" | "\x1bOC":
                before, after = before + after[:1], after[1:]
            case "\x01" | "\x1b[H" | "\x1bOH" | "\x1b[1~":
                before, after = "", self.text
            case "\x05" | "\x1b[F" | "\x1bOF" | "\x1b[4~":
                before, after = self.text, ""
            case "\x10" | "\x1b[A" | "\x1bOA" if self._steps_back < len(self._history):
                before, after = self._recall(+1), ""
            case "\x0e" | "\x1b[B" | "\x1bOB" if self._steps_back:
                before, after = self._recall(-1), ""
            case "\x15":
                self._cut, before, after = self.text, "", ""
            case "\x0b":
                self._cut, after = after, ""
            case "\x19":
                before += self._cut
            case _ if unicodedata.category(key[0]) != "Cc":
                before += key
        self.before, self.after = before[: self._longest - len(after)], after

    def take(self) -> str:
        text, self.before, self.after, self._steps_back = self.text, "", "", 0
        if text:
            self._history.append(text)
        return text

    def _recall(self, steps: int) -> str:
        self._steps_back += steps
        return self._history[-self._steps_back] if self._steps_back else ""


class Echo:
    """Sends only what has changed, because a screen reader speaks all that is sent."""

    def __init__(self) -> None:
        self._shown, self._cursor = "", 0

    def show(self, text: str, cursor: int, width: int) -> str:
        shown, at, output = self._shown, self._cursor, ""
        if text != shown:
            pairs = enumerate(zip(shown[:at], text, strict=False))
            same = next((index for index, (old, new) in pairs if old != new), min(at, len(text)))
            shown_cells, output = _cells(shown, width), _move(shown, at, same, width)
            shown = text + " " * (shown_cells - _cells(text, width))
            at = len(shown)
            output += _move(shown, same, at, width)
        self._shown, self._cursor = text, cursor
        return output + _move(shown, at, cursor, width)

    def leave(self, width: int) -> str:
        """Goes to a fresh row below the line."""
        output = self.show(self._shown, len(self._shown), width)
        self._shown, self._cursor = "", 0
        return f"{output}\r\n"


def _move(text: str, start: int, end: int, width: int) -> str:
    """By printing and backspacing, which any terminal can do, unless it must go up a row."""
    row, column = divmod(_cells(text[:start], width), width)
    to_row, to_column = divmod(_cells(text[:end], width), width)
    if end >= start:  # After a row's last cell, a terminal leaves the cursor on that row.
        return text[start:end] + ("\r\n" if to_row > row and not to_column else "")
    return "\b" * (column - to_column) if to_row == row else f"\x1b[{row - to_row}A\x1b[{to_column + 1}G"


def _cells(text: str, width: int) -> int:
    """A wide character that does not fit at the end of a row leaves a gap."""
    cells = 0
    for size in map(get_character_cell_size, text):
        cells += size + (size == 2 and cells % width == width - 1)
    return cells
