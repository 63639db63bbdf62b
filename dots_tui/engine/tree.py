"""Monte Carlo tree search, for positions that cannot be solved yet.

The tree holds safe lines and sacrifices of one or two boxes. Each playout ends in an exact search,
so chain parity is fought over without any rule of thumb about it.
"""

import math
import random
from contextlib import suppress
from dataclasses import dataclass, field

from dots_tui.engine.chains import LONG, Layout, members
from dots_tui.engine.kernel.playout import play, play_down
from dots_tui.engine.solver import Solver, Unsolved
from dots_tui.engine.time_limit import TimeLimit

LEAF_CHAINS = 19
"""A playout is solved exactly once this few chains are left."""
_EXPLORATION = 0.5
_VISITS_TO_EXPAND = 4
_PRIOR_VISITS = 4
_PRIOR_WIN_RATE = (0.5, 0.3, 0.2)  # by the boxes that a move gives away


@dataclass(slots=True)
class _Node:
    chain: int
    wins: float
    """For the player who opened `chain`."""
    visits: int = _PRIOR_VISITS
    children: list["_Node"] = field(default_factory=list)

    def most_promising(self) -> "_Node":
        spread = _EXPLORATION * math.sqrt(math.log(self.visits))
        return max(self.children, key=lambda node: node.wins / node.visits + spread / math.sqrt(node.visits))


def likeliest_win(solver: Solver, layout: Layout, slots: list[int], target: int, limit: TimeLimit) -> int:
    """Which of these lines, none of which opens a long chain, most often reaches the target."""
    root = _Node(-1, 0)
    with solver.until(limit.past(1)), suppress(Unsolved):
        chains = solver.load(layout)
        start = solver.graphs[:1].copy()
        root.children = [child for child in _children(solver) if chains[child.chain].opening in slots]
        while True:
            solver.graphs[:1] = start
            _visit(solver, root, target)
    if not root.children:
        return slots[0]
    return chains[max(root.children, key=lambda node: node.wins).chain].opening


def _visit(solver: Solver, node: _Node, target: int) -> bool:
    """Plays one game on from the solver's graph. Returns whether its mover reached the target."""
    if node.visits == _PRIOR_VISITS + _VISITS_TO_EXPAND and not node.children:
        node.children = _children(solver)
    if node.children:
        child = node.most_promising()
        reached = not _visit(solver, child, 1 - target - play(solver.graphs, child.chain))
    else:
        gain, side = play_down(solver.graphs, LEAF_CHAINS, random.getrandbits(62))
        reached = (
            solver.graph_at_least(target - gain) if side > 0 else not solver.graph_at_least(1 - target + gain)
        )
    node.visits += 1
    node.wins += not reached
    return reached


def _children(solver: Solver) -> list[_Node]:
    chains, lengths = int(solver.graphs["chains"][0]), solver.graphs["length"][0].tolist()
    if chains.bit_count() <= LEAF_CHAINS:
        return []
    short = [chain for chain in members(chains) if lengths[chain] < LONG]
    random.shuffle(short)
    return [_Node(chain, _PRIOR_WIN_RATE[lengths[chain]] * _PRIOR_VISITS) for chain in short]
