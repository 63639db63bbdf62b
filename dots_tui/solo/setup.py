"""What a Classic game is played on and against whom, and when that calls for a new game."""

from dataclasses import dataclass, replace

from dots_tui.destination import Destination
from dots_tui.engine import LEVELS
from dots_tui.errors import Refused, quoted
from dots_tui.games.records import GameRecord
from dots_tui.games.state import SeatState
from dots_tui.notation.lines import squeezed
from dots_tui.notation.positions import rim_name
from dots_tui.rules import Board, Game, Start

SMALLEST_SIDE = 2
USUAL_START = Start(Board(5, 5))
OPPONENTS = (*LEVELS, "friend")


def parse_opponent(text: str) -> str:
    if (opponent := squeezed(text)) not in OPPONENTS:
        raise Refused(
            "bad-opponent", f"{quoted(text)} is not an opponent. Choose from {', '.join(OPPONENTS)}."
        )
    return opponent


@dataclass(frozen=True)
class Setup:
    start: Start = USUAL_START
    opponent: str = "medium"
    side: int = 1
    """Which player you are against the computer."""
    seats: tuple[str, ...] = ()
    """With a friend: as `GameRecord.seats`."""

    @classmethod
    def of(cls, state: SeatState) -> "Setup":
        record = state.record
        return cls(laid_out(record), record.opponent, state.you or 1, record.seats)

    def new_game(self, player_id: int, opener: int | None = None) -> GameRecord:
        start = replace(self.start.among(len(self.seats) or 2), turn=opener or self.start.turn)
        first, second = (
            player_id if self.opponent == "friend" or side == self.side else None for side in (1, 2)
        )
        return GameRecord(0, "classic", Game.of(start), (first, second), self.opponent, seats=self.seats)


def laid_out(record: GameRecord) -> Start:
    """Its start as it was chosen, before seats were added and the opening line was passed on."""
    start = record.game.start
    if not record.at_keyboard:
        return start
    first = replace(start, turn=1).among(2)
    return first if first.plain or rim_name(first) or start.turn > 2 else start.among(2)


def undo_point(state: SeatState) -> int | None:
    """How many lines Undo would keep: all those before this seat's last one."""
    return max((index for index, mover in enumerate(state.game.movers) if mover in state.sides), default=None)


def under_way(state: SeatState) -> bool:
    """Whether a new game would throw away lines of the player's."""
    return not state.record.over and undo_point(state) is not None


def asked_for(destination: Destination, state: SeatState) -> Setup | None:
    """The new game that a command line asks for, if the open one will not do."""
    if not (destination.board or destination.opponent):
        return None
    now = Setup.of(state)
    start = Start.of(destination.board) if destination.board else now.start
    opponent, seats = (
        (destination.opponent, destination.seats) if destination.opponent else (now.opponent, now.seats)
    )
    wanted = Setup(start, opponent, 1 if opponent == "friend" else now.side, seats)
    return wanted if wanted != now or state.record.over else None


def needs_new_game(setup: Setup, state: SeatState) -> bool:
    """Only another level of the computer can take over a game in progress."""
    now = Setup.of(state)
    both_levels = setup.opponent in LEVELS and now.opponent in LEVELS
    return state.record.over or (replace(setup, opponent=now.opponent) if both_levels else setup) != now
