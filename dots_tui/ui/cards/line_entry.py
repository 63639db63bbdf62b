"""The bottom row, while a line is typed."""

from collections.abc import Callable

from textual.app import ComposeResult
from textual.containers import HorizontalGroup
from textual.widgets import Button, Input
from typing_extensions import override

from dots_tui.ui.cards.card import Card
from dots_tui.ui.widgets.buttons import FlatButton
from dots_tui.ui.widgets.form import Field
from dots_tui.ui.widgets.words import Words


class LineEntry(Card):
    AUTO_FOCUS = "Field"
    TAKES_TEXT = True

    def __init__(self, draw: Callable[[str], object]) -> None:
        super().__init__("Line")
        self._draw, self._field = draw, Field()

    @property
    def dims(self) -> bool:
        return False

    @override
    def compose(self) -> ComposeResult:
        with HorizontalGroup():
            yield Words("Line:")
            yield self._field
            yield FlatButton("", "Esc")
            yield FlatButton("Draw", "Enter", classes="agree")

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.close()
        if event.value.strip():
            self._draw(event.value)

    async def on_button_pressed(self, event: Button.Pressed) -> None:
        if event.button.has_class("agree"):
            await self._field.action_submit()
        else:
            self.close()
