"""An immutable game: drawing a line makes a new one."""

from collections.abc import Iterable
from dataclasses import dataclass

from dots_tui.errors import Refused
from dots_tui.rules.board import Board
from dots_tui.rules.start import Start


def other(player: int) -> int:
    return 3 - player


@dataclass(frozen=True, slots=True)
class Game:
    """Make one with `Game.of`. Players are 1, who opens on an empty board, 2, and so on up to `seats`."""

    board: Board
    lines: tuple[int, ...]
    """The slots drawn since the start, in order."""
    movers: tuple[int, ...]
    """Who drew each of `lines`."""
    drawn: int
    """Every line on the board, as a bit set."""
    owners: tuple[int, ...]
    """For each box, its owner, or 0."""
    turn: int
    """Who draws next. Means nothing once the game is over."""
    preset: Start | None = None
    """Where it began, unless that was the empty board."""
    seats: int = 2

    @classmethod
    def of(cls, board: Board | Start, lines: Iterable[int] = ()) -> "Game":
        start = Start.of(board)
        preset = None if start.plain else start
        return cls(start.board, (), (), start.drawn, start.owners, start.turn, preset, start.seats).play(
            *lines
        )

    @property
    def start(self) -> Start:
        return self.preset or Start(self.board, score=(0,) * self.seats)

    def play(self, *slots: int) -> "Game":
        masks, slot_boxes = self.board.box_masks, self.board.slot_boxes
        drawn, turn, owners, movers = self.drawn, self.turn, list(self.owners), list(self.movers)
        for slot in slots:
            if not 0 <= slot < len(slot_boxes):
                raise Refused("bad-line", "That line is not on this board.")
            if drawn >> slot & 1:
                raise Refused("line-taken", "That line is already drawn.")
            drawn |= 1 << slot
            movers.append(turn)
            closed = [box for box in slot_boxes[slot] if drawn & masks[box] == masks[box]]
            for box in closed:
                owners[box] = turn
            if not closed:
                turn = turn % self.seats + 1
        lines = self.lines + slots
        return Game(self.board, lines, tuple(movers), drawn, tuple(owners), turn, self.preset, self.seats)

    def after(self, line_count: int) -> "Game":
        """This game as it stood after its first `line_count` lines."""
        return Game.of(self.start, self.lines[:line_count])

    @property
    def over(self) -> bool:
        return self.drawn.bit_count() == self.board.slot_count

    @property
    def score(self) -> tuple[int, ...]:
        return tuple(map(self.owners.count, range(1, self.seats + 1)))

    @property
    def places(self) -> tuple[int, ...]:
        """Each player's, by their boxes. Equals share the better one."""
        score = self.score
        return tuple(1 + sum(more > boxes for more in score) for boxes in score)

    @property
    def winner(self) -> int | None:
        """None until every line is drawn; then the player, or 0 if first place is shared."""
        if not self.over:
            return None
        places = self.places
        return places.index(1) + 1 if places.count(1) == 1 else 0

    @property
    def empty_slots(self) -> list[int]:
        return [slot for slot in range(self.board.slot_count) if not self.is_drawn(slot)]

    @property
    def boxes_just_closed(self) -> tuple[int, ...]:
        """The boxes that the newest line won."""
        if not self.lines:
            return ()
        return tuple(box for box in self.board.slot_boxes[self.lines[-1]] if self.owners[box])

    def is_drawn(self, slot: int) -> bool:
        return bool(self.drawn >> slot & 1)

    def sides_drawn(self, box: int) -> int:
        return (self.drawn & self.board.box_masks[box]).bit_count()

    def closes(self, slot: int) -> int:
        """How many boxes a line in this empty slot would win."""
        return sum(self.sides_drawn(box) == 3 for box in self.board.slot_boxes[slot])

    def is_safe(self, slot: int) -> bool:
        """Whether a line in this empty slot would give no box its third side."""
        return all(self.sides_drawn(box) != 2 for box in self.board.slot_boxes[slot])
