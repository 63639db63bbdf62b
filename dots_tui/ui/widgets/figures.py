"""A few figures side by side, each over its label."""

from collections.abc import Sequence
from typing import NamedTuple

from textual.content import Content
from textual.reactive import reactive
from textual.widget import Widget
from typing_extensions import override

from dots_tui.ui.text import centred, content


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
