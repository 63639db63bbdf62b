"""One row of typed text."""

from textual.geometry import Region

from dots_tui.ui.paint.canvas import Canvas
from dots_tui.ui.paint.text import cells, width_of

MAX_CHARACTERS = 100
"""More than any name or code, so that what is too long gets its refusal instead of being cut to fit."""


class Field:
    def __init__(self, value: str = "") -> None:
        self.value = value
        self._caret = len(value)
        self._selected = bool(value)
        """A value that came filled in is replaced by typing."""

    def insert(self, characters: str) -> None:
        if self._selected:
            self._keep("", "")
        before, after = self.value[: self._caret], self.value[self._caret :]
        self._keep(before + characters[: MAX_CHARACTERS - len(self.value)], after)

    def press(self, key: str) -> bool:
        """Returns whether the key was one for the field."""
        before, after = self.value[: self._caret], self.value[self._caret :]
        if len(key) == 1:
            self.insert(key)
        elif key == "ctrl+u" or (self._selected and key in ("backspace", "delete")):
            self._keep("", "")
        elif key == "backspace":
            self._keep(before[:-1], after)
        elif key == "delete":
            self._keep(before, after[1:])
        elif key == "left":
            self._keep(before[:-1], before[-1:] + after)
        elif key == "right":
            self._keep(before + after[:1], after[1:])
        elif key in ("home", "ctrl+a"):
            self._keep("", self.value)
        elif key in ("end", "ctrl+e"):
            self._keep(self.value, "")
        else:
            return False
        return True

    def _keep(self, before: str, after: str) -> None:
        self.value, self._caret, self._selected = before + after, len(before), False

    def paint(self, canvas: Canvas, x: int, y: int, width: int) -> None:
        canvas.fill(Region(x, y, width, 1), "raised")
        if not canvas.theme.shaded:
            canvas.put(x + 1, y, "_" * (width - 2), "dim")
        before, after = self.value[: self._caret], self.value[self._caret :]
        while before and width_of(before) > width - 4:
            before = before[1:]
        caret = canvas.put(
            x + 1, y, before, *(("on_fill", "blue_fill") if self._selected else ("bright", None))
        )
        rest = cells(after + " ")[: max(1, x + width - 2 - caret)] or (" ",)
        canvas.put(canvas.put(caret, y, rest[0], "on_cursor", "cursor"), y, "".join(rest[1:]), "bright")
