"""One row of typed text."""

from rich.highlighter import Highlighter
from rich.text import Text
from textual import events
from textual.widgets import Input
from typing_extensions import override

from dots_tui.ui.text import printable

MAX_CHARACTERS = 100
"""More than any name or code, so that what is too long gets its refusal instead of being cut to fit."""


class _Masked(Highlighter):
    @override
    def highlight(self, text: Text) -> None:
        text.plain = printable(text.plain)


class Field(Input, inherit_css=False):
    COMPONENT_CLASSES = Input.COMPONENT_CLASSES

    def __init__(self, value: str = "") -> None:
        super().__init__(value, highlighter=_Masked(), max_length=MAX_CHARACTERS)
        self.cursor_blink = False

    def on_paste(self, event: events.Paste) -> None:
        """`Input` ignores a paste that is too long, and all but the first row of any other."""
        event.prevent_default().stop()
        start, end = sorted(self.selection)
        room = MAX_CHARACTERS - len(self.value) + end - start
        self.replace(" ".join(event.text.strip("\r\n").splitlines())[:room], start, end)
