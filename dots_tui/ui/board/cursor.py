"""Where keys take the cursor. It only ever moves to an empty slot.

A band is a row of horizontal slots with the vertical ones under it, so it has one slot in each column.
"""

from functools import cache

from dots_tui.rules import Board, Game


@cache
def _places(board: Board) -> list[tuple[int, int]]:
    """Each slot's band and column."""
    return [(y // 2, x) for x, y in map(board.slot_square, range(board.slot_count))]


def _next(board: Board, slot: int, among: list[int], step: int) -> int:
    """In reading order, and round again."""
    ordered = sorted({*among, slot}, key=_places(board).__getitem__)
    return ordered[(ordered.index(slot) + step) % len(ordered)]


def along(game: Game, slot: int, step: int) -> int:
    """Left or right through the band, and on into the next."""
    return _next(game.board, slot, game.empty_slots, step)


def up_or_down(game: Game, slot: int, step: int, column: int) -> int:
    """Straight along `column`, and round again. Only when it has no other slot left, to the nearest that way."""
    board = game.board
    places = _places(board)
    here = places[slot][0]

    def effort(other: int) -> tuple[bool, int]:
        band, x = places[other]
        return x != column, 2 * ((band - here) * step % (board.rows + 1)) + abs(x - column)

    return min((other for other in game.empty_slots if places[other][0] != here), key=effort, default=slot)


def next_box(game: Game, slot: int, step: int) -> int | None:
    """The next slot that closes a box: the nearest, unless the cursor is on one already."""
    closing = [other for other in game.empty_slots if game.closes(other)]
    if slot in closing:
        return _next(game.board, slot, closing, step)
    x, y = game.board.slot_square(slot)
    beside = {side for box in game.board.slot_boxes[slot] for side in game.board.box_sides[box]}

    def distance(other: int) -> tuple[bool, int]:
        to_x, to_y = game.board.slot_square(other)
        return other not in beside, abs(to_x - x) + abs(to_y - y)

    return min(closing, key=distance, default=None)


def first_slot(board: Board) -> int:
    return board.box_sides[board.rows // 2 * board.cols + board.cols // 2][0]
