"""The name, as four won boxes."""

from textual.content import Content
from textual.widget import Widget
from typing_extensions import override

from dots_tui.ui.host import host_of
from dots_tui.ui.text import Span, content

_BIG_LETTERS = (
    ("█▀▀▀▄", "█   █", "█▄▄▄▀"),
    ("▄▀▀▀▄", "█   █", "▀▄▄▄▀"),
    ("▀▀█▀▀", "  █  ", "  █  "),
    ("▄▀▀▀▀", "▀▀▀▀▄", "▄▄▄▄▀"),
)
_TONES = ("$red", "$blue") * 2


class Logo(Widget, inherit_css=False):
    """Its boxes are as tall as the stylesheet makes it."""

    @override
    def render(self) -> Content:
        host, pitch = host_of(self), self.size.height - 1
        if pitch < 2:
            return Content()
        blocks = not host.ascii_only and host.abilities.depth != "none"
        stroke = ("-" if host.ascii_only else "━") * (2 * pitch - 1)
        rim = content(["●", *(part for tone in _TONES for part in ((stroke, tone), "●"))])
        return Content("\n").join(
            [rim, *(content(_logo_row(y, pitch, blocks)) for y in range(1, pitch)), rim]
        )


def _logo_row(y: int, pitch: int, blocks: bool) -> list[Span]:
    row, from_middle = [], y - pitch // 2
    for letter, big, tone in zip("DOTS", _BIG_LETTERS, _TONES, strict=True):
        if blocks and pitch >= 6:
            glyphs = big[from_middle + 1] if abs(from_middle) <= 1 else ""
        else:
            glyphs = "" if from_middle else letter
        inside = f"$on-fill on {tone}-fill bold"
        left, right = ((edge, f"{tone}-fill") if blocks else (" ", inside) for edge in "▐▌")
        row += [("┃", tone), left, (glyphs.center(2 * pitch - 3), inside), right]
    return [*row, ("┃", _TONES[-1])]
