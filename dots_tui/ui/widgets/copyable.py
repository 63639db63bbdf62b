"""A code or a command, which a tap copies."""

from textual.binding import Binding

from dots_tui.ui.host import host_of
from dots_tui.ui.widgets.words import Words

COPY = Binding("y", "copy", "Copy")


class Copyable(Words):
    def on_click(self) -> None:
        self.copy()

    def copy(self) -> None:
        self.app.copy_to_clipboard("".join(characters for characters, _ in self.text))
        sure = host_of(self).services.account.in_browser
        self.app.notify("Copied." if sure else "Copied. If not, select it with Shift held.")
