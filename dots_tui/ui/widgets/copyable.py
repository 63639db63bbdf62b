"""A code or a command, which a tap copies."""

from textual.binding import Binding

from dots_tui.ui.widgets.words import Words

COPY = Binding("y", "copy", "Copy")


class Copyable(Words):
    def on_click(self) -> None:
        self.copy()

    def copy(self) -> None:
        self.app.copy_to_clipboard("".join(characters for characters, _ in self.text))
        self.app.notify("Copied. If not, select it with Shift held.")
