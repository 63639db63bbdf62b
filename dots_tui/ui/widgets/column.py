"""Paints things one below another."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TypeVar

from textual.geometry import Region

from dots_tui.ui.paint.canvas import Action, Align, Canvas
from dots_tui.ui.paint.text import Text, cut, wrapped
from dots_tui.ui.widgets.button import Button, flowed, row_width

T = TypeVar("T")
Cell = tuple[Text, int, Align]
"""Text, its width, and its alignment. One cell of a row may have width 0, and takes what is left."""

_LABEL_WIDTH = 12


class Column:
    def __init__(self, canvas: Canvas, x: int, y: int, width: int, focusable: bool = True) -> None:
        self.canvas, self.x, self.y, self.width = canvas, x, y, width
        self._focusable = focusable

    def gap(self, rows: int = 1) -> None:
        self.y += rows

    def take(self, rows: int) -> Region:
        """The next rows, for the caller to paint."""
        self.y += rows
        return Region(self.x, self.y - rows, self.width, rows)

    def text(self, text: Text, ink: str = "text", align: Align = "left") -> None:
        for row in wrapped(text, self.width, ink):
            self.canvas.text(self.x, self.y, row, width=self.width, align=align)
            self.y += 1

    def heading(self, title: str) -> None:
        end = self.canvas.put(self.x, self.y, title, "gold bold") + 1
        self.canvas.put(end, self.y, "─" * (self.x + self.width - end), "faint")
        self.y += 1

    def buttons(self, buttons: Sequence[Button], align: Align = "left") -> None:
        for row in flowed(buttons, self.width):
            x = self.x + {"left": 0, "center": 1, "right": 2}[align] * (self.width - row_width(row)) // 2
            for button in row:
                x = button.paint(self.canvas, x, self.y, focusable=self._focusable) + 1
            self.y += 1

    def button_grid(self, buttons: Sequence[Button], spacing: int = 1) -> None:
        """Buttons of even widths, two to a row where they fit, with `spacing` rows between."""
        half, waiting, top = (self.width - 1) // 2, list(buttons), self.y
        while waiting:
            self.y += spacing * (self.y > top)
            paired = len(waiting) > 1 and max(waiting[0].width, waiting[1].width) <= half
            for x in (self.x, self.x + self.width - half)[: 1 + paired]:
                width = half if paired else self.width
                waiting.pop(0).paint(self.canvas, x, self.y, width, focusable=self._focusable)
            self.y += 1

    def labelled(self, label: str) -> "Column":
        """Paints a label, and returns the column beside it; or below it, where that would be too narrow."""
        self.canvas.put(self.x, self.y, label, "muted")
        indent = _LABEL_WIDTH if self.width >= 4 * _LABEL_WIDTH else 0
        return Column(self.canvas, self.x + indent, self.y + (not indent), self.width - indent)

    def note(self, text: str, ink: str = "dim") -> None:
        """Text under a choice."""
        beside = self.labelled("")
        beside.y = self.y
        beside.text(text, ink)
        self.y = beside.y

    def command(self, command: str, align: Align = "left") -> None:
        """Something to type in a shell."""
        rows, width = wrapped(command, self.width - 2, "good bold"), min(self.width, len(command) + 2)
        x = self.x + (self.width - width) // 2 * (align == "center")
        for row in rows:
            self.canvas.fill(Region(x, self.y, width, 1), "panel")
            self.canvas.text(x + 1, self.take(1).y, row)

    def choice(self, label: str, options: Mapping[T, str], picked: T, pick: Callable[[T], object]) -> None:
        beside = self.labelled(label)
        beside.buttons(
            [
                Button(name, "", partial(pick, value), chosen=value == picked, group=label)
                for value, name in options.items()
            ]
        )
        self.y = beside.y

    def row(
        self, cells: Sequence[Cell], action: Action | None = None, focus_id: str = "", ground: str = ""
    ) -> None:
        """A row of a table."""
        region = self.take(1)
        focused = action is not None and self.canvas.target(region, action, focus_id or None)
        if region.y not in self.canvas.open_rows:
            return
        if ground or focused:
            self.canvas.fill(region, "raised" if focused else ground)
        if focused:
            self.canvas.put(self.x, region.y, "›", "gold bold")
        x, spare = self.x + 2, self.width - 2 - sum(width + 1 for _, width, _ in cells)
        for text, width, align in cells:
            width = width or spare
            self.canvas.text(x, region.y, cut(text, width), width=width, align=align)
            x += width + 1
