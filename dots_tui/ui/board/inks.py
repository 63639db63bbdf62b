"""What the board and its slots draw with: the styles of the board's component classes, and the glyphs allowed."""

from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import groupby

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from textual.strip import Strip

TONES = (
    *("page", "empty", "dim", "muted", "bright", "cursor", "hover"),
    *("red", "blue", "green", "purple", "red-box", "blue-box", "green-box", "purple-box"),
    *("good", "gold", "violet", "teal"),
)
"""Each is a component class, `board--TONE`, with a colour and a background."""

Cell = tuple[str, str, str]
"""A glyph, the tone whose colour it has, and the tone whose background it has. After a wide glyph comes none."""
BLANK: Cell = (" ", "page", "page")


@dataclass(frozen=True, eq=False)
class Inks:
    """There is one for each look, so that strips can be cached by it and shared between players."""

    styles: dict[str, Style]
    ascii: bool
    shades: bool
    colours: bool

    @property
    def blocks(self) -> bool:
        """Whether half blocks can round off a patch of colour."""
        return self.colours and not self.ascii

    def strip(self, cells: list[Cell]) -> Strip:
        runs = groupby(cells, lambda cell: cell[1:])
        segments = [Segment("".join(cell[0] for cell in run), self._style(*tones)) for tones, run in runs]
        return Strip(segments, len(cells))

    @cache  # noqa: B019 (there are only a few of these, and they last)
    def _style(self, ink: str, ground: str) -> Style:
        """`ink` may end in ` bold`, or in ` ground` for that tone's background as the colour."""
        tone, _, manner = ink.partition(" ")
        colour = self.styles[tone].bgcolor if manner == "ground" else self.styles[tone].color
        return Style(color=colour, bgcolor=self.styles[ground].bgcolor, bold=manner == "bold" or None)


@lru_cache(maxsize=256)
def inks_of(styles: tuple[Style, ...], ascii_only: bool, shades: bool, colours: bool) -> Inks:
    return Inks(dict(zip(TONES, styles, strict=True)), ascii_only, shades, colours)


def write(cells: list[Cell], middle: int, words: str, ink: str, ground: str | None = None) -> None:
    glyphs = words if words.isascii() else [part for one in words for part in (one, "")[: cell_len(one)]]
    for x, glyph in enumerate(glyphs, middle - len(glyphs) // 2):
        if 0 <= x < len(cells):
            cells[x] = (glyph, ink, ground or cells[x][2])
