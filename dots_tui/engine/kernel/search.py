"""Null-window search: is a graph worth at least a target to the mover?"""

from typing import cast

import numpy as np

from dots_tui.engine.kernel.compiler import (
    Array,
    Record,
    byte,
    compiled,
    count,
    entry_point,
    lowest,
    recursive,
)
from dots_tui.engine.kernel.graph import GRAPH, LONG, LOOP, MAX_CHAINS, open_chain
from dots_tui.engine.kernel.moves import MOVE, NEVER, list_moves, move_bounds
from dots_tui.engine.kernel.ordering import first_of, rank, reward
from dots_tui.engine.kernel.shape import shape_key
from dots_tui.engine.kernel.table import bounds, expect, store

_CHAINS_FOR_SHAPE = 16
"""In a smaller graph, finding the shape takes longer than it saves."""
_TOP = cast(int, np.int64(0))  # a plain 0 would make Numba compile the search again for that literal

SEARCH = np.dtype(
    [
        ("stop", np.int64),  # another thread sets this to end the search
        ("nodes", np.int64),
        ("history", np.int32, (MAX_CHAINS + 3, MAX_CHAINS + 1, LONG + 1)),  # by depth, chain and length
        ("labels", np.int64, LOOP + 1),
        ("graphs", GRAPH, MAX_CHAINS + 2),  # one for each depth
        ("moves", MOVE, (MAX_CHAINS + 1, MAX_CHAINS + 1)),  # by depth, then by chain
    ],
    align=True,
)


@entry_point
def narrow(searches: Array, table: Array, target: int) -> tuple[int, int]:
    """Bounds on the value of the first graph that settle whether it reaches the target."""
    search = searches[0]
    graph = search.graphs[0]
    target += (target ^ graph.boxes) & 1  # a value is odd just when the number of boxes is
    low, high = bounds(table, graph.key, graph.boxes)
    if low < target <= high:
        return _narrow(search, table, _TOP, target, low, high)
    return low, high


@recursive
def _narrow(search: Record, table: Array, depth: int, target: int, low: int, high: int) -> tuple[int, int]:
    """Tightens the bounds on the graph at this depth, until the target is no longer between them."""
    graph, moves = search.graphs[depth], search.moves[depth]
    shape = graph.key
    if count(graph.chains) >= _CHAINS_FOR_SHAPE:
        shape = shape_key(graph, search.labels)
        shape_low, shape_high = bounds(table, shape, graph.boxes)
        low, high = max(low, shape_low), min(high, shape_high)
        if not low < target <= high:
            return _remember(search, table, graph, shape, low, high)
    search.nodes += 1
    hopeful, ceiling = list_moves(search.graphs, depth, moves, target)
    hopeful, ceiling, chain, proved = _look_up_moves(table, graph, moves, hopeful, ceiling, target)
    low, rivals = max(low, proved), hopeful
    rank(graph, moves, hopeful, search.history[depth], search.history[depth + 2])
    while hopeful and low < target:
        chain = first_of(moves, hopeful)
        hopeful ^= 1 << chain
        move = moves[chain]
        next_low, next_high = bounds(table, move.key, graph.boxes - move.fallen)
        at_least, at_most = move_bounds(move, next_low, next_high)
        while at_least < target <= at_most:
            search.graphs[depth + 1] = graph
            open_chain(search.graphs[depth + 1], chain)
            next_target = _next_target(move, target, next_high)
            next_low, next_high = _narrow(search, table, depth + 1, next_target, next_low, next_high)
            if search.stop:
                return low, high
            at_least, at_most = move_bounds(move, next_low, next_high)
        low, ceiling = max(low, at_least), max(ceiling, at_most)
    if low >= target:
        reward(graph, chain, rivals, search.history[depth])
    else:
        high = ceiling - ((ceiling ^ target) & 1)
    return _remember(search, table, graph, shape, low, high)


@compiled
def _remember(
    search: Record, table: Array, graph: Record, shape: int, low: int, high: int
) -> tuple[int, int]:
    store(table, graph.key, low, high, count(graph.chains), search.nodes)
    if shape != graph.key:
        store(table, shape, low, high, count(graph.chains), search.nodes)
    return low, high


@compiled
def _look_up_moves(
    table: Array, graph: Record, moves: Array, hopeful: int, ceiling: int, target: int
) -> tuple[int, int, int, int]:
    """Asks the table about every move before any is searched.

    Returns the moves that are still hopeful, and the most that any other is worth.
    If one is known to reach the target, none are left hopeful, and it follows with its least value.
    """
    chains = hopeful
    while chains:
        expect(table, moves[lowest(chains)].key)
        chains &= chains - 1
    chains = hopeful
    while chains:
        chain = lowest(chains)
        chains &= chains - 1
        move = moves[chain]
        low, high = bounds(table, move.key, graph.boxes - move.fallen)
        at_least, at_most = move_bounds(move, low, high)
        if at_least >= target:
            return 0, ceiling, chain, at_least
        ceiling = max(ceiling, at_most - 2 * NEVER * (at_most >= target))
        hopeful ^= (at_most < target) << chain
    return hopeful, ceiling, byte(0), -NEVER


@compiled
def _next_target(move: Record, target: int, next_high: int) -> int:
    """First: does the opponent refute the move by taking everything? If not: by giving the handout back?"""
    most_allowed: int = -target - move.fallen
    return most_allowed + 2 if next_high > most_allowed else -most_allowed - 2 * move.handout
