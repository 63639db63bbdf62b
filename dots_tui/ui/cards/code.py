"""A card that hands over a code."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from dots_tui.ui.cards.card import Card
from dots_tui.ui.widgets.copyable import COPY, Copyable
from dots_tui.ui.widgets.words import Words


class CodeCard(Card):
    BINDINGS: ClassVar[list[BindingType]] = [COPY, Binding("d", "done", "Done")]
    BUTTONS = ("done", "copy")

    def __init__(self, heading: str, code: str, how: str, link: str = "") -> None:
        super().__init__(heading, how)
        self.code, self._link = code, link

    def compose_body(self) -> ComposeResult:
        yield Copyable(self.code)
        yield from super().compose_body()
        if self._link:
            yield Words("Or, in a browser, open:", classes="apart")
            yield Copyable(self._link)

    def action_copy(self) -> None:
        self.query(Copyable).first().copy()

    def action_done(self) -> None:
        self.close()
