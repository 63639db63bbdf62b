"""A second key, shared by mirrored, turned and otherwise isomorphic graphs."""

import numpy as np

from dots_tui.engine.kernel.compiler import Array, Record, byte, compiled, lowest, recursive
from dots_tui.engine.kernel.graph import BY_LENGTH, GROUND, GROUND_NAME, LABELS, LOOP, LOOP_NAME

_BY_ARM = np.random.RandomState(2).randint(-(2**63), 2**63, (2, 256), np.int64)
_MIXER = 0x369DEA0F31A53F85


@compiled
def scramble(number: int) -> int:
    number = (number ^ number >> 32) * _MIXER
    return number ^ number >> 29


@recursive
def shape_key(graph: Record, labels: Array) -> int:
    """Like the graph's key, but junctions go by their arms and not their names. `labels` is scratch space."""
    _label_by_arms(graph, labels)
    _break_ties(graph, labels)
    key, chains = 0, graph.chains
    while chains:
        chain = lowest(chains)
        chains &= chains - 1
        key += labels[graph.start[chain]] * labels[graph.end[chain]] * BY_LENGTH[graph.length[chain]]
    return key


@compiled
def _label_by_arms(graph: Record, labels: Array) -> None:
    for junction in range(LOOP):
        labels[junction] = 0
    chains = graph.chains
    while chains:
        chain = lowest(chains)
        chains &= chains - 1
        start, end = graph.start[chain], graph.end[chain]
        arm = _BY_ARM[byte((start == GROUND) | (end == GROUND)), graph.length[chain]]
        labels[start] += arm
        labels[end] += arm
    labels[GROUND], labels[LOOP] = LABELS[GROUND_NAME], LABELS[LOOP_NAME]


@compiled
def _break_ties(graph: Record, labels: Array) -> None:
    """Gives each junction a label of its own, or two different shapes could share a key."""
    seen, junctions = 0, graph.junctions
    while junctions:
        junction = lowest(junctions)
        label = scramble(labels[junction]) | 1
        earlier = graph.junctions & ~junctions if seen >> (label >> 8 & 63) & 1 else 0
        while earlier:
            if labels[lowest(earlier)] == label:
                label = scramble(label) | 1
            earlier &= earlier - 1
        seen |= 1 << (label >> 8 & 63)
        labels[junction] = label
        junctions &= junctions - 1
