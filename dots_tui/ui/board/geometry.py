"""Where the dots, slots and boxes of a board fall among a terminal's cells."""

from dataclasses import dataclass

from textual.geometry import Region, Size

from dots_tui.rules import Board

TOP = 1
"""Room above the dots, for the coordinates."""
SMALLEST_PITCH, LARGEST_PITCH = 2, 16
_MARGINS, _TIGHT_MARGINS = (4, 2), (3, 1)


@dataclass(frozen=True)
class Geometry:
    board: Board
    across: int
    down: int
    """Columns and rows from one dot to the next. A cell is half as wide as it is tall."""
    margins: tuple[int, int] = _MARGINS
    """Left and right of the dots, for the coordinates and for labels that overhang."""

    @classmethod
    def fitting(cls, board: Board, room: Size, stretch: bool = False) -> "Geometry | None":
        """With `stretch`, boxes may be wider than square, to give fingers all the width there is."""
        margins = _TIGHT_MARGINS if stretch else _MARGINS
        across = (room.width - sum(margins) - 1) // board.cols
        down = min(LARGEST_PITCH, across // 2, (room.height - TOP - 1) // board.rows)
        if down > 6:  # An even pitch centres the letters, and a board this big can spare the row.
            down -= down % 2
        if down < SMALLEST_PITCH:
            return None
        across = min(across, 3 * down + 1) if stretch else 2 * down
        spacious = across * board.cols + 1 + sum(_MARGINS) <= room.width
        return cls(board, across, down, _MARGINS if spacious else margins)

    @classmethod
    def smallest(cls, board: Board) -> "Geometry":
        return cls(board, 2 * SMALLEST_PITCH, SMALLEST_PITCH, _TIGHT_MARGINS)

    @property
    def size(self) -> Size:
        return Size(
            sum(self.margins) + self.across * self.board.cols + 1, TOP + self.down * self.board.rows + 1
        )

    @property
    def fine(self) -> bool:
        """Whether a finger would often hit the wrong slot."""
        return self.down < 4

    def square(self, x: int, y: int) -> Region:
        """The cells of a square of the grid that dots, slots and boxes share."""
        return Region(
            self.margins[0] + x // 2 * self.across + x % 2,
            TOP + y // 2 * self.down + y % 2,
            self.across - 1 if x % 2 else 1,
            self.down - 1 if y % 2 else 1,
        )

    def slot_near(self, column: int, row: int) -> int | None:
        """The slot that a tap means. On a dot or amid a box no slot is nearer than another, so it means none."""
        half = self.across * self.down  # Of a box's side, in units that columns and rows both divide.
        x, y = 2 * self.down * (column - self.margins[0]), 2 * self.across * (row - TOP)
        (col, off_x), (line, off_y) = (divmod(value + half, 2 * half) for value in (x, y))
        off_x, off_y = off_x - half, off_y - half
        if abs(off_x) == abs(off_y) or 3 * min(abs(off_x), abs(off_y)) >= 2 * half:
            return None
        if abs(off_x) < abs(off_y):
            return self.board.slot_at(2 * col, 2 * line + (1 if off_y > 0 else -1))
        return self.board.slot_at(2 * col + (1 if off_x > 0 else -1), 2 * line)


def middle_of(region: Region) -> tuple[int, int]:
    return region.x + region.width // 2, region.y + (region.height - 1) // 2
