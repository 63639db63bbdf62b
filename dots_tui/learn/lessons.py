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
"""It takes every box that it is offered, which the basics teach how to punish."""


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
    """What is too long for a step, to be read before them."""

    @property
    def item(self) -> str:
        return f"lesson:{self.key}"

    def has_reached(self, key: str) -> bool:
        """Whether it is that lesson or a later one, and so may use its terms."""
        return LESSONS.index(self) >= LESSONS.index(lesson_named(key))


def _lesson(key: str, title: str, summary: str, *steps: Step, why: str = "") -> Lesson:
    return Lesson(key, title, summary, steps, why)


def basics_done(completed: Collection[str]) -> bool:
    return all(lesson.item in completed for lesson in BASICS)


def lesson_named(key: str) -> Lesson:
    return next(lesson for lesson in LESSONS if lesson.key == key)


BASICS = (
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
FOR_5X5 = (
    _lesson(
        "control",
        "What control is worth",
        "Keep it only if it pays",
        Step(
            "5x5 j9 h5 c4 b1 j7 g6 e6 k10 k4 b7 g4 g10 e8 a4 c2 b9 d11 k2 c6 i2 d9 e2 h11 f1 k6 e4 f11 a10 "
            "g8 h1 i6 h7 j5 j11",
            "A chain of four is open. Control of the rest, chains of 3, 5 and 11, is worth 11. Is that worth "
            "handing back two?",
            "11 is more than 2, so you keep control. You win 17-8.",
        ),
        Step(
            "5x5 d9 d5 b5 k8 g10 i4 g6 j5 f11 h11 b3 f5 c8 d1 f3 h5 c6 a2 j9 g2 b9 k10 h1 c10 d3 k2 k6 g8 j1 "
            "a10 b11 e10 d11 f9 b7 a8 a6 i10 j11 h9 b1",
            "A chain of three is open. The rest, a chain of seven and two loops of four, is worth only 1. "
            "Choose, and finish the turn.",
            "1 is less than 2, so take all three and open a loop. You win 13-12.",
        ),
        Step(
            "5x5 j7 c10 f1 k8 c6 e8 f7 d3 d7 c4 c2 h11 k10 a2 g2 a4 i2 g6 a6 e10 f11 a10 j3 a8 g4 i4 i10 k6 "
            "h7 k2 j1 b9 b11 e2 d1 f3 j9 i8 j11 d5",
            "A loop of four is open, so control costs four. Chains of five and six and another loop are "
            "left. Count, then choose.",
            "1 + 2 - 4 + 4 = 3, which is less than 4. So take all four. You win 13-12.",
        ),
        why="To keep control you hand back two boxes of each chain, and four of each loop. So count:\n\n"
        "each chain: its length - 4\neach loop: its length - 8\nand add 4 for the last chain\n\n"
        "That is your lead if you keep it to the end. A low count can be worth up to 4, as you may let "
        "go. Keep control if it is worth more than you hand back.",
    ),
    _lesson(
        "which",
        "Which to open",
        "Make control as dear as you can",
        Step(
            "5x5 d1 j9 d7 i8 h3 h9 k6 e6 b3 i4 a10 i10 k2 h1 j3 g6 b7 b9 b5 d9 f11 e2 f9 a2 i6 f3 d11 e4 k10 "
            "j11 c4 a4 c8 e8 a8",
            "You must open something. Choose a chain that gives your opponent fewer boxes than they would "
            "hand back.",
            "As a rule, open a chain of three first: control takes one box and gives you two. You win 13-12.",
        ),
        Step(
            "5x5 f7 a4 h9 c4 h3 c2 c10 d1 g6 e8 k6 k8 g4 a6 e4 d7 b11 g10 j7 k4 e10 f1 g2 k2 k10 h7 b7 a8 "
            "j11 j3 b1 i2 j1 h1 b3 b5 c6 a2",
            "There is no chain of three, but two chains and two loops. Open the one where control costs most "
            "and wins least.",
            "With no chain of three, open the shortest loop. You win 13-12. Anything else loses 11-14.",
        ),
        Step(
            "5x5 h1 f7 a4 d3 h7 e10 b7 k2 h3 d11 g10 k4 b11 j7 c2 a10 c6 f5 i6 a8 k10 d7 j1 f3 c4 j9 b1 h9 "
            "e8 i4 f1 i10 h11 j11",
            "An exception. Control counts only -1 here, so your opponent will let it go. The chain of three "
            "loses. What wins?",
            "When control counts from -1 to 1, a loop of four nearly always comes first. You win 13-12.",
        ),
    ),
    _lesson(
        "lost-fight",
        "A lost chain fight",
        "Play for loops and sacrifices",
        Step(
            "5x5 d1 d5 a2 a4 b1 b5 e2 i4 f1 a6 f9 k6 i8 d7 j9 j5 f11 a10 i10 b9 i2 h7 h1 f5 d11 c10 b11 a8 "
            "e8 g6 j1",
            "You went first, and three long chains give Blue control. Make it dear: close a quad, which is a "
            "loop of four.",
            "A quad costs control four boxes and wins none. You win 13-12. The other safe lines lose 9-16.",
        ),
        Step(
            "5x5 c6 f7 c10 j11 h1 k6 d1 h3 i6 h11 f9 f1 a4 i4 d5 d3 d11 c8 k10 k4 b3 j1 a8 i8 k2 b1 f11 f3 "
            "b11 a6",
            "Every safe line loses. Sacrifice one box now, so that what is left can form loops, and not one "
            "huge chain.",
            "You still have to open, but with loops of four and six, control is too dear. You win 14-11.",
        ),
    ),
    _lesson(
        "opening",
        "The opening",
        "Settle the count early",
        Step(
            "5x5 f3 g6 b5 f5 i6 c8 j9 d3 e2 j7 b9 i4 d5 d7 j3 h3 f9 f11 i2 k10",
            "You went first, and want two long chains. The middle holds one. Start another below it, before "
            "Blue can join them.",
            "Two long chains, each in a region of its own. You win 14-11, and every other line loses.",
        ),
        Step(
            "5x5 g8 j3 e8 j7 c6 g6 f3 i6 f5 i10 b7 e2 c8 j1 h3 h9 e10 c2 i4 f11 d5",
            "You went second, and want an odd count. There are two long chains. One line on the rim makes a "
            "third.",
            "An edge move made a short chain long. You win 15-10, and every other line loses.",
        ),
        why="A 5x5 game is often decided while half of its slots are empty.\n\n"
        "Walls of lines divide the board into regions, and a roomy region tends to hold one long chain. "
        "The first player builds for two or four, and the second for one or three.\n\n"
        "Lines on the rim often settle whether a corner's chain is short or long.",
    ),
)
LESSONS = BASICS + FOR_5X5
