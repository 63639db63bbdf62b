"""A card to read, perhaps with somewhere to go from it."""

from collections.abc import Callable

from textual.widgets import Button

from dots_tui.ui.cards.card import Card
from dots_tui.ui.text import Text
from dots_tui.ui.widgets.buttons import FlatButton


class Note(Card):
    AUTO_FOCUS = ".agree"

    def __init__(
        self, heading: str, text: Text, verb: str = "OK", go: Callable[[], object] | None = None
    ) -> None:
        super().__init__(heading, text)
        self._verb, self._go = verb, go

    def buttons(self) -> list[FlatButton]:
        agree = FlatButton(self._verb, classes="agree")
        return [FlatButton("Close"), agree] if self._go else [agree]

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self.close()
        if self._go and event.button.has_class("agree"):
            self._go()
