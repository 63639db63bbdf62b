"""Which move to try first: the lowest order.

A move that leaves a simpler graph is cheap to prove, and one that has just worked elsewhere is likely
to lead to graphs that are already in the table.
"""

from itertools import product

import numpy as np

from dots_tui.engine.kernel.compiler import Array, Record, byte, compiled, lowest
from dots_tui.engine.kernel.graph import GROUNDED, KINDS, LONG, fork_arms

_PER_BOX_GIVEN = 64
_BY_SUM_OF_DEGREES = np.array([160, 0, 0, 20, 32, 0, -112, -64, -64], np.int32)
"""Of the two ends, where the rim counts 0: between two forks is best."""
_PER_END_GROUNDED = -32
_PER_SHORT_ARM_JOINED = -20
_MAKES_LONG_CHAIN = -20
_FULL_HISTORY = 700
_MEMORY_SHIFT = 3  # each outcome replaces an eighth of a move's history


def _order_of_joining(*kinds: int) -> int:
    lengths = [kind % GROUNDED for kind in kinds]
    grounded, short = sum(kind >= GROUNDED for kind in kinds), sum(length < LONG for length in lengths)
    makes_long = sum(lengths) + 1 >= LONG
    return _PER_END_GROUNDED * grounded + _PER_SHORT_ARM_JOINED * short + _MAKES_LONG_CHAIN * makes_long


_BY_KINDS_JOINED = np.array(
    [_order_of_joining(*kinds) for kinds in product(range(KINDS), repeat=2)], np.int32
)


@compiled
def rank(graph: Record, order: Array, chains: int, history: Array, next_turn: Array) -> None:
    """`history` is that of this depth, and `next_turn` that of two moves deeper."""
    while chains:
        chain = lowest(chains)
        chains &= chains - 1
        ends = _BY_SUM_OF_DEGREES[byte(graph.degree[graph.start[chain]] + graph.degree[graph.end[chain]])]
        boxes, from_centre, kind = _PER_BOX_GIVEN * graph.length[chain], 5 * chain >> 1, _length(graph, chain)
        order[chain] = boxes + ends + from_centre - history[chain, kind] - (next_turn[chain, kind] >> 1)
    forks = graph.forks
    while forks:
        a, b, c = fork_arms(graph, lowest(forks))
        forks &= forks - 1
        x, y, z = graph.kind[a], graph.kind[b], graph.kind[c]
        order[a] += _BY_KINDS_JOINED[byte(y * KINDS + z)]
        order[b] += _BY_KINDS_JOINED[byte(x * KINDS + z)]
        order[c] += _BY_KINDS_JOINED[byte(x * KINDS + y)]


@compiled
def first_of(order: Array, chains: int) -> int:
    least = 1 << 40
    while chains:
        chain = lowest(chains)
        chains &= chains - 1
        least = min(least, order[chain] << 6 | chain)
    return byte(least & 63)


@compiled
def reward(graph: Record, chain: int, rivals: int, history: Array) -> None:
    """Notes that of these moves, this one reached the target."""
    kind = _length(graph, chain)
    history[chain, kind] += _FULL_HISTORY - history[chain, kind] >> _MEMORY_SHIFT
    while rivals:
        rival = lowest(rivals)
        rivals &= rivals - 1
        kind = _length(graph, rival)
        history[rival, kind] -= history[rival, kind] >> _MEMORY_SHIFT


@compiled
def _length(graph: Record, chain: int) -> int:
    return byte(graph.kind[chain] & GROUNDED - 1)
