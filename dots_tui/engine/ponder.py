"""Expert's thinking on the opponent's time. All that it leaves is proofs in the solver's table."""

from contextlib import suppress

from dots_tui.engine.analysis import within_reach
from dots_tui.engine.captures import settle
from dots_tui.engine.chains import Layout
from dots_tui.engine.solver import Solver, Unsolved
from dots_tui.engine.time_limit import TimeLimit
from dots_tui.rules import Game


def ponder(solver: Solver, game: Game, limit: TimeLimit) -> None:
    """Proves who wins after each line that the mover may draw, the likeliest first: Expert's next question."""
    offer = settle(Layout.of(game))
    to_draw = game.score[2 - game.turn] - game.score[game.turn - 1] - offer.boxes
    if within_reach(offer.rest, limit):
        with solver.until(limit.past(1)), suppress(Unsolved):
            for chain in sorted(offer.rest.chains(), key=lambda chain: len(chain.boxes)):
                solver.line_at_least(offer.rest, chain.opening, to_draw)
