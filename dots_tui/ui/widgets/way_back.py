"""The command that brings a guest back. A dropped connection leaves the last frame showing, and this with it."""

from textual.app import ComposeResult
from typing_extensions import override

from dots_tui.ui.widgets.buttons import FlatButton
from dots_tui.ui.widgets.copyable import CopyRow
from dots_tui.ui.widgets.words import Words

_BY_COMMAND, _BY_CODE = "If you drop, come back with", "If you drop: ssh CODE@HOST"


class WayBack(CopyRow):
    """Where the command does not fit, its code still does."""

    def __init__(self, key: str) -> None:
        super().__init__(what="ssh command", key=key, id="way-back", classes="below")
        self._by_command, self._by_code = (Words(one, classes="muted") for one in (_BY_COMMAND, _BY_CODE))
        self.code = Words(classes="code")

    @override
    def compose(self) -> ComposeResult:
        yield from (self._by_command, self._by_code, self.code)

    def parts(self, width: int) -> list[Words | FlatButton]:
        above = [self._by_command] if self.fits(width) else [self._by_code, self.code]
        return [*above, *super().parts(width)] if self.text else []

    def caption(self, width: int) -> str:
        return _BY_COMMAND if self.fits(width) else _BY_CODE

    def spelled(self, width: int) -> str:
        return self.text if self.fits(width) else self.code.render().plain
