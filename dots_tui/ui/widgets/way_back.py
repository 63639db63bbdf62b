"""The command that brings a guest back. A dropped connection leaves the last frame showing, and this with it."""

from textual.content import Content

from dots_tui.ui.text import content
from dots_tui.ui.widgets.copyable import Copyable

WAY_BACK = "If you drop, come back with"


class WayBack(Copyable):
    @property
    def command(self) -> str:
        return "".join(characters for characters, _ in self.text)

    def rows(self, width: int) -> list[str]:
        """The code stays whole."""
        rows = [""]
        for word in self.command.replace("@", "@\n").replace(" ", " \n").splitlines():
            if len((rows[-1] + word).rstrip()) > width:
                rows.append("")
            rows[-1] += word
        return [
            WAY_BACK,
            *(row[at : at + width] for row in rows for at in range(0, len(row.rstrip()), width)),
        ]

    def get_content_height(self, container: object, viewport: object, width: int) -> int:
        return len(self.rows(max(1, width))) if self.command else 0

    def render(self) -> Content:
        _, *rows = self.rows(max(1, self.size.width))
        return content([(WAY_BACK, "$muted not bold"), *(f"\n{row}" for row in rows)])
