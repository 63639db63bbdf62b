"""A position with no box on offer, as a graph: junctions joined by chains.

A junction is a box with three or four empty slots, and a fork is one with three.
A safe line is a chain of no boxes. A move opens a chain, and the opponent takes its boxes.
"""

from collections.abc import Iterable

import numpy as np

from dots_tui.engine.kernel.compiler import Array, Record, byte, compiled, count, entry_point, lowest

MAX_CHAINS = 63
GROUND = 0
"""The end of a chain that reaches the rim. Junctions are numbered from 1."""
LOOP = 2 * MAX_CHAINS // 3 + 1
"""Both ends of a loop: one more than the highest junction."""
LONG = 3
GROUNDED, KINDS = LONG + 1, 2 * (LONG + 1)
"""A chain's kind is its length up to LONG, plus GROUNDED if it reaches the rim."""

GRAPH = np.dtype(
    [
        ("term", np.int64, MAX_CHAINS + 1),  # what each chain adds to the key
        ("start", np.uint8, MAX_CHAINS + 1),
        ("end", np.uint8, MAX_CHAINS + 1),
        ("length", np.uint8, MAX_CHAINS + 1),
        ("kind", np.uint8, MAX_CHAINS + 1),
        ("arms", np.int64, LOOP + 1),  # for each junction, the chains that end there or once did
        ("key", np.int64),  # the sum of its chains' terms
        ("boxes", np.int64),
        ("chains", np.int64),  # the bit set of those that remain
        ("junctions", np.int64),  # likewise
        ("forks", np.int64),  # likewise
        ("twins", np.int64),  # includes every chain that has the same two junctions as another
        ("name", np.uint8, LOOP + 1),  # a junction's box, so it keeps its label from position to position
        ("degree", np.uint8, LOOP + 1),  # 0 for GROUND and LOOP
        ("padding", np.uint8, 24),  # to whole cache lines, which `copy_record` needs
    ],
    align=True,
)


def _words(numbers: Iterable[int]) -> Array:
    return np.array([number % 2**64 for number in numbers], np.uint64).view(np.int64)


GROUND_NAME, LOOP_NAME = 255, 254
# A chain's term is the product of its ends' labels and a factor for each box. Odd words have inverses,
# so the term of two chains joined comes from their own terms.
LABELS = np.random.RandomState(1).randint(-(2**63), 2**63, 256, np.int64) | 1
LABELS[LOOP_NAME] = 1  # so that a chain joined to itself gets the term of a loop
_PER_BOX = 0x5851F42D4C957F2B
BY_LENGTH = _words(_PER_BOX**length for length in range(256))
_JOINERS = _words(_PER_BOX * pow(int(label), -2, 2**64) for label in LABELS)


@compiled
def joiner(graph: Record, junction: int) -> int:
    """Times the terms of its last two arms, this is the term of the chain that they make."""
    factor: int = _JOINERS[graph.name[junction]]
    return factor


@compiled
def _attach(graph: Record, chain: int, start: int, end: int, term: int) -> None:
    graph.start[chain], graph.end[chain], graph.term[chain] = start, end, term
    graph.kind[chain] = min(graph.length[chain], LONG) + GROUNDED * (start * end == GROUND)
    graph.key += term
    graph.arms[start] |= 1 << chain
    graph.arms[end] |= 1 << chain
    alike = graph.arms[start] & graph.arms[end] & graph.chains
    graph.twins |= alike * ((alike != 1 << chain) & (start * end != GROUND))


@compiled
def far_end(graph: Record, chain: int, near: int) -> int:
    return byte(graph.start[chain] ^ graph.end[chain] ^ near)


@compiled
def handout(graph: Record, chain: int) -> int:
    """How many boxes the opponent may give back if this chain is opened."""
    boxes: int = (2 + 2 * (graph.start[chain] == LOOP)) * (graph.length[chain] >= LONG)
    return boxes


@compiled
def fork_arms(graph: Record, fork: int) -> tuple[int, int, int]:
    """If one chain is two of a fork's three arms, the last is a repeat."""
    arms = graph.arms[fork] & graph.chains
    rest = arms & arms - 1
    return lowest(arms), lowest(rest), lowest(rest & rest - 1 or rest)


@entry_point
def add_chain(graphs: Array, start: int, end: int, length: int) -> None:
    """Builds up the first graph, which begins as zeros and the names of its junctions."""
    graph = graphs[0]
    chain = byte(count(graph.chains))
    graph.chains |= 1 << chain
    graph.length[chain] = length
    _attach(graph, chain, start, end, LABELS[graph.name[start]] * LABELS[graph.name[end]] * BY_LENGTH[length])
    graph.boxes += length
    for junction in (start, end):
        if GROUND < junction < LOOP:
            graph.boxes += graph.degree[junction] == 0
            graph.degree[junction] += 1
            graph.junctions |= 1 << junction
            graph.forks ^= (graph.degree[junction] > 2) << junction


@compiled
def open_chain(graph: Record, chain: int) -> int:
    """Removes a chain and every box that falls with it. Returns how many do."""
    start, end = graph.start[chain], graph.end[chain]
    fallen: int = graph.length[chain]
    _detach(graph, chain)
    if graph.degree[start] == 1:
        # The chain left a fork and came back to it, so the fork and its tail fall too.
        tail = lowest(graph.arms[start] & graph.chains)
        fallen += 1 + graph.length[tail]
        end = far_end(graph, tail, start)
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
    graph.key -= graph.term[chain]
    _drop_arm(graph, graph.start[chain])
    _drop_arm(graph, graph.end[chain])


@compiled
def _drop_arm(graph: Record, junction: int) -> None:
    graph.forks ^= (graph.degree[junction] > 2) << junction
    graph.degree[junction] -= graph.degree[junction] > 0


@compiled
def _join_arms(graph: Record, junction: int) -> None:
    """A junction with two arms left is just a box in a longer chain."""
    arms = graph.arms[junction] & graph.chains
    kept = lowest(arms)
    graph.junctions &= ~(1 << junction)
    graph.degree[junction] = 0
    graph.key -= graph.term[kept]
    graph.length[kept] += 1
    term, start, end = graph.term[kept] * joiner(graph, junction), byte(LOOP), byte(LOOP)
    if count(arms) == 2:
        joined = lowest(arms & arms - 1)
        graph.chains &= ~(1 << joined)
        graph.key -= graph.term[joined]
        graph.length[kept] += graph.length[joined]
        term *= graph.term[joined]
        start, end = far_end(graph, kept, junction), far_end(graph, joined, junction)
    _attach(graph, kept, start, end, term)
