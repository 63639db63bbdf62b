"""The links that Little Golem's players share, like `…/dnb/board#5,f3h9`. They are read, and never opened."""

import re
from itertools import takewhile
from urllib.parse import unquote

from dots_tui.errors import Refused
from dots_tui.notation.lines import play_named
from dots_tui.notation.positions import parse_size
from dots_tui.notation.records import GameFile, Row, blaming
from dots_tui.rules import Game

_LINK = re.compile(r"""/board/?#([0-9]*+),?([^\s"'<>()\[\]]*+)""")
_WORD = re.compile(r"[a-z][0-9]++|[^,.;]++")
_WRAPPED = re.compile(r"[0-9]*+(?>[a-z][0-9]{1,2})*+[a-z]?")


def read(rows: list[Row]) -> GameFile | None:
    links = {
        found.groups(): index
        for index, row in enumerate(rows)
        for found in _LINK.finditer(unquote(row.plain))
    }
    if not links:
        return None
    (side, lines), index = links.popitem()
    place = f"Line {rows[index].number}"
    with blaming(place):
        if links:
            raise Refused("bad-file", "That is a second link. A file holds one game.")
        game = Game.of(parse_size(side))
    # Mail breaks a long link anywhere.
    lines += "".join(takewhile(_WRAPPED.fullmatch, (row.plain for row in rows[index + 1 :])))
    for count, word in enumerate(_WORD.findall(lines), 1):
        with blaming(f"{place}, move {count}"):
            game = play_named(game, [word])
    return GameFile(game)
