"""An emulated terminal's screen as a self-contained SVG. Lines and blocks are shapes, so that no font leaves gaps."""

from html import escape
from itertools import groupby

import pyte

WIDTH, HEIGHT, MARGIN = 9, 18, 14
FONTS = "'DejaVu Sans Mono',Menlo,Consolas,monospace"
_NAMED = {
    "black": "000000",
    "red": "cd3131",
    "green": "0dbc79",
    "brown": "c4a000",
    "blue": "2472c8",
    "magenta": "bc3fbc",
    "cyan": "11a8cd",
    "white": "d0d0d0",
    "brightblack": "666666",
    "brightred": "f14c4c",
    "brightgreen": "23d18b",
    "brightbrown": "f5f543",
    "brightblue": "3b8eea",
    "brightmagenta": "d670d6",
    "bfightmagenta": "d670d6",  # As pyte spells it.
    "brightcyan": "29b8db",
    "brightwhite": "ffffff",
}
# Rectangles within a cell: x, y, width, height.
_SHAPES = {
    "█": [(0, 0, 9, 18)],
    "▀": [(0, 0, 9, 9)],
    "▄": [(0, 9, 9, 9)],
    "▌": [(0, 0, 4.5, 18)],
    "▐": [(4.5, 0, 4.5, 18)],
    "─": [(0, 8.5, 9, 1)],
    "│": [(4, 0, 1, 18)],
    "━": [(0, 7.5, 9, 3)],
    "┃": [(3, 0, 3, 18)],
    "═": [(0, 7, 9, 1), (0, 10, 9, 1)],
    "║": [(2.5, 0, 1, 18), (5.5, 0, 1, 18)],
}
_CORNERS = {
    "╭": "m9 9q-4.5 0-4.5 4.5v4.5",
    "╮": "m0 9q4.5 0 4.5 4.5v4.5",
    "╰": "m9 9q-4.5 0-4.5-4.5v-4.5",
    "╯": "m0 9q4.5 0 4.5-4.5v-4.5",
}


def _colours(cell: pyte.screens.Char) -> tuple[str, str]:
    ink = _NAMED["white"] if cell.fg == "default" else _NAMED.get(cell.fg, cell.fg)
    ground = _NAMED["black"] if cell.bg == "default" else _NAMED.get(cell.bg, cell.bg)
    return (ground, ink) if cell.reverse else (ink, ground)


def _rect(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<path d="M{x:g} {y:g}h{width:g}v{height:g}h-{width:g}z" fill="#{colour}"/>'


def _glyphs(x: int, y: int, cells: list[pyte.screens.Char]) -> str:
    glyph, ink = cells[0].data, _colours(cells[0])[0]
    if glyph in _SHAPES:
        return "".join(
            _rect(x + left, y + top, width + WIDTH * (len(cells) - 1), height, ink)
            for left, top, width, height in _SHAPES[glyph]
        )
    if glyph in _CORNERS:
        return f'<path d="M{x} {y}{_CORNERS[glyph]}" fill="none" stroke="#{ink}"/>'
    if glyph == "●":
        return f'<circle cx="{x + 4.5}" cy="{y + 9}" r="4" fill="#{ink}"/>'
    word, weight = "".join(cell.data for cell in cells), ' font-weight="bold"' * cells[0].bold
    return f'<text x="{x}" y="{y + 14}" fill="#{ink}"{weight}>{escape(word)}</text>' if word.strip() else ""


def _run(place: tuple[int, pyte.screens.Char]) -> object:
    """Neighbours with the same value are drawn as one word or one bar."""
    x, cell = place
    glyph = cell.data
    kind = "word" if "!" <= glyph <= "~" else glyph if glyph in "█▀▄─━═" and glyph else x
    return kind, _colours(cell)[0], cell.bold


def svg(screen: pyte.Screen) -> str:
    page = _colours(screen.buffer[screen.lines // 2][0])[1]
    grounds, glyphs = [], []
    for row in range(screen.lines):
        cells = [(x, screen.buffer[row][x]) for x in range(screen.columns)]
        for ground, group in groupby(cells, lambda place: _colours(place[1])[1]):
            run = list(group)
            if ground != page:
                grounds.append(_rect(run[0][0] * WIDTH, row * HEIGHT, len(run) * WIDTH, HEIGHT, ground))
        for _, group in groupby(cells, _run):
            run = list(group)
            glyphs.append(_glyphs(run[0][0] * WIDTH, row * HEIGHT, [cell for _, cell in run]))
    width, height = screen.columns * WIDTH + 2 * MARGIN, screen.lines * HEIGHT + 2 * MARGIN
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" height="{height}" '
        f'font-family="{FONTS}" font-size="15"><rect width="{width}" height="{height}" rx="10" fill="#{page}"/>'
        f'<g transform="translate({MARGIN} {MARGIN})" shape-rendering="crispEdges">{"".join(grounds)}</g>'
        f'<g transform="translate({MARGIN} {MARGIN})">{"".join(glyphs)}</g></svg>\n'
    )
