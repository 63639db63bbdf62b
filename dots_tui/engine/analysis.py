"""Values within a time limit: exact if the search ends, and otherwise estimated."""

import math
import random
from collections.abc import Callable
from contextlib import suppress

from dots_tui.engine.answers import Analysis, Value
from dots_tui.engine.chains import LONG, Layout, members
from dots_tui.engine.judgement import Judgement
from dots_tui.engine.solver import Solver, Unsolved
from dots_tui.engine.timing import TimeLimit
from dots_tui.rules import Game

_CHAINS_SOLVED_IN_A_SECOND = 36.5
"""With luck. A long chain counts as half, since few searches need to open one."""
_CHAINS_A_DOUBLING = 1.3
_FEW_CHAINS = 12
_THINKING_SHARE = 0.9
"""The rest is for working out each line's value."""


def within_reach(layout: Layout, limit: TimeLimit) -> bool:
    """Whether an exact search has a fair chance of ending in time."""
    size = sum(1 if len(chain.boxes) < LONG else 0.5 for chain in layout.chains())
    return size <= _CHAINS_SOLVED_IN_A_SECOND + _CHAINS_A_DOUBLING * math.log2(max(limit.seconds, 0.001))


def always_solved(layout: Layout) -> bool:
    """Whatever the time limit: it is about as quick as asking the network, which never learnt the smallest."""
    return len(layout.chains()) <= _FEW_CHAINS


def _proof_is_late(layout: Layout, limit: TimeLimit) -> Callable[[], bool]:
    """A position out of reach still gets a moment, as the table may hold most of its proof."""
    if always_solved(layout):
        return lambda: False
    return limit.past(0.8 if within_reach(layout, limit) else 0.1)


def lead(game: Game) -> int:
    """The boxes that the mover owns, minus the opponent's."""
    return game.score[game.turn - 1] - game.score[2 - game.turn]


def _result(game: Game, value: int) -> float:
    margin = lead(game) + value
    return 0.5 if margin == 0 else float(margin > 0)


def value(solver: Solver, game: Game, limit: TimeLimit) -> Value:
    layout = Layout.of(game)

    def solved(time_is_up: Callable[[], bool]) -> Value | None:
        with solver.until(time_is_up), suppress(Unsolved):
            exact = solver.layout_value(layout)
            return Value(exact, exact=True, win=_result(game, exact))
        return None

    if found := solved(_proof_is_late(layout, limit)):
        return found
    judgement = Judgement(layout, lead(game))
    judgement.think(limit.past(1))
    # If the tree filled up early, the time that is left may yet be enough.
    return solved(limit.past(1)) or Value(judgement.value, exact=False, win=judgement.win)


def line_values(solver: Solver, game: Game, limit: TimeLimit) -> Analysis:
    layout, values = Layout.of(game), {}
    with solver.until(_proof_is_late(layout, limit)), suppress(Unsolved):
        for slot in members(layout.empty):
            values[slot] = solver.line_value(layout, slot)
    unsolved = [slot for slot in members(layout.empty) if slot not in values]
    if not unsolved:
        return Analysis(values, exact=True, win=_result(game, max(values.values(), default=0)))
    proved = max((_result(game, each) for each in values.values()), default=0)
    judgement = Judgement(layout, lead(game))
    judgement.think(limit.past(_THINKING_SHARE))
    return Analysis(values | judgement.line_values(unsolved), exact=False, win=max(proved, judgement.win))


def perfect_line(solver: Solver, game: Game, _limit: TimeLimit) -> int:
    """Any line of the best value. For positions so small that time is no concern."""
    values = solver.line_values(game)
    best = max(values.values())
    return random.choice([slot for slot in values if values[slot] == best])
