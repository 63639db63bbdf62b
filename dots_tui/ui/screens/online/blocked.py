"""Those whom the player has blocked. Each one's page has Unblock and Report."""

from textual.app import ComposeResult
from textual.reactive import var
from typing_extensions import override

from dots_tui.ui.screens.online.player import PlayerScreen
from dots_tui.ui.screens.page import Body, Page, loaded
from dots_tui.ui.screens.top_bar import TopBar
from dots_tui.ui.widgets.rows import Picked, Row, Rows
from dots_tui.ui.widgets.words import Words


class BlockedScreen(Page):
    TITLE = "Blocked"
    AUTO_FOCUS = "Rows"

    names: var[list[str]] = loaded()

    async def load(self) -> None:
        self.names = await self.services.need_online().blocked_names()

    def resumed(self) -> None:
        self.attempt(self.load)

    @override
    def compose(self) -> ComposeResult:
        yield TopBar(self)
        with Body():
            yield Words(id="about", classes="muted")
            yield Rows()

    def on_mount(self) -> None:
        self.observe(self._show, "names")

    def _show(self) -> None:
        nobody = "You have blocked nobody. Block is on a player's page, and under Talk."
        self.query_one("#about", Words).show("Pick one to unblock or report." if self.names else nobody)
        self.query_one(Rows).show([Row(name, "", name) for name in self.names])

    def on_picked(self, event: Picked) -> None:
        self.host.open(PlayerScreen(event.key))
