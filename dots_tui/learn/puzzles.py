"""Positions in which one or two lines win and the obvious one loses. `scripts/make_puzzles.py` makes them."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from functools import cache, lru_cache
from importlib.resources import files
from random import Random

from dots_tui.notation import parse_line, parse_size, square_name
from dots_tui.rules import Game

FILE = "puzzles.jsonl"
GRADES = ("easy", "medium", "hard")
GRADES_FROM = (1400, 1700)
"""The ratings at which medium and hard begin."""
IDEAS = {
    "double-cross": "gives back two boxes, so your opponent must draw next",
    "loop": "gives back four boxes, so your opponent must draw next",
    "middle": "opens two boxes in the middle, so they cannot be declined",
    "sacrifice": "gives boxes away early, because no safe line wins",
    "bigger-gift": "gives away more than it has to, and wins it back later",
    "counting": "leaves your opponent no safe line",
    "merge": "joins two chains into one long chain",
    "parity": "makes the number of long chains favour you",
}
"""What the winning line does, with the line as the subject."""


@dataclass(frozen=True)
class Puzzle:
    number: int
    size: str
    lines: str
    wins: str
    obvious: str
    ideas: tuple[str, ...]
    rating: int
    """From how often the computer's levels fail it."""

    @property
    def grade(self) -> str:
        return GRADES[sum(self.rating >= least for least in GRADES_FROM)]

    @property
    def game(self) -> Game:
        board = parse_size(self.size)
        return Game.of(board, (parse_line(board, name) for name in self.lines.split()))

    @property
    def winning_slots(self) -> list[int]:
        return [parse_line(parse_size(self.size), name) for name in self.wins.split()]

    @property
    def item(self) -> str:
        return f"puzzle:{self.number}"

    @property
    def explanation(self) -> str:
        return f"It {IDEAS[self.ideas[0]]}. The obvious {self.obvious} loses."

    def turned(self, random: Random) -> "Puzzle":
        """The same puzzle in one of the ways that its board can be turned or mirrored."""
        board = parse_size(self.size)
        across, down, transposed = (random.random() < 0.5 for _ in range(3))

        def moved(name: str) -> str:
            x, y = board.slot_square(parse_line(board, name))
            x, y = 2 * board.cols - x if across else x, 2 * board.rows - y if down else y
            return square_name(y, x) if transposed and board.rows == board.cols else square_name(x, y)

        lines, wins = (" ".join(map(moved, names.split())) for names in (self.lines, self.wins))
        return replace(self, lines=lines, wins=wins, obvious=moved(self.obvious))


@cache
def all_puzzles() -> tuple[Puzzle, ...]:
    """Progress is stored by number, so new puzzles go at the end."""
    rows = map(json.loads, files(__package__).joinpath(FILE).read_text().splitlines())
    return tuple(Puzzle(n, **row | {"ideas": tuple(row["ideas"].split())}) for n, row in enumerate(rows, 1))


def today() -> date:
    return datetime.now(UTC).date()


@lru_cache(maxsize=1)
def daily(day: date) -> Puzzle:
    """Every puzzle has its day before any has a second."""
    random = Random(0)
    order = sorted(all_puzzles(), key=lambda _: random.random())
    return order[day.toordinal() % len(order)]


def puzzle_to_share(puzzle: Puzzle, day: date, at_once: bool, days: int, way_there: str) -> str:
    """It gives nothing away."""
    feats = ", at the first try" * at_once + f". {days} days in a row" * (days > 1)
    return (
        f"I solved the Dots and Boxes puzzle of {day} ({puzzle.grade}){feats}. Can you? {way_there}".strip()
    )


@cache
def themed(theme: str) -> Sequence[Puzzle]:
    """The puzzles of a grade, or with an idea."""
    return [puzzle for puzzle in all_puzzles() if theme in (puzzle.grade, *puzzle.ideas)]
