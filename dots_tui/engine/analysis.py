"""Values within a time limit: exact if the search ends, and otherwise estimated."""

import math
import random
from collections.abc import Callable
from contextlib import suppress

from dots_tui.engine.answers import Analysis, Value
from dots_tui.engine.captures import settle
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
_RANKING_SECONDS = 0.1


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


def candidates(layout: Layout) -> list[int]:
    """Lines that include a best one: those that give away least first, and otherwise in random order."""
    offer = settle(layout)
    if offer.take is not None:
        return [offer.take] if offer.free or offer.decline is None else [offer.take, offer.decline]
    chains = layout.chains()
    random.shuffle(chains)
    return [chain.opening for chain in sorted(chains, key=lambda chain: len(chain.boxes))]


def line_values(solver: Solver, game: Game, limit: TimeLimit) -> Analysis:
    """Who wins is proved first. It is most of what an estimate is for, and the table keeps the work."""
    layout, values, results = Layout.of(game), dict[int, int](), dict[int, float]()
    with solver.until(_proof_is_late(layout, limit)), suppress(Unsolved):
        if not always_solved(layout):
            _prove_result(solver, game, Judgement(layout, lead(game)), results)
        for slot in members(layout.empty):
            values[slot] = solver.line_value(layout, slot)
    results |= {slot: _result(game, value) for slot, value in values.items()}
    if len(values) == len(game.empty_slots):
        return Analysis(values, exact=True, win=max(results.values(), default=_result(game, 0)), wins=results)
    return _estimate(game, values, results, limit.past(_THINKING_SHARE))


def line_chances(solver: Solver, game: Game, limit: TimeLimit) -> Analysis:
    """An estimate, which takes long only while there is hope of proving who wins."""
    layout, results = Layout.of(game), dict[int, float]()
    judgement = Judgement(layout, lead(game))
    judgement.think(lambda: limit.elapsed >= min(_RANKING_SECONDS, limit.seconds * _THINKING_SHARE))
    if within_reach(layout, limit):
        with solver.until(limit.past(_THINKING_SHARE)), suppress(Unsolved):
            _prove_result(solver, game, judgement, results)
    return _estimate(game, {}, results, lambda: True)


def _prove_result(solver: Solver, game: Game, judgement: Judgement, results: dict[int, float]) -> None:
    """Adds the result of each line, likeliest first, until one wins."""
    layout, to_draw = Layout.of(game), -lead(game)
    may_draw = (to_draw + layout.boxes_left) % 2 == 0
    for slot in judgement.ranked(candidates(layout)):
        if solver.line_at_least(layout, slot, to_draw + 1):
            results[slot] = 1.0
            return
        results[slot] = 0.5 if may_draw and solver.line_at_least(layout, slot, to_draw) else 0.0


def _estimate(
    game: Game, values: dict[int, int], results: dict[int, float], time_is_up: Callable[[], bool]
) -> Analysis:
    """The network fills in what has not been proved."""
    layout = Layout.of(game)
    judgement, slots = Judgement(layout, lead(game)), candidates(layout)
    if hopeful := [slot for slot in slots if results.get(slot, 1) == 1]:
        judgement.search_only(hopeful)
    judgement.think(time_is_up)
    wins = judgement.line_wins(game.empty_slots) | results
    win = max(wins[slot] for slot in [*slots, *results])
    guesses = judgement.line_values([slot for slot in wins if slot not in values])
    for slot in guesses.keys() & results:
        while gap := results[slot] - _result(game, guesses[slot]):
            guesses[slot] += 2 if gap > 0 else -2
    return Analysis(values | guesses, False, win, {slot: min(win, each) for slot, each in wins.items()})


def perfect_line(solver: Solver, game: Game, _limit: TimeLimit) -> int:
    """Any line of the best value. For positions so small that time is no concern."""
    values = solver.line_values(game)
    best = max(values.values())
    return random.choice([slot for slot in values if values[slot] == best])
