"""A card that hands over a code."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from dots_tui.ui.cards.card import Card
from dots_tui.ui.text import width_of
from dots_tui.ui.widgets.copyable import COPY, CopyRow
from dots_tui.ui.widgets.words import Words


class ShowsSecret:
    secret = ""
    """A code that signs in, or a feed's address. A browser repeats it as text that can be selected."""


class CodeCard(Card):
    BINDINGS: ClassVar[list[BindingType]] = [COPY, Binding("d", "back", "Done")]
    BUTTONS: ClassVar[tuple[str, ...]] = ("back", "copy")

    def __init__(
        self, heading: str, code: str, how: str, link: str = "", command: str = "", what: str = "code"
    ) -> None:
        super().__init__(heading, how)
        self.code = code
        self._code, self._link = CopyRow(code, what), CopyRow(link, "link")
        self._command = CopyRow(command, "command")

    def compose_body(self) -> ComposeResult:
        yield self._code
        yield from super().compose_body()
        if self._command.text:
            yield self._command
        if self._link.text:
            yield Words(
                "Or, as a link:" if self.touch else "Or, in a browser, open:",
                classes="" if self._command.text else "apart",
            )
            yield self._link

    def on_mount(self) -> None:
        self.on_resize()

    def on_resize(self) -> None:
        """It widens for whatever the window has room for."""
        room, edges = self.app.size.width, self._frame.styles.gutter.width
        widest = max((width_of(row.text) for row in self.query(CopyRow) if row.fits(room - edges)), default=0)
        self._frame.styles.min_width = min(room, widest + edges + 2)

    def action_copy(self) -> None:
        self._code.copy()


class SecretCard(CodeCard, ShowsSecret):
    def __init__(self, heading: str, code: str, how: str, link: str = "", what: str = "code") -> None:
        super().__init__(heading, code, how, link, what=what)
        self.secret = code
