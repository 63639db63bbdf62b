"""Rewrites what Textual sends, which is always true colour and Unicode, for the terminal at hand.

Textual caches escape codes on styles that all apps share, so it cannot be told each client's depth.
"""

import re
from functools import cache, lru_cache

from rich.cells import cell_len
from textual.color import Color

from dots_tui.ui.palettes import BASIC_COLOURS, GREYS, PALETTES, nearest
from dots_tui.ui.terminal.abilities import Abilities, Depth

ASCII = str.maketrans(
    "─━═│┃║╭╮╰╯┌┐└┘●•·×‹›←→↑↓▲▼…−–—’“”█▀▄▌▐░▒▓▁▂▃▅▆▇▏▎▍▋▊▉▔▕▗▖▝▘",
    '-==|||++++++++o*-x<><>^v^v~---\'""###  .:#' + " " * 18,
)
_STYLE = re.compile(r"\x1b\[([\d;]*[34]8;2;[\d;]*)m")
_COLOUR = re.compile(r"([34])8;2;(\d+);(\d+);(\d+)|\d+")
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]")


def adapted(output: str, abilities: Abilities, theme: str, ascii_only: bool) -> str:
    if (depth := abilities.depth) != "truecolor":
        output = _STYLE.sub(lambda style: _restyled(style[1], depth, theme), output)
    if ascii_only:
        output = output.translate(ASCII)
    if not abilities.unicode:  # Players' names, too.
        output = _BEYOND_ASCII.sub(lambda character: "?" * cell_len(character[0]), output)
    return output


@lru_cache(maxsize=4096)
def _restyled(codes: str, depth: Depth, theme: str) -> str:
    kept = [
        _recoloured(Color(int(code[2]), int(code[3]), int(code[4])), code[1] == "4", depth, theme)
        if code[1]
        else code[0]
        for code in _COLOUR.finditer(codes)
    ]
    return f"\x1b[{';'.join(filter(None, kept))}m" if any(kept) else ""


def _recoloured(colour: Color, ground: bool, depth: Depth, theme: str) -> str:
    if depth == "none":
        return "7" if ground and colour == PALETTES[theme].colours["cursor"] else ""
    number = _picks(theme, depth).get(colour)
    if number is None:
        number = nearest(colour, GREYS if depth == "256" else BASIC_COLOURS)  # As behind a card.
    if depth == "256":
        return f"{48 if ground else 38};5;{number}"
    return str(30 + number % 8 + 60 * (number > 7) + 10 * ground)


@cache
def _picks(theme: str, depth: Depth) -> dict[Color, int]:
    palette = PALETTES[theme]
    numbers = palette.extended if depth == "256" else palette.basic
    return {palette.colours[tone]: number for tone, number in numbers.items()}
