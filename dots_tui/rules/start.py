"""Where a game begins."""

from dataclasses import dataclass, replace

from dots_tui.errors import Refused
from dots_tui.rules.board import Board

MAX_SEATS = 4


@dataclass(frozen=True, slots=True)
class Start:
    board: Board
    drawn: int = 0
    """The preset lines, as a bit set."""
    score: tuple[int, ...] = (0, 0)
    """A count for each seat."""
    turn: int = 1

    def __post_init__(self) -> None:
        seated = 2 <= self.seats <= MAX_SEATS and 1 <= self.turn <= self.seats
        if self.drawn >> self.board.slot_count or not seated:
            raise Refused("bad-position", "That is not a position on this board.")
        closed = len(self._closed)
        if min(self.score) < 0 or sum(self.score) != closed:
            boxes = "1 box is" if closed == 1 else f"{closed} boxes are"
            raise Refused("bad-position", f"{boxes} closed, so the score must add up to {closed}.")

    @classmethod
    def of(cls, given: "Board | Start") -> "Start":
        return given if isinstance(given, Start) else cls(given)

    @property
    def seats(self) -> int:
        return len(self.score)

    def among(self, seats: int) -> "Start":
        """With that many seats. Those that are added have no boxes."""
        return replace(self, score=(*self.score, *[0] * seats)[:seats])

    @property
    def plain(self) -> bool:
        """Whether it is the empty board, with player 1 to open."""
        return not self.drawn and self.turn == 1

    @property
    def owners(self) -> tuple[int, ...]:
        """A score does not say whose each box is, so player 1 has the first ones."""
        owners = [0] * self.board.box_count
        in_order = (seat for seat, boxes in enumerate(self.score, 1) for _ in range(boxes))
        for box, seat in zip(self._closed, in_order, strict=True):
            owners[box] = seat
        return tuple(owners)

    @property
    def _closed(self) -> list[int]:
        masks = self.board.box_masks if self.drawn else ()
        return [box for box, mask in enumerate(masks) if self.drawn & mask == mask]
