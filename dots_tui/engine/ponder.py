"""Expert's thinking on the opponent's time. It leaves a tree and proofs, which the next search finds."""

from contextlib import suppress

from dots_tui.engine.analysis import lead, within_reach
from dots_tui.engine.captures import settle
from dots_tui.engine.chains import Layout
from dots_tui.engine.judgement import Judgement
from dots_tui.engine.solver import Solver, Unsolved
from dots_tui.engine.time_limit import TimeLimit
from dots_tui.rules import Game

_TREE_SECONDS = 1
"""A tree that grew for long would be cleared to make room for the next search."""
_A_MOMENT = TimeLimit(0.002)
"""What can be solved in this needs no preparing."""


def ponder(solver: Solver, game: Game, limit: TimeLimit) -> None:
    """Ranks the mover's lines, then proves who wins after each: the first thing that Expert will ask."""
    offer = settle(Layout.of(game))
    layout, ahead = offer.rest, lead(game) + offer.boxes
    if within_reach(layout, _A_MOMENT):
        return
    judgement = Judgement.for_play(layout, ahead)
    judgement.think(lambda: limit.elapsed >= min(limit.seconds, _TREE_SECONDS))
    if within_reach(layout, limit):
        with solver.until(limit.past(1)), suppress(Unsolved):
            for slot in judgement.ranked([chain.opening for chain in layout.chains()]):
                solver.line_at_least(layout, slot, -ahead)
