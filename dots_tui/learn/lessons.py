"""The lessons. Each step is a position in which the player must find the best turn.

The solver checks what these texts say, in `tests/learn/test_lessons.py`.
"""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from dots_tui.engine.chains import Chain, structure
from dots_tui.notation import gamefile
from dots_tui.rules import Game

FIRST_OPPONENT = "medium"
"""It takes every box that it is offered, which the lessons teach how to punish."""


@dataclass(frozen=True)
class Step:
    position: str
    task: str
    moral: str
    """Shown once the player has found it."""

    @property
    def game(self) -> Game:
        return gamefile.parse(self.position).game

    @cached_property
    def opened_loop(self) -> Chain | None:
        """The loop that the position's last line opened."""
        game = self.game
        loops = structure(game.after(len(game.lines) - 1)).loops
        return next((loop for loop in loops if game.lines[-1] in loop.slots), None)


@dataclass(frozen=True)
class Lesson:
    key: str
    title: str
    summary: str
    steps: tuple[Step, ...]
    why: str = ""
    """An argument that is too long for a step, to be read before them."""

    @property
    def item(self) -> str:
        return f"lesson:{self.key}"

    def has_reached(self, key: str) -> bool:
        """Whether it is that lesson or a later one, and so may use its terms."""
        return LESSONS.index(self) >= LESSONS.index(lesson_named(key))


def _lesson(key: str, title: str, summary: str, *steps: Step, why: str = "") -> Lesson:
    return Lesson(key, title, summary, steps, why)


def all_done(completed: Collection[str]) -> bool:
    return all(lesson.item in completed for lesson in LESSONS)


def lesson_named(key: str) -> Lesson:
    return next(lesson for lesson in LESSONS if lesson.key == key)


LESSONS = (
    _lesson(
        "safe",
        "Safe lines",
        "Never draw a third side for nothing",
        Step(
            "3x3 c2 a6 d5 d1 f3 c4 d7 f7 b7 a2 g4 g6 a4",
            "A box with three sides can be taken. A safe line gives no box its third side. Draw one.",
            "No safe line is left, so your opponent must give boxes away. You win 9-0.",
        ),
        Step(
            "3x3 a2 e4 b7 d5 b5 a4 f7 f3 d7 e2 d1 g6 f1",
            "Whoever closes a box must draw again. Take the box on offer, then draw a safe line.",
            "One box, then the last safe line. You win 5-4.",
        ),
    ),
    _lesson(
        "count",
        "Counting safe lines",
        "Make your opponent run out first",
        Step(
            "3x3 d5 d7 a2 b7 g4 d1 d3 g6 f7 b5 f3 f1",
            "Three lines are safe, but each spoils others. Draw the one that leaves your opponent none.",
            "After b3 your opponent must give boxes away, and you win 7-2. The other two leave one safe line.",
        ),
    ),
    _lesson(
        "chains",
        "Chains",
        "When you must give, give little",
        Step(
            "3x3 e6 b5 g2 d3 b7 a2 e4 d1 f5 f1 b1 d7 a4",
            "Boxes with two sides form chains, numbered by length. Open one and all of it falls. "
            "No line is safe: give the least.",
            "Your opponent takes one box and must draw again, which opens the chain of eight. You win 8-1.",
        ),
    ),
    _lesson(
        "double-cross",
        "The double-cross",
        "Give back two boxes, keep control",
        Step(
            "3x3 e6 d1 b1 f3 d7 f1 b5 a6 f7 g4 d3 c4 a2 b3 a4 c2",
            "Take these two boxes and you must open the chain of five. Instead, hand them back with one line.",
            "That is the double-cross. Your opponent takes two, then must open the five. You win 7-2.",
        ),
        Step(
            "3x3 f1 b7 a6 e2 g4 f7 d1 f5 a2 d5 c4 d7 b3 a4",
            "A long chain has three boxes or more. This one is open: take all but two, then double-cross.",
            "You kept control: your opponent must open the last chain too. You win 7-2.",
        ),
    ),
    _lesson(
        "loops",
        "Loops",
        "Control of a loop costs four boxes",
        Step(
            "3x3 g4 d1 a6 f5 f7 d5 c2 a2 g2 c4 b7 f1 d7 a4 e4",
            "A loop is a chain that joins itself. The marked loop of four is open. Hand it back as two pairs.",
            "Four boxes bought you the chain of five. You win 5-4.",
        ),
        Step(
            "3x4 f7 d5 b7 b1 d3 i2 i4 f3 b3 g6 f1 a6 g4 d1 i6 h1 d7 a4 c4",
            "A loop of six is open, and a chain of six waits. Take all but four, then hand those back.",
            "Two from the loop and all six from the chain. You win 8-4.",
        ),
    ),
    _lesson(
        "middle",
        "Open two in the middle",
        "A gift that cannot be handed back",
        Step(
            "3x3 b5 b7 d5 a4 g2 e6 c2 a2 e4 g4 g6 d1 f1",
            "You must open the chain of two. Open it so that your opponent cannot double-cross you.",
            "Split by c6, the two boxes cannot be handed back. The chain of seven is yours: you win 7-2.",
        ),
    ),
    _lesson(
        "parity",
        "Chain parity",
        "Count the long chains before they form",
        Step(
            "3x3 d7 g6 f7 a2 a4 c2 a6 c6 d3",
            "3x3 has 16 dots. You went second, so the last turn is yours if the long chains are odd. "
            "Make exactly one.",
            "One long chain, and you win 6-3. With c4 there would be two, and you would lose 4-5.",
        ),
        Step(
            "5x5 a8 d3 e8 k8 b7 h1 g10 f5 a6 h11 d11 a10 j3 f9 i4 h7 c10 i8 g4 d1 d5 g6 b1 a4 k10 j1 g2 f1 "
            "j11 a2",
            "5x5 has 36 dots. You went first, so you want an even number of long chains. "
            "There are three. Make a fourth.",
            "Four long chains, and you win 18-7. Parity is a guide, though, and not a law.",
        ),
        why="Whoever keeps control takes the last chain, and so has the last turn.\n\n"
        "A game has one turn for each dot, and one more for each line that closes two boxes. "
        "Handing back every long chain but the last makes one such line each. So:\n\n"
        "turns = dots + long chains - 1\n\n"
        "Odd turns are the first player's, who therefore wants dots + long chains to be even: that is parity.",
    ),
    _lesson(
        "change",
        "Changing the count",
        "Join two chains, or sacrifice a box",
        Step(
            "3x3 g6 e4 d1 e2 g4 g2 b7 c6 b1 f7 c4 a4 a2",
            "You are the second player, and two long chains is an even number. Join them into one.",
            "One chain of nine, which your opponent must open. You win 9-0.",
        ),
        Step(
            "3x3 e6 c6 f1 b1 d3 a2 c4 f3 a6 f7 g4",
            "Both safe lines would make a second long chain. Sacrifice one box to chop it before it forms.",
            "One box keeps the count at one, and you win 6-3. Either safe line loses 2-7.",
        ),
    ),
)
