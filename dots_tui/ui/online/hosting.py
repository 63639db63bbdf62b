"""What Online shows when there is no server."""

from dots_tui.ui.screens.scroll_page import ScrollPage
from dots_tui.ui.widgets.column import Column

_STEPS = (
    (
        "Host",
        "Live games are played on a server. Start one on any machine that your friends can reach:",
        "dots-server run --host 0.0.0.0",
    ),
    ("Join", "Players need nothing but ssh. There is no sign-up:", "ssh -p 2222 HOST"),
    ("Meet", "Two people who give the same room code play each other:", "ssh -t -p 2222 HOST room CODE"),
)


class HostingScreen(ScrollPage, inherit_css=False):
    heading = "Online"
    CENTRED = True

    def paint_body(self, column: Column) -> None:
        for index, (title, text, command) in enumerate(_STEPS):
            column.gap(bool(index))
            column.heading(title)
            column.text(text)
            column.command(command)
