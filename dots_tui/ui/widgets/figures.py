"""Numbers to be seen at a glance: side by side over their labels, or three rows tall."""

from collections.abc import Sequence
from typing import NamedTuple

from textual.content import Content
from textual.reactive import reactive
from textual.widget import Widget
from typing_extensions import override

from dots_tui.ui.text import centred, content

_DIGITS = (
    "█▀█ ▄█  ▀▀█ ▀▀█ █ █ █▀▀ █▀▀ ▀▀█ █▀█ █▀█",
    "█ █  █  █▀▀  ▀█ ▀▀█ ▀▀█ █▀█   █ █▀█ ▀▀█",
    "▀▀▀ ▀▀▀ ▀▀▀ ▀▀▀   ▀ ▀▀▀ ▀▀▀   ▀ ▀▀▀ ▀▀▀",
)


class Figure(NamedTuple):
    label: str
    value: str
    style: str


class Figures(Widget, inherit_css=False):
    figures: reactive[Sequence[Figure]] = reactive(())

    @override
    def render(self) -> Content:
        count = len(self.figures)
        widths = [(self.size.width + 1 + place) // count - 1 for place in range(count)]
        rows = (
            [(figure.value, f"{figure.style} bold") for figure in self.figures],
            [(figure.label, "$muted") for figure in self.figures],
        )
        return Content("\n").join(
            Content(" ").join(
                content([(centred(words, width), f"{style} on $surface")])
                for (words, style), width in zip(row, widths, strict=True)
            )
            for row in rows
        )


def big(number: int, ascii_only: bool) -> list[str]:
    """Numbers three rows tall. Textual's `Digits` are thin, and have no ASCII form."""
    starts = [4 * int(digit) for digit in str(number)]
    rows = [" ".join(glyphs[start : start + 3] for start in starts) for glyphs in _DIGITS]
    width = len(rows[0])
    return [" " * width, str(number).center(width), " " * width] if ascii_only else rows
