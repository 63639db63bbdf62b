"""Widgets that only show text."""

from collections.abc import Hashable

from rich.cells import cell_len
from textual.content import Content
from textual.geometry import Size
from typing_extensions import override

from dots_tui.ui.text import Text, content, rows_of, spans, width_of
from dots_tui.ui.widgets.kept_lines import KeepsLines


class Words(KeepsLines):
    """Like `Static`, but never markup, and an update costs a layout only if it may change the height."""

    def __init__(self, text: Text = "", *, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self.text = spans(text)

    def show(self, text: Text) -> None:
        if (wanted := spans(text)) != self.text:
            self.text = wanted
            self.refresh(layout=self.styles.auto_dimensions)

    def shown(self) -> Hashable:
        return self.text, self.background_colors

    @override
    def render(self) -> Content:
        return content(self.text)

    @override
    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return super().get_content_height(container, viewport, width) if width_of(self.text) else 0


class FittedWords(Words):
    """It shows the first of several wordings that fits, so its height must not depend on them."""

    _wordings: tuple[Text, ...] = ("",)

    def show_any(self, *wordings: Text) -> None:
        self._wordings = wordings
        self.on_resize()

    def on_resize(self) -> None:
        width, height = self.size
        fitting = (words for words in self._wordings if rows_of(words, width) <= height)
        self.show(next(fitting, self._wordings[-1]))


class Heading(Words):
    @override
    def render(self) -> Content:
        return ruled(super().render().plain, self.size.width)


def ruled(title: str, width: int) -> Content:
    return content([(title, "$accent bold"), (" " + "─" * (width - cell_len(title) - 1), "$faint")])
