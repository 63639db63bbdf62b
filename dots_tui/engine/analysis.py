"""Values within a time limit: exact if the search ends, and otherwise estimated."""

import math
import random
from contextlib import suppress
from statistics import fmean

from dots_tui.engine.answers import Analysis, Value
from dots_tui.engine.captures import settle
from dots_tui.engine.chains import LONG, Layout, members
from dots_tui.engine.kernel.playout import play_down
from dots_tui.engine.solver import Solver, Unsolved
from dots_tui.engine.time_limit import TimeLimit
from dots_tui.rules import Game

_LEAF_CHAINS = 12
_PLAYOUTS_A_ROUND = 6
_CHAINS_SOLVED_IN_A_SECOND = 35.5
"""With luck. A long chain counts as half, since few searches need to open one."""
_CHAINS_A_DOUBLING = 1.3
_MAX_ROUNDS = 50


def within_reach(layout: Layout, limit: TimeLimit) -> bool:
    """Whether an exact search has a fair chance of ending in time."""
    size = sum(1 if len(chain.boxes) < LONG else 0.5 for chain in layout.chains())
    return size <= _CHAINS_SOLVED_IN_A_SECOND + _CHAINS_A_DOUBLING * math.log2(max(limit.seconds, 0.001))


def _exact_share(game: Game, limit: TimeLimit) -> float:
    """A position out of reach still gets a moment, as the table may hold most of its proof."""
    return 0.8 if within_reach(Layout.of(game), limit) else 0.1


def value(solver: Solver, game: Game, limit: TimeLimit) -> Value:
    def solved(share: float) -> Value | None:
        with solver.until(limit.past(share)), suppress(Unsolved):
            return Value(solver.value(game), exact=True)
        return None

    if found := Value(0, exact=True) if game.over else solved(_exact_share(game, limit)):
        return found
    estimate = Value(estimates(solver, [Layout.of(game)], limit)[0], exact=False)
    return solved(1) or estimate  # An estimate is quick, and the time that is left may yet be enough.


def line_values(solver: Solver, game: Game, limit: TimeLimit) -> Analysis:
    layout, values = Layout.of(game), {}
    with solver.until(limit.past(_exact_share(game, limit))), suppress(Unsolved):
        for slot in members(layout.empty):
            values[slot] = solver.line_value(layout, slot)
    unsolved = [slot for slot in members(layout.empty) if slot not in values]
    return Analysis(values | line_estimates(solver, layout, unsolved, limit), exact=not unsolved)


def perfect_line(solver: Solver, game: Game, _limit: TimeLimit) -> int:
    """Any line of the best value. For positions so small that time is no concern."""
    values = solver.line_values(game)
    best = max(values.values())
    return random.choice([slot for slot in values if values[slot] == best])


def line_estimates(solver: Solver, layout: Layout, slots: list[int], limit: TimeLimit) -> dict[int, int]:
    after = estimates(solver, [layout.without(slot) for slot in slots], limit) if slots else []
    return {slot: layout.line_value(slot, value) for slot, value in zip(slots, after, strict=True)}


def estimates(solver: Solver, layouts: list[Layout], limit: TimeLimit) -> list[int]:
    """Boxes on offer are counted exactly, and the rest by the mean of playouts with exact endings."""
    offers = [settle(layout) for layout in layouts]
    rests = {offer.rest.empty: offer.rest for offer in offers}
    samples: dict[int, list[int]] = {empty: [] for empty in rests}
    with solver.until(limit.past(1)), suppress(Unsolved):
        for _ in range(_MAX_ROUNDS):
            for empty, rest in rests.items():
                samples[empty] += _playouts(solver, rest)
    return [offer.value(_possible_value(offer.rest, samples[offer.rest.empty])) for offer in offers]


def _playouts(solver: Solver, layout: Layout) -> list[int]:
    solver.load(layout)
    start, results = solver.graphs[:1].copy(), []
    for _ in range(_PLAYOUTS_A_ROUND):
        solver.graphs[:1] = start
        gain, side = play_down(solver.graphs, _LEAF_CHAINS, random.getrandbits(62))
        results.append(gain + side * solver.graph_value())
    return results


def _possible_value(layout: Layout, samples: list[int]) -> int:
    """The nearest to their mean: a value is odd just when the number of boxes left is."""
    odd = layout.boxes_left % 2
    return 2 * round((fmean(samples or [0]) - odd) / 2) + odd
