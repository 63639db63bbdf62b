"""The command that brings a guest back. A dropped connection leaves the last frame showing, and this with it."""

from textual.app import ComposeResult
from typing_extensions import override

from dots_tui.ui.widgets.buttons import FlatButton
from dots_tui.ui.widgets.copyable import CopyRow
from dots_tui.ui.widgets.words import Words

WAY_BACK = "If you drop, come back with"


class WayBack(CopyRow):
    def __init__(self, key: str) -> None:
        super().__init__(what="ssh command", key=key, id="way-back", classes="below")
        self._caption, self.code = Words(WAY_BACK, classes="muted"), Words(classes="code")

    @override
    def compose(self) -> ComposeResult:
        yield from (self._caption, self.code)

    def parts(self, width: int) -> list[Words | FlatButton]:
        """Where the command does not fit, its code still does."""
        code = [] if self.fits(width) else [self.code]
        return [self._caption, *code, *super().parts(width)] if self.text else []
