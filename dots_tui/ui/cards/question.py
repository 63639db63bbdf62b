"""Cards that ask one thing."""

from collections.abc import Awaitable, Callable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Button, Input

from dots_tui.ui.cards.card import Card
from dots_tui.ui.surface import refusable
from dots_tui.ui.text import Text
from dots_tui.ui.widgets.buttons import FlatButton
from dots_tui.ui.widgets.field import Field


class Form(Card):
    """A card with a way to agree and a way not to. It stays open, with the reason, if `submit` refuses."""

    AUTO_FOCUS = "Field, .agree"

    def __init__(self, heading: str, text: Text, verb: str) -> None:
        super().__init__(heading, text)
        self.verb = verb

    async def submit(self) -> object:
        raise NotImplementedError

    def buttons(self) -> list[FlatButton]:
        return [FlatButton("Cancel"), FlatButton(self.verb, classes="agree")]

    @refusable
    async def action_agree(self) -> None:
        await self.submit()
        self.close()

    def on_button_pressed(self, event: Button.Pressed) -> None:
        if event.button.has_class("agree"):
            self.action_agree()
        else:
            self.close()

    def on_input_submitted(self, _: Input.Submitted) -> None:
        self.action_agree()

    def on_input_changed(self, _: Input.Changed) -> None:
        self.show_error("")


class Question(Form):
    """Asks before something is lost. The answer that loses nothing has the focus."""

    AUTO_FOCUS = "FlatButton"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("n", "back"), Binding("y", "agree")]

    def __init__(self, heading: str, text: Text, yes: str, deed: Callable[[], Awaitable[object]]) -> None:
        super().__init__(heading, text, yes)
        self._deed = deed

    def buttons(self) -> list[FlatButton]:
        return [FlatButton("No", "n"), FlatButton(self.verb, "y", classes="agree")]

    async def submit(self) -> object:
        return await self._deed()


class Prompt(Form):
    """Asks for a row of text."""

    TAKES_TEXT = True

    def __init__(
        self, heading: str, text: Text, verb: str, take: Callable[[str], Awaitable[object]], value: str = ""
    ) -> None:
        super().__init__(heading, text, verb)
        self._take, self._field = take, Field(value)

    def compose_body(self) -> ComposeResult:
        yield from super().compose_body()
        yield self._field

    async def submit(self) -> object:
        return await self._take(self._field.value)
