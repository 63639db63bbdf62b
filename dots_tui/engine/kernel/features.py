"""What the network is told about a position with no box on offer.

A position is a list of chains, each with a `start`, an `end` and a `length`. Unlike the solver's graph, it can
be of any size. An end is RIM, LOOP, or one more than a junction's box. The network has a node for each junction,
and node 0 for the rim and the board as a whole.
"""

import numpy as np

from dots_tui.engine.kernel.compiler import Array, Record, compiled
from dots_tui.engine.kernel.vectors import WIDTH

RIM, LOOP = 0, 255
LONG = 3
MAX_CHAINS, MAX_NODES = 180, 82

# A link's kind is its shape and its length. Cycles are named, because messages between neighbours cannot find them.
_ALONE, _LOOP, _TO_RIM, _FROM_RIM, _RETURNING, _PARALLEL, _IN_TRIANGLE, _IN_SQUARE, _PLAIN = range(9)
_LENGTHS = 9
_TO_BOARD = (_PLAIN + 1) * _LENGTHS
_FROM_BOARD, WHOLE = _TO_BOARD + 1, _TO_BOARD + 2
KINDS = WHOLE + 1
INPUTS = 16

FEATURES = np.dtype(
    [
        ("inputs", np.float32, (MAX_NODES, WIDTH)),
        ("nodes", np.int64),
        ("links", np.int64),  # each chain one way and back, and then each node to node 0 and back
        ("boxes", np.int64),
        ("near", np.int64, MAX_NODES),  # the bit set of neighbours. Nodes 64 apart are too far to be confused
        ("doubly_near", np.int64, MAX_NODES),  # those joined to it by two chains
        ("reached", np.int64, MAX_NODES),  # those two chains away
        ("opposite", np.int64, MAX_NODES),  # those two chains away by two routes
        ("source", np.uint8, 2 * (MAX_CHAINS + MAX_NODES)),  # a link's target is the source of its pair
        ("kind", np.uint8, 2 * (MAX_CHAINS + MAX_NODES)),
        ("node_of", np.uint8, LOOP + 1),
    ],
    align=True,
)


@compiled
def describe(chains: Array, features: Record) -> None:
    _number_nodes(chains, features)
    _find_cycles(len(chains), features)
    _name_links(chains, features)
    _count(chains, features)


@compiled
def _number_nodes(chains: Array, features: Record) -> None:
    for end in range(MAX_NODES):
        features.node_of[end] = features.near[end] = features.doubly_near[end] = 0
        features.reached[end] = features.opposite[end] = 0
    features.nodes = 1
    for link in range(2 * len(chains)):
        end = chains[link >> 1].end if link & 1 else chains[link >> 1].start
        if RIM < end < LOOP and not features.node_of[end]:
            features.node_of[end] = features.nodes
            features.nodes += 1
        features.source[link] = features.node_of[end]


@compiled
def _bit(node: int) -> int:
    return 1 << (node & 63)


@compiled
def _find_cycles(chains: int, features: Record) -> None:
    for link in range(2 * chains):
        node, other = features.source[link], features.source[link ^ 1]
        if node and other and node != other:
            features.doubly_near[node] |= features.near[node] & _bit(other)
            features.near[node] |= _bit(other)
    for link in range(2 * chains):
        node, other = features.source[link], features.source[link ^ 1]
        beyond = features.near[other] & ~_bit(node) & -(node != other)
        features.opposite[node] |= features.reached[node] & beyond
        features.reached[node] |= beyond


@compiled
def _name_links(chains: Array, features: Record) -> None:
    for link in range(2 * len(chains)):
        chain, node, other = chains[link >> 1], features.source[link], features.source[link ^ 1]
        if node == other:
            shape = _RETURNING if node else _LOOP if chain.start == LOOP else _ALONE
        elif not node or not other:
            shape = _TO_RIM if node else _FROM_RIM
        elif features.doubly_near[node] & _bit(other):
            shape = _PARALLEL
        elif features.near[node] & features.near[other]:
            shape = _IN_TRIANGLE
        else:
            shape = _IN_SQUARE if features.opposite[node] & features.near[other] else _PLAIN
        features.kind[link] = shape * _LENGTHS + min(chain.length, _LENGTHS - 1)
    features.links = 2 * (len(chains) + features.nodes)
    for node in range(features.nodes):
        link = 2 * (len(chains) + node)
        features.source[link], features.kind[link] = node, _TO_BOARD
        features.source[link + 1], features.kind[link + 1] = 0, _FROM_BOARD


@compiled
def _count(chains: Array, features: Record) -> None:
    """Totals and their parities, which sums of messages learn badly, and each junction's own arms."""
    junctions = features.nodes - 1
    boxes, safe, long, loops, controlled = junctions, 0, 0, 0, 0
    for number in range(len(chains)):
        length, is_loop = chains[number].length, chains[number].start == LOOP
        boxes, safe, loops = boxes + length, safe + (length == 0), loops + is_loop
        long += length >= LONG and not is_loop
        controlled += (length - 4 - 4 * is_loop) * (length >= LONG)
    features.boxes = boxes
    turns = len(chains) - loops - junctions
    counts = (turns - long, turns, long, junctions, boxes, safe, len(chains) - long - loops, loops)
    for node in range(features.nodes):
        inputs = features.inputs[node]
        for place in range(len(counts)):
            inputs[place] = 1 - 2 * (counts[place] & 1)
        inputs[8], inputs[9], inputs[10], inputs[11] = boxes / 32, safe / 32, controlled / 8, node == 0
        inputs[12], inputs[13], inputs[14], inputs[15] = 1, -3.5 * (node > 0), 0, 0
    for link in range(2 * len(chains)):
        length, junction = chains[link >> 1].length, features.source[link]
        if junction:
            features.inputs[junction, 13] += 1
            features.inputs[junction, 14] += length / 4
            features.inputs[junction, 15] += length >= LONG
