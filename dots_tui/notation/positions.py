"""Board sizes, which count boxes, rows first; and a position in one word: `SIZE/LINES/SCORE/TURN`."""

import re
from collections.abc import Callable

from dots_tui.errors import Refused, quoted
from dots_tui.notation.lines import line_name, parse_line, squeezed
from dots_tui.rules import MAX_SIDE, Board, Start

_SIZE = re.compile(r"([0-9]{1,3})(?:[x×]([0-9]{1,3}))?")
MAX_LENGTH = 1000
RIMS: dict[str, Callable[[Board, int, int], bool]] = {
    "swedish": lambda board, x, y: x in (0, 2 * board.cols) or y in (0, 2 * board.rows),
    "icelandic": lambda board, x, y: x == 0 or y == 2 * board.rows,
}
"""The boards that have a name, and whether each has a line on a square."""

COLOURS = ("Red", "Blue", "Green", "Purple")
"""Of the seats, in order."""
TURNS = tuple(map(str.lower, COLOURS))
_NAME = re.compile(r"[a-z][0-9]{1,2}")
_AFTER_LINES = re.compile(rf"(?:/([0-9]{{1,2}}(?:[-–:][0-9]{{1,2}}){{1,3}}))?(?:/({'|'.join(TURNS)}))?/?")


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


def parse_start(text: str, smallest: int = 1, seats: int = 2) -> Start:
    """Reads a position, or a size alone."""
    if len(text) > MAX_LENGTH:
        raise Refused("bad-position", f"A position is at most {MAX_LENGTH} characters long.")
    size, slash, rest = squeezed(text).partition("/")
    if not slash:
        return Start(parse_size(text, smallest)).among(seats)
    try:
        return _position(parse_size(size, smallest), rest, seats)
    except Refused as cause:
        raise Refused("bad-position", f"{quoted(text.strip())} is not a position. {cause.message}") from None


def _position(board: Board, rest: str, seats: int) -> Start:
    lines = rest.partition("/")[0]
    tail = _AFTER_LINES.fullmatch(rest.removeprefix(lines))
    score = [*map(int, re.findall("[0-9]+", tail[1] or ""))] if tail else []
    if not tail or len(score) > seats or tail[2] in TURNS[seats:]:
        raise Refused("bad-position", "After the lines come a score and a turn, like /2-1/blue.")
    turn = TURNS.index(tail[2] or "red") + 1
    drawn = _lines(board, lines)
    if drawn.bit_count() == board.slot_count:
        raise Refused("bad-position", "Every line is drawn, so there is nothing left to play.")
    return Start(board, drawn, (*score, *[0] * (seats - len(score))), turn)


def _lines(board: Board, written: str) -> int:
    if written in RIMS:
        return rim(board, written)
    names, drawn = _NAME.findall(written), 0
    if "".join(names) != written.replace(",", ""):
        raise Refused("bad-position", f"Give lines like b1a2c2, or {' or '.join(RIMS)}.")
    for name in names:
        drawn |= 1 << parse_line(board, name)
    return drawn


def rim(board: Board, name: str) -> int:
    return sum(1 << slot for slot in range(board.slot_count) if RIMS[name](board, *board.slot_square(slot)))


def rim_name(start: Start) -> str | None:
    """`swedish` or `icelandic`, if it is that board with Red to open."""
    return next((name for name in RIMS if (start.drawn, start.turn) == (rim(start.board, name), 1)), None)


def start_in_full(start: Start) -> str:
    board = start.board
    lines = "".join(line_name(board, slot) for slot in range(board.slot_count) if start.drawn >> slot & 1)
    return f"{board}/{lines}/{'-'.join(map(str, start.score))}/{TURNS[start.turn - 1]}"


def start_name(start: Start) -> str:
    """The shortest way to write it."""
    if start.plain:
        return str(start.board)
    if name := rim_name(start):
        return f"{start.board}/{name}"
    return start_in_full(start).replace("/0" + "-0" * (start.seats - 1), "").removesuffix("/red")


def describe_start(start: Start) -> str:
    size = f"{start.board.rows}×{start.board.cols}"
    return size if start.plain else f"{size} {(rim_name(start) or '').capitalize() or 'position'}"
