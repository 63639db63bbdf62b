"""One key for all the graphs of one shape, wherever on whichever board they lie."""

import numpy as np

from dots_tui.engine.kernel.compiler import Array, Record, compiled, lowest
from dots_tui.engine.kernel.graph import GROUND, LOOP

_RANDOM = np.random.RandomState(1).randint(-(2**63), 2**63, (3, 256), np.int64) | 1
_TO_JUNCTION, _TO_GROUND, _BY_LENGTH = _RANDOM
_GROUND_LABEL, _LOOP_LABEL, _MIXER = 0x2545F4914F6CDD1D, 0x5851F42D4C957F2D, 0x369DEA0F31A53F85


@compiled
def scramble(number: int) -> int:
    number = (number ^ number >> 32) * _MIXER
    return number ^ number >> 29


@compiled
def key_of(graph: Record, near: Array, labels: Array) -> int:
    """`near` and `labels` are scratch space, with an entry for each junction."""
    near[:] = 0
    chains = graph.chains
    while chains:
        chain = lowest(chains)
        chains &= chains - 1
        start, end, length = graph.start[chain], graph.end[chain], graph.length[chain]
        arm = _RANDOM[int(start == GROUND or end == GROUND), length]
        near[start] += arm
        near[end] += arm
    near[GROUND] = _GROUND_LABEL
    for i in range(LOOP + 1):
        labels[i] = near[i]
    chains = graph.chains
    while chains:
        chain = lowest(chains)
        chains &= chains - 1
        start, end, weight = graph.start[chain], graph.end[chain], _BY_LENGTH[graph.length[chain]]
        labels[start] += near[end] * weight
        labels[end] += near[start] * weight
    labels[GROUND], labels[LOOP] = _GROUND_LABEL, _LOOP_LABEL
    _break_ties(graph, labels)
    key = 0
    chains = graph.chains
    while chains:
        chain = lowest(chains)
        chains &= chains - 1
        key += scramble(
            labels[graph.start[chain]] + labels[graph.end[chain]] + _BY_LENGTH[graph.length[chain]]
        )
    return key


@compiled
def _break_ties(graph: Record, labels: Array) -> None:
    seen = 0
    junctions = graph.junctions
    while junctions:
        junction = lowest(junctions)
        label = scramble(labels[junction])
        if seen >> (label & 63) & 1:
            earlier = graph.junctions & ~junctions
            while earlier:
                if labels[lowest(earlier)] == label:
                    label = scramble(label)
                earlier &= earlier - 1
        seen |= 1 << (label & 63)
        labels[junction] = label
        junctions &= junctions - 1
