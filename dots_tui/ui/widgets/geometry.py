"""Where the dots, slots and boxes of a board fall among a terminal's cells."""

from dataclasses import dataclass

from textual.geometry import Region, Size

from dots_tui.rules import Board

LEFT, RIGHT, TOP = 4, 2, 1
"""Room around the dots, for the coordinates and for labels that overhang."""
SMALLEST_PITCH, LARGEST_PITCH = 2, 16


@dataclass(frozen=True)
class Geometry:
    board: Board
    pitch: int
    """Rows from one dot to the next. A cell is half as wide as it is tall, so columns are twice that."""

    @classmethod
    def fitting(cls, board: Board, room: Size) -> "Geometry | None":
        across = (room.width - LEFT - RIGHT - 1) // (2 * board.cols)
        pitch = min(LARGEST_PITCH, across, (room.height - TOP - 1) // board.rows)
        if pitch > 6:  # An even pitch centres the letters, and a board this big can spare the row.
            pitch -= pitch % 2
        return cls(board, pitch) if pitch >= SMALLEST_PITCH else None

    @property
    def size(self) -> Size:
        return Size(
            LEFT + 2 * self.pitch * self.board.cols + 1 + RIGHT, TOP + self.pitch * self.board.rows + 1
        )

    def square(self, x: int, y: int) -> Region:
        """The cells of a square of the grid that dots, slots and boxes share."""
        return Region(
            LEFT + x // 2 * 2 * self.pitch + x % 2,
            TOP + y // 2 * self.pitch + y % 2,
            2 * self.pitch - 1 if x % 2 else 1,
            self.pitch - 1 if y % 2 else 1,
        )

    def slot_near(self, column: int, row: int) -> int | None:
        """The slot that a tap means. On a dot or amid a box no slot is nearer than another, so it means none."""
        side = 2 * self.pitch
        x, y = column - LEFT, 2 * (row - TOP)
        (col, off_x), (line, off_y) = (divmod(value + self.pitch, side) for value in (x, y))
        off_x, off_y = off_x - self.pitch, off_y - self.pitch
        middle = self.pitch - self.pitch // 3
        if abs(off_x) == abs(off_y) or min(abs(off_x), abs(off_y)) >= middle:
            return None
        if abs(off_x) < abs(off_y):
            return self.board.slot_at(2 * col, 2 * line + (1 if off_y > 0 else -1))
        return self.board.slot_at(2 * col + (1 if off_x > 0 else -1), 2 * line)


def middle_of(region: Region) -> tuple[int, int]:
    return region.x + region.width // 2, region.y + (region.height - 1) // 2
