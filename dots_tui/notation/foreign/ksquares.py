"""KSquares' `.dbl` files: the columns and rows, and then two neighbouring dots for each line."""

import re

from dots_tui.errors import Refused, quoted
from dots_tui.notation.records import GameFile, Row, blaming, draw_at
from dots_tui.rules import Board, Game

_SIZE = re.compile(r"([0-9]{1,3}),([0-9]{1,3})")
_DOT = r"\((-?[0-9]{1,3}),(-?[0-9]{1,3})\)"
_LINE = re.compile(rf"{_DOT}[-–]{_DOT}")
_OR_DABBLE = " It may be a file of Dabble's, which looks the same and is not supported."


def read(rows: list[Row]) -> GameFile | None:
    packed = [(row, "".join(row.plain.split())) for row in rows if not row.plain.startswith("#")]
    if not (packed and (size := _SIZE.fullmatch(packed[0][1]))):
        return None
    if packed[1:] and not any(_LINE.fullmatch(text) for _, text in packed):
        return None
    with blaming(f"Line {packed[0][0].number}", _OR_DABBLE):
        game = Game.of(Board(rows=int(size[2]), cols=int(size[1])))
    for row, text in packed[1:]:
        with blaming(f"Line {row.number}", _OR_DABBLE):
            if not (line := _LINE.fullmatch(text)):
                raise Refused("bad-file", f"{quoted(row.typed)} is not like (1, 0) - (2, 0).")
            x1, y1, x2, y2 = map(int, line.groups())
            if abs(x1 - x2) + abs(y1 - y2) != 1:
                raise Refused("bad-file", f"{quoted(row.typed)} does not join two neighbouring dots.")
            game = draw_at(game, x1 + x2, y1 + y2, row.typed)
    return GameFile(game)
