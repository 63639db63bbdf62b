"""Where a game begins."""

from dataclasses import dataclass

from dots_tui.errors import Refused
from dots_tui.rules.board import Board


@dataclass(frozen=True, slots=True)
class Start:
    board: Board
    drawn: int = 0
    """The preset lines, as a bit set."""
    score: tuple[int, int] = (0, 0)
    turn: int = 1

    def __post_init__(self) -> None:
        if self.drawn >> self.board.slot_count or self.turn not in (1, 2):
            raise Refused("bad-position", "That is not a position on this board.")
        closed = len(self._closed)
        if min(self.score) < 0 or sum(self.score) != closed:
            boxes = "1 box is" if closed == 1 else f"{closed} boxes are"
            raise Refused("bad-position", f"{boxes} closed, so the score must add up to {closed}.")

    @classmethod
    def of(cls, given: "Board | Start") -> "Start":
        return given if isinstance(given, Start) else cls(given)

    @property
    def plain(self) -> bool:
        """Whether it is the empty board, with player 1 to open."""
        return not self.drawn and self.turn == 1

    @property
    def owners(self) -> tuple[int, ...]:
        """A score does not say whose each box is, so player 1 has the first ones."""
        owners = [0] * self.board.box_count
        for count, box in enumerate(self._closed):
            owners[box] = 1 if count < self.score[0] else 2
        return tuple(owners)

    @property
    def _closed(self) -> list[int]:
        masks = self.board.box_masks if self.drawn else ()
        return [box for box, mask in enumerate(masks) if self.drawn & mask == mask]
