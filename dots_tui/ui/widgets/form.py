"""What a form is made of: a choice among buttons, and a row of typed text."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from rich.highlighter import Highlighter
from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.message import Message
from textual.reactive import var
from textual.widget import Widget
from textual.widgets import Button, Input
from typing_extensions import override

from dots_tui.ui.text import printable
from dots_tui.ui.widgets.buttons import ButtonRow, FlatButton
from dots_tui.ui.widgets.kept_lines import Steady
from dots_tui.ui.widgets.words import Words

MAX_CHARACTERS = 100
"""More than any name or code, so that what is too long gets its refusal instead of being cut to fit."""


class Labelled(Steady):
    """The label stands beside its one child, or above it in a narrow window."""

    def __init__(self, label: str, child: Widget, id: str | None = None) -> None:
        super().__init__(id=id)
        self._label, self._child = label, child

    @override
    def compose(self) -> ComposeResult:
        yield Words(self._label, classes="label")
        yield self._child


class Choice(Labelled):
    """A labelled row of buttons, of which one is chosen."""

    @dataclass
    class Changed(Message):
        id: str
        value: Any

    value: var[Any] = var(None, init=False)

    def __init__(self, label: str, options: Mapping[Any, str], value: Hashable, id: str) -> None:
        self._buttons = {
            option: FlatButton(name, chosen=option == value, classes="-option")
            for option, name in options.items()
        }
        super().__init__(label, ButtonRow(*self._buttons.values()), id)
        self.set_reactive(Choice.value, value)

    def watch_value(self, value: Hashable) -> None:
        for option, button in self._buttons.items():
            button.chosen = option == value

    def on_button_pressed(self, event: Button.Pressed) -> None:
        event.stop()
        self.value = next(option for option, button in self._buttons.items() if button is event.button)
        self.post_message(self.Changed(self.id or "", self.value))


class _Masked(Highlighter):
    @override
    def highlight(self, text: Text) -> None:
        text.plain = printable(text.plain)


class Field(Input, inherit_css=False):
    """One row of typed text."""

    COMPONENT_CLASSES = Input.COMPONENT_CLASSES
    PASSES_PASTES: ClassVar[bool] = False
    """Whether a paste, which may have many rows, goes on to its card."""

    def __init__(self, value: str = "", prose: bool = False) -> None:
        """A phone corrects the spelling of `prose`, and leaves names and codes alone."""
        super().__init__(value, highlighter=_Masked(), max_length=MAX_CHARACTERS)
        self.cursor_blink, self.prose = False, prose

    @override
    def on_mount(self) -> None:
        self.watch(self.screen, "window", self._window_changed, init=False)

    def _window_changed(self) -> None:
        self.call_after_refresh(self._stay_in_sight)

    def _stay_in_sight(self) -> None:
        """A phone's keyboard takes half the window."""
        if self.has_focus:
            self.scroll_visible(animate=False)

    def on_hide(self, event: events.Hide) -> None:
        """It has only been scrolled away. Textual would drop the focus, and that would close the keyboard."""
        if self in self.screen.focus_chain:
            event.prevent_default()

    def resume(self) -> None:
        """Takes the focus, for typing to go on at its end."""
        self.select_on_focus, self.cursor_position = False, len(self.value)
        self.screen.set_focus(self)

    def on_paste(self, event: events.Paste) -> None:
        """`Input` ignores a paste that is too long, and all but the first row of any other."""
        event.prevent_default()
        if self.PASSES_PASTES:
            return
        event.stop()
        start, end = sorted(self.selection)
        room = (self.max_length or MAX_CHARACTERS) - len(self.value) + end - start
        self.replace(" ".join(event.text.strip("\r\n").splitlines())[:room], start, end)
