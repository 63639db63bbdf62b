"""What Online shows when there is no server."""

from textual.app import ComposeResult
from typing_extensions import override

from dots_tui.ui.screens.page import Body, Page
from dots_tui.ui.screens.top_bar import TopBar
from dots_tui.ui.surface import Scroller
from dots_tui.ui.widgets.copyable import CopyRow
from dots_tui.ui.widgets.words import Heading, Words

_STEPS = (
    (
        "Host",
        "Live games are played on a server. Start one on any machine that your friends can reach:",
        "dots-server run --host 0.0.0.0",
    ),
    ("Join", "Players need nothing but ssh. There is no sign-up:", "ssh -p 2222 HOST"),
    ("Meet", "Two people who give the same room code play each other:", "ssh -t -p 2222 HOST room CODE"),
)


class HostingScreen(Page):
    TITLE = "Online"

    @override
    def compose(self) -> ComposeResult:
        yield TopBar(self)
        with Body(), Scroller():
            for title, text, command in _STEPS:
                yield Heading(title)
                yield Words(text)
                yield CopyRow(command, "command")

    def action_move_focus(self, across: int, down: int) -> None:
        self.query_one(Scroller).scroll_relative(y=down, animate=False)
