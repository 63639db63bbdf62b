"""A few figures side by side, each over its label."""

from collections.abc import Sequence

from textual.content import Content
from textual.widget import Widget
from typing_extensions import override

from dots_tui.ui.text import Span, centred, content


class Figures(Widget, inherit_css=False):
    _figures: Sequence[tuple[Span, str]] = ()

    def show(self, *figures: tuple[Span, str]) -> None:
        if figures != self._figures:
            self._figures = figures
            self.refresh()

    @override
    def render(self) -> Content:
        count = len(self._figures)
        widths = [(self.size.width + 1 + place) // count - 1 for place in range(count)]
        rows = (
            [(figure, f"{style} bold") for (figure, style), _ in self._figures],
            [(label, "$muted") for _, label in self._figures],
        )
        return Content("\n").join(
            Content(" ").join(
                content([(centred(words, width), f"{style} on $surface")])
                for (words, style), width in zip(row, widths, strict=True)
            )
            for row in rows
        )
