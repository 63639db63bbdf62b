"""Board sizes, which count boxes, rows first."""

import re

from dots_tui.errors import Refused, quoted
from dots_tui.notation.lines import squeezed
from dots_tui.rules import MAX_SIDE, Board

_SIZE = re.compile(r"([0-9]{1,3})(?:[x×]([0-9]{1,3}))?")


def parse_size(text: str, smallest: int = 1) -> Board:
    match = _SIZE.fullmatch(squeezed(text))
    if match:
        rows, cols = int(match[1]), int(match[2] or match[1])
        if smallest <= min(rows, cols) and max(rows, cols) <= MAX_SIDE:
            return Board(rows, cols)
    raise Refused(
        "bad-size",
        f"{quoted(text.strip())} is not a size from {smallest}x{smallest} to {MAX_SIDE}x{MAX_SIDE}.",
    )


def describe_size(board: Board, times: str = "×") -> str:
    return f"{board.rows}{times}{board.cols} boxes, {board.rows + 1}{times}{board.cols + 1} dots"
