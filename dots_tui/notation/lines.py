"""Line names: a column letter and a row number on the grid that dots, slots and boxes share."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from dots_tui.errors import Refused, quoted
from dots_tui.rules import Board, Game

_SQUARE = re.compile(r"([a-z])([0-9]{1,3})")
_PIECE = 128


def square_name(x: int, y: int) -> str:
    return f"{chr(ord('a') + x)}{y + 1}"


@lru_cache(4096)
def line_name(board: Board, slot: int) -> str:
    return square_name(*board.slot_square(slot))


def plain_forms(text: str) -> str:
    """Without full-width forms and the like. In pieces, as normalising a run of accents takes quadratic time."""
    return "".join(
        unicodedata.normalize("NFKC", text[at : at + _PIECE]) for at in range(0, len(text), _PIECE)
    )


def squeezed(text: str) -> str:
    """Typed input without its case, spaces, byte order mark or full-width forms."""
    return "".join(plain_forms(text).replace("\ufeff", "").lower().split())


def parse_line(board: Board, text: str) -> int:
    match = _SQUARE.fullmatch(squeezed(text))
    if not match:
        raise Refused(
            "bad-line", f"{quoted(text.strip())} is not a line. Type a letter and a number, like b1."
        )
    name, x, y = match[0], ord(match[1]) - ord("a"), int(match[2]) - 1
    if not board.contains(x, y):
        corner = square_name(2 * board.cols, 2 * board.rows)
        raise Refused("bad-line", f"{name} is off the board, which runs from a1 to {corner}.")
    slot = board.slot_at(x, y)
    if slot is None:
        kind, nearby = ("box", square_name(x, y - 1)) if x % 2 else ("dot", square_name(abs(x - 1), y))
        raise Refused("bad-line", f"{name} is a {kind}, not a line. {nearby} is a line beside it.")
    return slot


def check_empty(game: Game, slot: int) -> None:
    if 0 <= slot < game.board.slot_count and game.is_drawn(slot):
        raise Refused("line-taken", f"{line_name(game.board, slot)} is already drawn.")


def play_named(game: Game, names: Iterable[str]) -> Game:
    for name in names:
        slot = parse_line(game.board, name)
        check_empty(game, slot)
        game = game.play(slot)
    return game
