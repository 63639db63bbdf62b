"""Something to tap, with the key that does the same."""

from collections.abc import Sequence
from dataclasses import dataclass

from rich.cells import cell_len
from textual.geometry import Region

from dots_tui.ui.paint.canvas import Action, Canvas

_KEY_NAMES = {"escape": "Esc", "enter": "Enter", "left": "←", "right": "→", "up": "↑", "down": "↓"}


@dataclass(frozen=True)
class Button:
    label: str
    key: str
    """A character, a key's name in Textual, or nothing."""
    action: Action
    chosen: bool = False
    """For a toggle that is on, or the pick of a group."""
    enabled: bool = True
    group: str = ""
    """Tells apart buttons that have the same label."""

    @property
    def focus_id(self) -> str:
        return self.group + self.label

    @property
    def _key_name(self) -> str:
        return _KEY_NAMES.get(self.key, self.key)

    @property
    def width(self) -> int:
        return cell_len(f"{self._key_name} {self.label}".strip()) + 2

    def paint(
        self, canvas: Canvas, x: int, y: int, width: int = 0, ground: str = "raised", focusable: bool = True
    ) -> int:
        """Returns the column after it."""
        region = Region(x, y, max(width, self.width), 1)
        key_ink, ink = ("gold bold", "text") if self.enabled else ("dim", "dim")
        if self.chosen:
            key_ink, ink, ground = "on_fill bold", "on_fill bold", "blue_fill"
        if self.enabled:
            if self.key:
                canvas.keys[self.key] = self.action
            if canvas.target(region, self.action, self.focus_id if focusable else None):
                key_ink, ink, ground = "on_cursor bold", "on_cursor bold", "cursor"
        canvas.fill(region, ground)
        # Where the ground cannot show that it is a button, or that it is chosen, its ends do.
        if self.chosen and (ground == "cursor" or canvas.theme.depth == "none"):
            canvas.put(x, y, "•", ink)
        elif ground == "raised" and not canvas.theme.shaded:
            canvas.put(x, y, "[", "dim")
            canvas.put(region.right - 1, y, "]", "dim")
        gap = " " if self.key and self.label else ""
        canvas.text(x + 1, y, [(self._key_name + gap, key_ink), (self.label, ink)])
        return region.right


def flowed(buttons: Sequence[Button], width: int) -> list[list[Button]]:
    """The buttons in as many rows as they need, one cell apart."""
    rows: list[list[Button]] = []
    for button in buttons:
        if not rows or row_width([*rows[-1], button]) > width:
            rows.append([])
        rows[-1].append(button)
    return rows


def row_width(buttons: Sequence[Button]) -> int:
    return sum(button.width + 1 for button in buttons) - 1
