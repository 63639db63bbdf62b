"""Each theme's tones: in true colour, in 256 colours and in 16."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property

from rich.color import Color as RichColor
from textual.color import Color, Lab, rgb_to_lab
from textual.theme import BUILTIN_THEMES

BASIC_COLOURS, EXTENDED_COLOURS, GREYS = range(16), range(16, 256), range(232, 256)
_TINT_SHARE = 0.24

# On a dark page, then on a light one: true colour, and the picks from 256 and from 16.
# The nearest colour is often an ugly or an invisible one.
_TONES = {
    "background": (("#14161c", 233, 0), ("#faf7f0", 231, 15)),
    "surface": (("#1e212b", 235, 0), ("#efeadd", 255, 15)),
    "panel": (("#2f3442", 237, 0), ("#ddd6c4", 253, 15)),
    "faint": (("#2c313e", 236, 8), ("#e2dccc", 252, 7)),
    "dim": (("#626a80", 242, 8), ("#9a9382", 246, 8)),
    "muted": (("#949cb2", 246, 7), ("#6b6557", 241, 8)),
    "foreground": (("#d9dde8", 253, 7), ("#2d2b28", 236, 0)),
    "bright": (("#ffffff", 231, 15), ("#000000", 16, 0)),
    "red": (("#ff7a78", 210, 9), ("#c62f36", 160, 1)),
    "blue": (("#62b0ff", 75, 12), ("#1763c4", 26, 4)),
    "green": (("#8fe06a", 113, 10), ("#3b7d0a", 64, 2)),
    "purple": (("#f08cf5", 213, 13), ("#a326b5", 127, 5)),
    "red-fill": (("#c9444d", 167, 1), ("#e2585c", 167, 1)),
    "blue-fill": (("#2f72cf", 26, 4), ("#3f86e0", 32, 4)),
    "green-fill": (("#74c653", 77, 2), ("#86cf5f", 113, 2)),
    "purple-fill": (("#9c27a8", 127, 5), ("#a23bb5", 133, 5)),
    "on-fill": (("#ffffff", 231, 15), ("#ffffff", 231, 15)),
    "accent": (("#f5c451", 221, 11), ("#96630a", 130, 5)),
    "cursor": (("#f5c452", 221, 3), ("#f5b92e", 214, 3)),
    "on-cursor": (("#101116", 16, 0), ("#1d1b18", 16, 0)),
    "success": (("#68d391", 78, 10), ("#1b7f47", 28, 2)),
    "error": (("#ff9a62", 209, 9), ("#bd4a0c", 166, 1)),
    "violet": (("#bd9cff", 141, 13), ("#7443c9", 92, 5)),
    "teal": (("#4fd6cf", 80, 14), ("#0b7c80", 30, 6)),
}
# Among the 256, whatever is nearest to a tint is a grey.
_TINTS = {
    "red": (52, 224),
    "blue": (24, 153),
    "green": (22, 194),
    "purple": (53, 225),
    "accent": (58, 223),
    "success": (22, 194),
    "violet": (53, 183),
    "teal": (23, 159),
}


@dataclass(frozen=True)
class Palette:
    title: str
    dark: bool
    changes: Mapping[str, str] = field(default_factory=dict)
    """Where it differs from the plain dark or light palette."""

    @cached_property
    def colours(self) -> dict[str, Color]:
        own = {
            tone: Color.parse(self.changes.get(tone, both[not self.dark][0])) for tone, both in _TONES.items()
        }
        return own | {f"{tone}-tint": own["background"].blend(own[tone], _TINT_SHARE) for tone in _TINTS}

    @cached_property
    def extended(self) -> dict[str, int]:
        picks = {f"{tone}-tint": both[not self.dark] for tone, both in _TINTS.items()}
        picks |= {tone: both[not self.dark][1] for tone, both in _TONES.items() if tone not in self.changes}
        for tone in self.changes:
            free = [number for number in EXTENDED_COLOURS if tone == "cursor" or number not in picks.values()]
            picks[tone] = nearest(self.colours[tone], free)
        return picks

    @cached_property
    def basic(self) -> dict[str, int]:
        picks = {tone: both[not self.dark][2] for tone, both in _TONES.items()}
        return {f"{tone}-tint": picks["background"] for tone in _TINTS} | picks


def nearest(colour: Color, numbers: "range | list[int]") -> int:
    wanted = rgb_to_lab(colour)
    return min(
        numbers, key=lambda number: sum((a - b) ** 2 for a, b in zip(wanted, _lab(number), strict=True))
    )


@cache
def _lab(number: int) -> Lab:
    return rgb_to_lab(Color(*RichColor.from_ansi(number).get_truecolor()))


def _from_textual(name: str, title: str, red: str, blue: str, gold: str, green: str) -> Palette:
    """One of Textual's themes. Its page and its text are Textual's; the game needs four hues of it besides."""
    theme = BUILTIN_THEMES[name]
    page, text = Color.parse(theme.background or ""), Color.parse(theme.foreground or "")
    shares = {"background": 0, "surface": 0.06, "faint": 0.13, "panel": 0.16, "dim": 0.45, "muted": 0.7}
    changes = {tone: page.blend(text, share).hex for tone, share in shares.items()}
    changes |= {"foreground": text.hex, "red": red, "blue": blue, "success": green}
    for tone, hue in (("red-fill", red), ("blue-fill", blue)):
        changes[tone] = Color.parse(hue).darken(0.14 * theme.dark).blend(page, 0.1).hex
    if theme.dark:
        changes |= {"accent": gold, "cursor": Color.parse(gold).blend(page, 0.01).hex}
    return Palette(title, theme.dark, changes)


PALETTES = {
    "dark": Palette("Dark", dark=True),
    "light": Palette("Light", dark=False),
    # The players, the cursor and a hint differ in lightness as well as in hue.
    "colour-blind": Palette(
        "Colour-blind",
        dark=True,
        changes={
            "red": "#f0641e",
            "red-fill": "#c84b00",
            "blue": "#3d9bff",
            "blue-fill": "#0060c0",
            "green": "#b4f5d2",
            "green-fill": "#9fe8c4",
            "purple": "#af5f87",
            "purple-fill": "#7d1d5a",
            "accent": "#fff04a",
            "cursor": "#fff04b",
            "success": "#a8fff0",
            "error": "#ff9d5c",
        },
    ),
    "nord": _from_textual("nord", "Nord", "#dc7882", "#81b1e1", "#ebcb8b", "#a3be8c"),
    "gruvbox": _from_textual("gruvbox", "Gruvbox", "#fb5944", "#73aab8", "#fabd2f", "#b8bb26"),
    "dracula": _from_textual("dracula", "Dracula", "#ff6e6e", "#7aa7fd", "#f1fa8c", "#50fa7b"),
    "tokyo-night": _from_textual("tokyo-night", "Tokyo", "#f7768e", "#7aa2f7", "#e0af68", "#9ece6a"),
    "catppuccin-latte": _from_textual(
        "catppuccin-latte", "Latte", "#d20f39", "#1e66f5", "#df8e1d", "#2f801f"
    ),
}
"""By the name that a player's settings hold."""
