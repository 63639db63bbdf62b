"""Cards that say or ask one thing."""

from collections.abc import Awaitable, Callable
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Button, Input

from dots_tui.errors import Refused
from dots_tui.ui.cards.card import Card
from dots_tui.ui.surface import refusable
from dots_tui.ui.text import Text
from dots_tui.ui.widgets.buttons import FlatButton
from dots_tui.ui.widgets.form import Choice, Field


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


class Form(Card):
    """A card with a way to agree and a way not to. It stays open, with the reason, if `submit` refuses."""

    AUTO_FOCUS = "Field, .agree"
    CANCEL: ClassVar[str] = "Cancel"
    KEYS: ClassVar[tuple[str, str]] = ("", "")
    """To show on its two buttons."""

    def __init__(self, heading: str, text: Text, verb: str) -> None:
        super().__init__(heading, text)
        self.verb = verb

    async def submit(self) -> object:
        raise NotImplementedError

    def chosen(self, choice_id: str) -> Any:
        return self.query_one(f"#{choice_id}", Choice).value

    def buttons(self) -> list[FlatButton]:
        return [FlatButton(self.CANCEL, self.KEYS[0]), FlatButton(self.verb, self.KEYS[1], classes="agree")]

    @refusable
    async def action_agree(self) -> None:
        await self.submit()
        self.close()

    def refuse(self, refusal: Refused) -> None:
        """What was typed is the likeliest thing to mend."""
        super().refuse(refusal)
        if field := next((one for one in self.focus_chain if isinstance(one, Field)), None):
            field.resume()

    def on_button_pressed(self, event: Button.Pressed) -> None:
        if event.button.has_class("agree"):
            self.action_agree()
        else:
            self.action_back()

    def on_input_submitted(self, _: Input.Submitted) -> None:
        self.action_agree()

    def on_input_changed(self, _: Input.Changed) -> None:
        self.show_error("")


class Question(Form):
    """Asks before something is lost. The answer that loses nothing has the focus."""

    AUTO_FOCUS = "FlatButton"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("n", "back"), Binding("y", "agree")]
    CANCEL, KEYS = "No", ("n", "y")

    def __init__(self, heading: str, text: Text, yes: str, deed: Callable[[], Awaitable[object]]) -> None:
        super().__init__(heading, text, yes)
        self._deed = deed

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
