"""A position with no box on offer, as a graph: junctions joined by chains.

A junction is a box with three or four empty slots. A safe line is a chain of no boxes.
A move opens a chain, and the opponent takes its boxes.
"""

import numpy as np

from dots_tui.engine.kernel.compiler import Record, compiled, count, lowest

MAX_CHAINS = 63
MAX_JUNCTIONS = 2 * MAX_CHAINS // 3
GROUND = 0
"""The end of a chain that reaches the rim. Junctions are numbered from 1."""
LOOP = MAX_JUNCTIONS + 1
"""Both ends of a loop."""
LONG = 3

GRAPH = np.dtype(
    [
        ("chains", np.int64),  # the bit set of those that remain
        ("junctions", np.int64),  # likewise
        ("boxes", np.int64),
        ("arms", np.int64, LOOP + 1),  # for each junction, the bit set of chains that end there
        ("start", np.uint8, MAX_CHAINS + 1),
        ("end", np.uint8, MAX_CHAINS + 1),
        ("length", np.uint8, MAX_CHAINS + 1),
        ("degree", np.uint8, LOOP + 1),  # 0 for GROUND and LOOP
    ],
    align=True,
)


def fill(graph: Record, ends: list[list[int]], lengths: list[int]) -> None:
    """Sets a graph from each chain's two ends and length."""
    arms, degree = [0] * (LOOP + 1), [0] * (LOOP + 1)
    for chain, pair in enumerate(ends):
        for junction in pair:
            arms[junction] |= 1 << chain
            degree[junction] += GROUND < junction < LOOP
    junctions = sum(1 << junction for junction in range(LOOP) if degree[junction])
    graph["chains"], graph["junctions"] = (1 << len(ends)) - 1, junctions
    graph["boxes"] = sum(lengths) + junctions.bit_count()
    graph["arms"], graph["degree"] = arms, degree
    graph["start"][: len(ends)] = [start for start, _ in ends]
    graph["end"][: len(ends)] = [end for _, end in ends]
    graph["length"][: len(ends)] = lengths


@compiled
def handout(graph: Record, chain: int) -> int:
    """How many boxes the opponent may give back if this chain is opened."""
    if graph.length[chain] < LONG:
        return 0
    return 4 if graph.start[chain] == LOOP else 2


@compiled
def open_chain(graph: Record, chain: int) -> int:
    """Removes a chain and every box that falls with it. Returns how many do."""
    start, end = graph.start[chain], graph.end[chain]
    fallen: int = graph.length[chain]
    _detach(graph, chain)
    if graph.degree[start] == 1:
        # The chain left a junction and came back to it, so the junction and its tail fall too.
        tail = lowest(graph.arms[start] & graph.chains)
        fallen += 1 + graph.length[tail]
        end = graph.start[tail] ^ graph.end[tail] ^ start
        graph.junctions &= ~(1 << start)
        _detach(graph, tail)
    if graph.degree[start] == 2:
        _join_arms(graph, start)
    if graph.degree[end] == 2:
        _join_arms(graph, end)
    graph.boxes -= fallen
    return fallen


@compiled
def _detach(graph: Record, chain: int) -> None:
    graph.chains &= ~(1 << chain)
    graph.degree[graph.start[chain]] -= graph.degree[graph.start[chain]] > 0
    graph.degree[graph.end[chain]] -= graph.degree[graph.end[chain]] > 0


@compiled
def _join_arms(graph: Record, junction: int) -> None:
    """A junction with two arms left is just a box in a longer chain."""
    arms = graph.arms[junction] & graph.chains
    kept = lowest(arms)
    graph.junctions &= ~(1 << junction)
    graph.degree[junction] = 0
    graph.length[kept] += 1
    if count(arms) == 1:
        graph.start[kept] = graph.end[kept] = LOOP
        graph.arms[LOOP] |= 1 << kept
        return
    joined = lowest(arms & arms - 1)
    far = graph.start[joined] ^ graph.end[joined] ^ junction
    graph.chains &= ~(1 << joined)
    graph.length[kept] += graph.length[joined]
    graph.start[kept] ^= graph.end[kept] ^ junction
    graph.end[kept] = far
    graph.arms[far] |= 1 << kept
