"""The four seats' colours, as each kind of terminal shows them."""

from itertools import combinations
from math import dist

import pytest
from rich.color import Color as RichColor
from rich.terminal_theme import TerminalTheme
from textual.color import Color, rgb_to_lab

from dots_tui.ui.palettes import PALETTES
from dots_tui.ui.text import PLAYER_TONES, badge
from tests.ui.test_terminals import _DICHROMATS

LINES = PLAYER_TONES[1:]
FILLS = [f"{tone}-fill" for tone in LINES]
_SIXTEEN = "000 d00 0d0 dd0 00e d0d 0dd eee 888 f00 0f0 ff0 66f f0f 0ff fff"
_XTERM = [Color.parse(f"#{digits}").rgb for digits in _SIXTEEN.split()]
_THEME = TerminalTheme(_XTERM[0], _XTERM[7], _XTERM[:8], _XTERM[8:])


def shown(name, depth, tone):
    palette = PALETTES[name]
    if depth == "truecolor":
        return palette.colours[tone].rgb
    return RichColor.from_ansi((palette.extended if depth == "256" else palette.basic)[tone]).get_truecolor(
        _THEME
    )


def least_difference(colours):
    """CIE76, in which about 2 is the least that an eye notices."""
    return min(dist(*pair) for pair in combinations((rgb_to_lab(Color(*rgb)) for rgb in colours), 2))


def linear(rgb):
    return [(part / 255) ** 2.2 for part in rgb]


def contrast(*pair):
    dark, light = sorted(0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05 for r, g, b in map(linear, pair))
    return light / dark


def seen_through(matrix, rgb):
    mixed = (min(1, max(0, sum(a * b for a, b in zip(row, linear(rgb), strict=True)))) for row in matrix)
    return [round(255 * part ** (1 / 2.2)) for part in mixed]


@pytest.mark.parametrize("depth", ["truecolor", "256", "16"])
@pytest.mark.parametrize("name", PALETTES)
def test_four_seats_can_be_told_apart_and_read(name, depth):
    for tones in (LINES, FILLS):
        assert least_difference(shown(name, depth, tone) for tone in (*tones, "background")) > 30
    for side in (3, 4):
        ink, _, ground, _ = badge("", side)[1].replace("$", "").split()
        assert contrast(shown(name, depth, ink), shown(name, depth, ground)) > 3


@pytest.mark.parametrize("depth", ["truecolor", "256"])
@pytest.mark.parametrize("kind", _DICHROMATS)
def test_the_colour_blind_theme_keeps_four_seats_apart(kind, depth):
    for tones in (LINES, FILLS):
        seen = (seen_through(_DICHROMATS[kind], shown("colour-blind", depth, tone)) for tone in tones)
        assert least_difference(seen) > 20
