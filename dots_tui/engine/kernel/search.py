"""Null-window search: is a graph worth at least a target to the mover?"""

import numpy as np

from dots_tui.engine.kernel.compiler import Array, Record, compiled, count, entry_point, lowest
from dots_tui.engine.kernel.graph import GRAPH, LOOP, MAX_CHAINS, handout, open_chain
from dots_tui.engine.kernel.keys import key_of
from dots_tui.engine.kernel.table import bounds, expect, store

MOVE = np.dtype([(n, np.int64) for n in ("chain", "key", "fallen", "handout", "order")])
SEARCH = np.dtype(
    [
        ("stop", np.int64),
        ("nodes", np.int64),
        ("near", np.int64, LOOP + 1),
        ("labels", np.int64, LOOP + 1),
        ("graphs", GRAPH, MAX_CHAINS + 2),
        ("moves", MOVE, (MAX_CHAINS + 1, MAX_CHAINS)),
    ],
    align=True,
)


@compiled
def _at_least(search: Record, table: Array, depth: int, key: int, target: int) -> bool:
    graph, child, moves = search.graphs[depth], search.graphs[depth + 1], search.moves[depth]
    if target <= -graph.boxes:
        return True
    if target > graph.boxes:
        return False
    low, high = bounds(table, key)
    if low >= target:
        return True
    if high < target:
        return False
    search.nodes += 1
    n = 0
    chains = graph.chains
    while chains:
        chain = lowest(chains)
        chains &= chains - 1
        search.graphs[depth + 1] = graph
        move = moves[n]
        n += 1
        move.chain, move.handout = chain, handout(graph, chain)
        move.fallen = open_chain(child, chain)
        move.key = key_of(child, search.near, search.labels)
        move.order = move.fallen * 64 + count(child.chains)
        expect(table, move.key)
    found = False
    for _ in range(n):
        move = moves[0]
        for i in range(n):
            if moves[i].order < move.order:
                move = moves[i]
        move.order = 1 << 30
        search.graphs[depth + 1] = graph
        open_chain(child, move.chain)
        most = -target - move.fallen
        found = (
            not _at_least(search, table, depth + 1, move.key, most + 2)
            if not move.handout or most + move.handout >= 0 - move.handout
            else False
        )
        if found and move.handout:
            found = _at_least(search, table, depth + 1, move.key, -most - 2 * move.handout)
        if search.stop:
            return False
        if found:
            break
    store(table, key, target if found else low, high if found else target - 2, count(graph.chains))
    return found


@entry_point
def at_least(searches: Array, table: Array, target: int) -> bool:
    search = searches[0]
    graph = search.graphs[0]
    target += (target ^ graph.boxes) & 1
    return _at_least(search, table, np.int64(0), key_of(graph, search.near, search.labels), target)
