"""What two people agree on before a game: its size, its clock, and perhaps a room."""

import re
from dataclasses import dataclass

from dots_tui.errors import Refused, quoted
from dots_tui.notation import parse_size
from dots_tui.notation.lines import squeezed
from dots_tui.play.games.classic import DEFAULT_BOARD, SMALLEST_SIDE
from dots_tui.play.games.clocks import TimeControl, parse_clock
from dots_tui.rules import Board

MAX_ROOM_CODE = 32
RATED_BOARD = Board(5, 5)


def parse_room_code(text: str) -> str:
    """Codes are shown inside a shell command, so they hold nothing that a shell would act on."""
    code = squeezed(text)
    if not (
        code[:1].isalnum() and len(code) <= MAX_ROOM_CODE and all(c.isalnum() or c in "-_." for c in code)
    ):
        raise Refused(
            "bad-room",
            f"{quoted(text)} is not a room code. Use up to {MAX_ROOM_CODE} letters, digits and dashes.",
        )
    return code


@dataclass(frozen=True)
class Terms:
    board: Board = DEFAULT_BOARD
    clock: TimeControl | None = None

    @property
    def may_be_rated(self) -> bool:
        """Not without a clock: a loser could sit on their move until the winner left."""
        return self.board == RATED_BOARD and self.clock is not None

    def __str__(self) -> str:
        return f"{self.board} {self.clock or 'none'}"


def parse_terms(text: str) -> Terms:
    """`SIZE CLOCK`, `SIZE`, or nothing for the usual terms."""
    spaced = " ".join(text.lower().split())  # A pattern would take quadratic time over a run of spaces.
    size, *clock = re.sub(" ?([x×+/]) ?", r"\1", spaced).split(maxsplit=1) or [str(DEFAULT_BOARD)]
    return Terms(parse_size(size, SMALLEST_SIDE), parse_clock(clock[0]) if clock else None)
