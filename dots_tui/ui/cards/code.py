"""A card that hands over a code."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from dots_tui.ui.cards.card import Card
from dots_tui.ui.widgets.copyable import COPY, Copyable


class CodeCard(Card):
    BINDINGS: ClassVar[list[BindingType]] = [COPY, Binding("d", "done", "Done")]
    BUTTONS = ("done", "copy")

    def __init__(self, heading: str, code: str, how: str) -> None:
        super().__init__(heading, how)
        self.code = code

    def compose_body(self) -> ComposeResult:
        yield Copyable(self.code)
        yield from super().compose_body()

    def action_copy(self) -> None:
        self.query_one(Copyable).copy()

    def action_done(self) -> None:
        self.close()
