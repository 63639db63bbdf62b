"""The moves of a graph, each with the key of the graph that it leads to, mostly without making it.

Sets of moves are bit sets of chains. Conditions are written as arithmetic where the processor
could not predict them, because a wrong guess costs as much as listing a move.
"""

import numpy as np

from dots_tui.engine.kernel.compiler import Array, Record, byte, compiled, lowest
from dots_tui.engine.kernel.graph import LOOP, far_end, fork_arms, handout, open_chain, term

MOVE = np.dtype(
    [
        ("key", np.int64),
        ("order", np.int32),
        ("fallen", np.int16),  # the boxes that it offers
        ("handout", np.int16),  # how many of them can be given back, or NEVER
    ],
    align=True,
)
NEVER = 500
"""So far beyond any value that no `max` picks what it is taken from."""


@compiled
def move_bounds(move: Record, low: int, high: int) -> tuple[int, int]:
    """Bounds on a move's value, from bounds on the graph that it leads to.

    The opponent takes everything and moves in that graph, or gives the handout back and makes us move.
    """
    reply_at_most = max(high, -2 * move.handout - low)
    reply_at_least = max(low, -2 * move.handout - high, -move.handout)
    return -move.fallen - reply_at_most, -move.fallen - reply_at_least


@compiled
def list_moves(graphs: Array, depth: int, moves: Array, target: int) -> tuple[int, int]:
    """Returns the moves that might reach the target, and the most that any other is worth.

    Opening a chain that is two of a junction's four arms gets a key with the other two not yet joined.
    No graph has such a key, so the table merely knows nothing of that move.
    """
    graph = graphs[depth]
    hopeful, best_of_the_rest = _remove_each_chain(graph, moves, target)
    tangled = _join_at_each_fork(graph, moves) & hopeful
    while tangled:
        chain = lowest(tangled)
        tangled &= tangled - 1
        graphs[depth + 1] = graph
        moves[chain].fallen = open_chain(graphs[depth + 1], chain)
        moves[chain].key = graphs[depth + 1].key
    return hopeful, best_of_the_rest


@compiled
def _remove_each_chain(graph: Record, moves: Array, target: int) -> tuple[int, int]:
    chains, hopeful, best_of_the_rest = graph.chains, 0, -NEVER
    while chains:
        chain = lowest(chains)
        chains &= chains - 1
        move, given_back = moves[chain], handout(graph, chain)
        move.key, move.fallen = graph.key - graph.term[chain], graph.length[chain]
        move.handout = given_back + NEVER * (given_back == 0)
        # Whoever opens a long chain loses at least the boxes that are taken before the handout.
        at_most = move.handout - move.fallen
        hopeful |= (at_most >= target) << chain
        best_of_the_rest = max(best_of_the_rest, at_most - 2 * NEVER * (at_most >= target))
    return hopeful, best_of_the_rest


@compiled
def _join_at_each_fork(graph: Record, moves: Array) -> int:
    """Opening one arm of a fork joins the other two. Returns the moves that do more than that."""
    forks, tangled = graph.forks, 0
    while forks:
        fork = lowest(forks)
        forks &= forks - 1
        a, b, c = fork_arms(graph, fork)
        x, y, z = far_end(graph, a, fork), far_end(graph, b, fork), far_end(graph, c, fork)
        p, q, r = graph.length[a], graph.length[b], graph.length[c]
        term_a, term_b, term_c = graph.term[a], graph.term[b], graph.term[c]
        moves[a].key += term(graph, y, z, byte(q + r + 1)) - term_b - term_c
        moves[b].key += term(graph, x, z, byte(p + r + 1)) - term_a - term_c
        moves[c].key += term(graph, x, y, byte(p + q + 1)) - term_a - term_b
        reached_twice = (1 << x & 1 << y | 1 << x & 1 << z | 1 << y & 1 << z) & graph.forks
        shared = graph.arms[lowest(reached_twice | 1 << LOOP)] & -(reached_twice != 0)
        tangled |= graph.arms[fork] & (shared | -(b == c))
    return tangled
