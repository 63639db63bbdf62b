"""How Club and Veteran compare lines: by counting out the boxes that each side would get."""

from random import Random

from dots_tui.engine.captures import settle
from dots_tui.engine.chains import Layout
from dots_tui.engine.club import Shortlist
from dots_tui.engine.kernel.playout import play_down
from dots_tui.engine.solver import Solver, Unsolved
from dots_tui.rules import Game

_LAST_CHAINS = 6
"""A playout is solved from this many."""


def best_of(solver: Solver, game: Game, shortlist: Shortlist) -> int:
    """The first of equals. Only exact values come from the solver, so what its table holds changes nothing."""
    layout, random = Layout.of(game), Random(shortlist.seed)
    if not shortlist.playouts:
        return _solved_best(solver, layout, shortlist.slots)
    try:
        return max(
            shortlist.slots, key=lambda slot: _counted(solver, layout, slot, shortlist.playouts, random)
        )
    except Unsolved:  # More chains than the kernel holds.
        return shortlist.slots[0]


def _solved_best(solver: Solver, layout: Layout, slots: tuple[int, ...]) -> int:
    best, value = slots[0], solver.line_value(layout, slots[0])
    for slot in slots[1:]:
        if solver.line_at_least(layout, slot, value + 1):
            best, value = slot, solver.line_value(layout, slot)
    return best


def _counted(solver: Solver, layout: Layout, slot: int, playouts: int, random: Random) -> int:
    """The line's margins added up, when both sides go on giving the least and keeping control."""
    offer, total = settle(layout.without(slot)), 0
    solver.load(offer.rest)
    start = solver.graphs[:1].copy()
    for _ in range(playouts):
        solver.graphs[:1] = start
        gain, side = play_down(solver.graphs, _LAST_CHAINS, random.getrandbits(62))
        total += layout.line_value(slot, offer.value(gain + side * solver.graph_value()))
    return total
