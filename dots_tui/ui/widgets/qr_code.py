"""A link as a QR code, for a phone's camera."""

import re
from itertools import zip_longest

from textual.geometry import Size

from dots_tui.ui.host import host_of
from dots_tui.ui.widgets.words import Words

_BORDER = 2
_HALVES = " ▀▄█"
"""By which of a cell's two modules are dark."""


class QrCode(Words):
    needs = Size(0, 0)
    _link = ""

    def offer(self, link: str, room: Size) -> bool:
        """It shows, and says so, if the terminal can draw it in that room."""
        host = host_of(self)
        self._encode(link if host.abilities.depth != "none" and not host.ascii_only else "")
        self.display = shows = 0 < self.needs.width <= room.width and self.needs.height <= room.height
        return shows

    def _encode(self, link: str) -> None:
        import segno  # Slow to import, and only a server needs it.

        if link == self._link:
            return
        self._link = link
        # Choosing the best of the eight masks would take most of the time.
        modules = [*segno.make_qr(link, error="l", mask=0).matrix_iter(border=_BORDER)] if link else []
        rows = [
            "".join(_HALVES[top + 2 * bottom] for top, bottom in zip_longest(upper, lower, fillvalue=0))
            for upper, lower in zip_longest(modules[::2], modules[1::2], fillvalue=())
        ]
        self.needs = Size(len(modules), len(rows))
        self.styles.width = self.needs.width
        # In some terminals a full block does not fill its cell, but a background always does.
        runs = re.split("(█+)", "\n".join(rows))
        self.show([(" " * len(run), "on #000000") if "█" in run else run for run in runs])
