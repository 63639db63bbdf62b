"""Which move to try first: the lowest order.

A move that leaves a simpler graph is cheap to prove, and one that has just worked elsewhere is likely
to lead to graphs that are already in the table.
"""

import numpy as np

from dots_tui.engine.kernel.compiler import Array, Record, byte, compiled, lowest
from dots_tui.engine.kernel.graph import GROUND, LONG, far_end, fork_arms

_PER_BOX_GIVEN = 64
_BY_SUM_OF_DEGREES = np.array([160, 0, 0, 20, 32, 0, -112, -64, -64])
"""Of the two ends, where the rim counts 0: between two forks is best."""
_PER_END_GROUNDED = -32
_PER_SHORT_ARM_JOINED = -20
_MAKES_LONG_CHAIN = -20
_FULL_HISTORY = 700
_MEMORY_SHIFT = 3  # each outcome replaces an eighth of a move's history


@compiled
def rank(graph: Record, moves: Array, chains: int, history: Array, next_turn: Array) -> None:
    """`history` is that of this depth, and `next_turn` that of two moves deeper."""
    forks = graph.forks if chains else 0
    while chains:
        chain = lowest(chains)
        chains &= chains - 1
        ends = _BY_SUM_OF_DEGREES[graph.degree[graph.start[chain]] + graph.degree[graph.end[chain]]]
        boxes, from_centre = _PER_BOX_GIVEN * moves[chain].fallen, 5 * chain >> 1
        kind = _kind(graph, chain)
        moves[chain].order = boxes + ends + from_centre - history[chain, kind] - (next_turn[chain, kind] >> 1)
    while forks:
        fork = lowest(forks)
        forks &= forks - 1
        a, b, c = fork_arms(graph, fork)
        x, y, z = _arm_order(graph, a, fork), _arm_order(graph, b, fork), _arm_order(graph, c, fork)
        p, q, r = graph.length[a], graph.length[b], graph.length[c]
        moves[a].order += y + z + _MAKES_LONG_CHAIN * (q + r + 1 >= LONG)
        moves[b].order += x + z + _MAKES_LONG_CHAIN * (p + r + 1 >= LONG)
        moves[c].order += x + y + _MAKES_LONG_CHAIN * (p + q + 1 >= LONG)


@compiled
def _arm_order(graph: Record, arm: int, fork: int) -> int:
    """What joining this arm to another adds to a move's order."""
    grounded, short = far_end(graph, arm, fork) == GROUND, bool(graph.length[arm] < LONG)
    return _PER_END_GROUNDED * grounded + _PER_SHORT_ARM_JOINED * short


@compiled
def first_of(moves: Array, chains: int) -> int:
    least = 1 << 40
    while chains:
        chain = lowest(chains)
        chains &= chains - 1
        least = min(least, moves[chain].order << 6 | chain)
    return byte(least & 63)


@compiled
def reward(graph: Record, chain: int, rivals: int, history: Array) -> None:
    """Notes that of these moves, this one reached the target."""
    kind = _kind(graph, chain)
    history[chain, kind] += _FULL_HISTORY - history[chain, kind] >> _MEMORY_SHIFT
    while rivals:
        rival = lowest(rivals)
        rivals &= rivals - 1
        kind = _kind(graph, rival)
        history[rival, kind] -= history[rival, kind] >> _MEMORY_SHIFT


@compiled
def _kind(graph: Record, chain: int) -> int:
    return byte(min(graph.length[chain], LONG))
