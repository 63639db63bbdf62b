"""What each tone looks like in a theme, at each depth of colour that a terminal may have."""

from dataclasses import dataclass
from functools import cache

from rich.color import Color, blend_rgb
from rich.style import Style

from dots_tui.ui.paint.depth import Depth

THEMES = ("dark", "light")
PLAYER_TONES = ("muted", "red", "blue")
"""By player number."""

# True colour, then the picks from 256 and from 16: the nearest colour is often an ugly or an invisible one.
_TONES = {
    "page": (("#14161c", 233, 0), ("#faf7f0", 231, 15)),
    "panel": (("#1e212b", 235, 0), ("#efeadd", 255, 15)),
    "raised": (("#2f3442", 237, 0), ("#ddd6c4", 253, 15)),
    "faint": (("#2c313e", 236, 8), ("#e2dccc", 253, 7)),
    "dim": (("#626a80", 242, 8), ("#9a9382", 246, 8)),
    "muted": (("#949cb2", 246, 7), ("#6b6557", 241, 8)),
    "text": (("#d9dde8", 253, 7), ("#2d2b28", 236, 0)),
    "bright": (("#ffffff", 231, 15), ("#000000", 16, 0)),
    "red": (("#ff7a78", 210, 9), ("#c62f36", 160, 1)),
    "blue": (("#62b0ff", 75, 12), ("#1763c4", 26, 4)),
    "red_fill": (("#c9444d", 167, 1), ("#e2585c", 167, 1)),
    "blue_fill": (("#2f72cf", 26, 4), ("#3f86e0", 32, 4)),
    "on_fill": (("#ffffff", 231, 15), ("#ffffff", 231, 15)),
    "gold": (("#f5c451", 221, 11), ("#96630a", 130, 5)),
    "cursor": (("#f5c451", 221, 3), ("#f5b92e", 214, 3)),
    "on_cursor": (("#14161c", 16, 0), ("#2d2b28", 16, 0)),
    "good": (("#68d391", 78, 10), ("#1b7f47", 28, 2)),
    "bad": (("#ff9a62", 209, 9), ("#bd4a0c", 166, 1)),
    "violet": (("#bd9cff", 141, 13), ("#7443c9", 92, 5)),
    "teal": (("#4fd6cf", 80, 14), ("#0b7c80", 30, 6)),
}
_TINT = 0.24

ASCII = str.maketrans(
    "─━═│┃║╭╮╰╯┌┐└┘●•·×‹›←→↑↓▲▼…−–—’“”█▀▄▌▐░▒▓", '-==|||++++++++o*-x<><>^v^v~---\'""###  .:#'
)


@dataclass(frozen=True)
class Theme:
    name: str = "dark"
    depth: Depth = "truecolor"
    ascii: bool = False

    @property
    def shaded(self) -> bool:
        """Whether panels and tints show. If not, brackets and other glyphs must do their work."""
        return self.depth in ("truecolor", "256")

    @property
    def blocks(self) -> bool:
        """Whether half blocks can round off a patch of colour."""
        return not self.ascii and self.depth != "none"

    def style(self, ink: str, ground: str) -> Style:
        """`ink` is a tone, perhaps followed by `bold`. `ground` is a tone, perhaps with `_tint` on its end."""
        return _style(self.name == "light", self.depth, ink, ground)


@cache
def _style(light: bool, depth: Depth, ink: str, ground: str) -> Style:
    tone, _, weight = ink.partition(" ")
    bold = bool(weight) or None
    if depth == "none":
        return Style(bold=bold, reverse=ground == "cursor" or None)
    return Style(color=_color(light, depth, tone), bgcolor=_color(light, depth, ground), bold=bold)


def _color(light: bool, depth: Depth, tone: str) -> Color:
    if tone.endswith("_tint"):
        if depth != "truecolor":
            return _color(light, depth, "raised")
        page, full = (_color(light, depth, name).get_truecolor() for name in ("page", tone[: -len("_tint")]))
        return Color.from_triplet(blend_rgb(page, full, _TINT))
    exact, of_256, of_16 = _TONES[tone][light]
    return (
        Color.parse(exact) if depth == "truecolor" else Color.from_ansi(of_256 if depth == "256" else of_16)
    )
