"""What two people agree on before a game, and whose rating it then moves."""

import re
from dataclasses import dataclass
from typing import Literal

from dots_tui.errors import Refused, quoted
from dots_tui.games.clocks import TimeControl, parse_clock
from dots_tui.games.records import GameRecord, Live
from dots_tui.notation import parse_start, start_name
from dots_tui.notation.lines import squeezed
from dots_tui.rules import Board, Start
from dots_tui.solo.setup import SMALLEST_SIDE, USUAL_START

MAX_ROOM_CODE = 32
RATED_START = Start(Board(5, 5))
RATED_GAMES_PER_PAIR = 5
FULL_GAME_LINES = 10
"""A game that ends sooner was given up, not won."""
Exemption = Literal["against a bot", "against a provisional rating", "given up early"]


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
    start: Start = USUAL_START
    clock: TimeControl | None = None

    @classmethod
    def of(cls, record: GameRecord) -> "Terms":
        clocks = record.live and record.live.clocks
        return cls(record.game.start, clocks.control if clocks else None)

    @property
    def board(self) -> Board:
        return self.start.board

    @property
    def correspondence(self) -> bool:
        return bool(self.clock and self.clock.days)

    @property
    def may_be_rated(self) -> bool:
        """Not without a clock: a loser could sit on their move until the winner left."""
        return self.start == RATED_START and self.clock is not None and not self.correspondence

    def __str__(self) -> str:
        return f"{start_name(self.start)} {self.clock or 'none'}"


def parse_terms(text: str) -> Terms:
    """`SIZE CLOCK`, `SIZE`, or nothing for the usual terms."""
    spaced = " ".join(text.lower().split())  # A pattern would take quadratic time over a run of spaces.
    size, *clock = re.sub(" ?([x×+/]) ?", r"\1", spaced).split(maxsplit=1) or [start_name(USUAL_START)]
    return Terms(parse_start(size, SMALLEST_SIDE), parse_clock(clock[0]) if clock else None)


def is_bot(record: GameRecord, side: int) -> bool:
    return record.bots[side - 1] or bool(record.live and record.live.known_bots[side - 1])


def exemption(record: GameRecord, live: Live, side: int) -> Exemption | None:
    """Why this rated game leaves that side's rating alone, as things stand."""
    me, them, won = side - 1, 2 - side, record.winner == side
    # A loser cannot take away the winner's points by turning into a bot in mid-game.
    if not is_bot(record, side) and (live.known_bots[them] or (record.bots[them] and not won)):
        return "against a bot"
    if live.established[me] and not live.established[them]:
        return "against a provisional rating"
    if won and len(record.game.lines) < FULL_GAME_LINES:
        return "given up early"
    return None
