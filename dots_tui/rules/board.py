"""Where the slots and boxes of a board are.

Slots are numbered from 0: the horizontal ones row by row from the top, then the vertical ones.
Boxes are numbered row by row. Dots, slots and boxes share one grid of squares, addressed (x, y) from the top left.
"""

from dataclasses import dataclass
from functools import cache

from dots_tui.errors import Refused

MAX_SIDE = 9


@dataclass(frozen=True, slots=True)
class Board:
    rows: int
    cols: int

    def __post_init__(self) -> None:
        if not (1 <= self.rows <= MAX_SIDE and 1 <= self.cols <= MAX_SIDE):
            raise Refused("bad-size", f"A board has 1 to {MAX_SIDE} boxes a side.")

    def __str__(self) -> str:
        return f"{self.rows}x{self.cols}"

    @property
    def box_count(self) -> int:
        return self.rows * self.cols

    @property
    def slot_count(self) -> int:
        return self._horizontal_count + self.rows * (self.cols + 1)

    @property
    def _horizontal_count(self) -> int:
        return (self.rows + 1) * self.cols

    @property
    def box_sides(self) -> tuple[tuple[int, int, int, int], ...]:
        """For each box, its top, bottom, left and right slots."""
        return _box_sides(self)

    @property
    def box_masks(self) -> tuple[int, ...]:
        """For each box, its four slots as a bit set."""
        return _box_masks(self)

    @property
    def slot_boxes(self) -> tuple[tuple[int, ...], ...]:
        """For each slot, the one or two boxes beside it."""
        return _slot_boxes(self)

    def is_horizontal(self, slot: int) -> bool:
        return slot < self._horizontal_count

    def slot_square(self, slot: int) -> tuple[int, int]:
        if self.is_horizontal(slot):
            row, col = divmod(slot, self.cols)
            return 2 * col + 1, 2 * row
        row, col = divmod(slot - self._horizontal_count, self.cols + 1)
        return 2 * col, 2 * row + 1

    def box_square(self, box: int) -> tuple[int, int]:
        row, col = divmod(box, self.cols)
        return 2 * col + 1, 2 * row + 1

    def contains(self, x: int, y: int) -> bool:
        return 0 <= x <= 2 * self.cols and 0 <= y <= 2 * self.rows

    def slot_at(self, x: int, y: int) -> int | None:
        """The slot on a square; None for a dot, a box, or a square off the board."""
        if not self.contains(x, y) or x % 2 == y % 2:
            return None
        if x % 2:
            return y // 2 * self.cols + x // 2
        return self._horizontal_count + y // 2 * (self.cols + 1) + x // 2

    def box_at(self, x: int, y: int) -> int | None:
        return y // 2 * self.cols + x // 2 if self.contains(x, y) and x % 2 and y % 2 else None


@cache
def _box_sides(board: Board) -> tuple[tuple[int, int, int, int], ...]:
    lefts = (board._horizontal_count + box + box // board.cols for box in range(board.box_count))
    return tuple((box, box + board.cols, left, left + 1) for box, left in enumerate(lefts))


@cache
def _box_masks(board: Board) -> tuple[int, ...]:
    return tuple(sum(1 << slot for slot in sides) for sides in board.box_sides)


@cache
def _slot_boxes(board: Board) -> tuple[tuple[int, ...], ...]:
    return tuple(
        tuple(box for box, sides in enumerate(board.box_sides) if slot in sides)
        for slot in range(board.slot_count)
    )
