"""Best-first search with the network at its leaves. Orders of play that meet share a node.

A node is a list of chains and the mover's lead. Every chance is the mover's, of winning, where a draw counts half.
"""

import math

import numpy as np

from dots_tui.engine.kernel.compiler import Array, Record, compiled, entry_point, unsigned
from dots_tui.engine.kernel.features import LONG, LOOP, MAX_CHAINS, RIM
from dots_tui.engine.kernel.network import NETWORK, chance_above, forecast

LOST, DRAWN, WON = 1, 2, 3
"""The nodes in which the result is known. Node 0 stands for none."""
MAX_NODES, MAX_MOVES = 1 << 16, 1 << 21
_EXPLORATION = 4
_PRIOR_POWER = 0.7
_GUESS_VISITS = 4
"""The network's own guess at a node counts for as much as this many visits."""
_SPARE = 8
_PLACES = 2 * MAX_NODES
_BY_END, _BY_LENGTH = np.random.RandomState(3).randint(-(2**63), 2**63, (2, 256), np.int64) | 1

MOVE = np.dtype(
    [
        ("start", np.uint8),
        ("end", np.uint8),
        ("length", np.uint8),
        ("barred", np.bool_),  # from the search
        ("taken", np.uint16),  # the node in which the opponent has taken the boxes, once this has been tried
        ("declined", np.uint16),  # and that in which they have given some back, if they can
        ("chance", np.float32),
        ("prior", np.float32),
        ("visits", np.int32),
    ],
    align=True,
)
NODE = np.dtype(
    [
        ("key", np.int64),
        ("first", np.int32),  # of its moves
        ("count", np.int16),
        ("boxes", np.int16),
        ("lead", np.int32),
        ("visits", np.int32),
        ("guess", np.float32),  # the network's
        ("chance", np.float32),  # the search's
    ],
    align=True,
)
TREE = np.dtype(
    [
        ("network", NETWORK),
        ("node_count", np.int64),
        ("move_count", np.int64),
        ("path", np.int64, MAX_CHAINS + 1),
        ("places", np.uint16, _PLACES),  # nodes by key
        ("nodes", NODE, MAX_NODES),
        ("moves", MOVE, MAX_MOVES),
    ],
    align=True,
)


@entry_point
def plant(trees: Array, count: int, boxes: int, lead: int) -> int:
    """The node for the chains that follow the moves in use."""
    return _node_for(trees[0], count, boxes, lead)


@entry_point
def grow(trees: Array, root: int, visits: int) -> bool:
    """Returns whether there is room for more. With no visits, it only judges the root, and leaves its forecasts.

    Numba optimises a function again inside each of its callers, so the network is called from here alone.
    """
    tree = trees[0]
    for _ in range(max(visits, 1)):
        depth, number, end = 0, root, root + 1
        if visits:
            if tree.node_count > MAX_NODES - _SPARE or tree.move_count > MAX_MOVES - _SPARE * MAX_CHAINS:
                return False
            number = tree.node_count
            depth, choice = _descend(tree, root)
            if not tree.moves[choice].taken:
                _try(tree, tree.nodes[tree.path[depth - 1]], choice)
            end = tree.node_count
        for new in range(number, end):
            node = tree.nodes[new]
            moves = tree.moves[node.first : node.first + node.count]
            forecast(tree.network, moves)
            if not node.visits:
                _judge(node, moves, tree.network.forecasts)
        for level in range(depth):
            _revise(tree, tree.nodes[tree.path[depth - 1 - level]])
    return True


@compiled
def _descend(tree: Record, number: int) -> tuple[int, int]:
    """Follows the most promising moves to one that is untried or ends the game. Returns the depth, and that move."""
    depth = choice = 0
    while number > WON:
        node, tree.path[depth] = tree.nodes[number], number
        choice = _most_promising(tree, node)
        move = tree.moves[choice]
        depth, node.visits, move.visits = depth + 1, node.visits + 1, move.visits + 1
        declines = move.declined and tree.nodes[move.declined].chance < 1 - tree.nodes[move.taken].chance
        number = move.declined if declines else move.taken
    return depth, choice


@compiled
def _most_promising(tree: Record, node: Record) -> int:
    doubt = node.chance * (1 - node.chance) + 0.01
    urge, best, highest = _EXPLORATION * math.sqrt(doubt * (node.visits + 1)), int(node.first), -1.0
    for choice in range(node.first, node.first + node.count):
        move = tree.moves[unsigned(choice)]
        promise = move.chance + urge * move.prior / (1 + move.visits)
        if promise > highest and not move.barred:
            best, highest = choice, promise
    return best


@compiled
def _revise(tree: Record, node: Record) -> None:
    """A node's odds are a mean of its moves', by their visits and chances. The highest alone would be mostly noise."""
    total, weights = _log_odds(node.guess) * 1e-12, 1e-12
    for choice in range(node.first, node.first + node.count):
        move = tree.moves[unsigned(choice)]
        if move.taken:
            move.chance = 1 - tree.nodes[move.taken].chance
            if move.declined:
                move.chance = min(move.chance, tree.nodes[move.declined].chance)
            weight = move.visits * (move.chance + 0.01)
            total, weights = total + weight * _log_odds(move.chance), weights + weight
    own = _GUESS_VISITS / (_GUESS_VISITS + node.visits)
    node.chance = 1 / (1 + math.exp(-(1 - own) * total / weights - own * _log_odds(node.guess)))


@compiled
def _log_odds(chance: float) -> float:
    return math.log((chance + 1e-3) / (1.001 - chance))


@compiled
def _try(tree: Record, node: Record, choice: int) -> None:
    move = tree.moves[choice]
    handout = (4 if move.start == LOOP else 2) * (move.length >= LONG)
    for declined in range(1 + (handout > 0)):
        chains = tree.moves[tree.move_count : tree.move_count + node.count]
        for number in range(node.count):
            chains[number] = tree.moves[node.first + number]
        count, fallen = open_chain(chains, choice - node.first)
        lead = node.lead - fallen + 2 * handout if declined else fallen - node.lead
        if abs(lead) > node.boxes - fallen or not count:
            reply = DRAWN + (lead > 0) - (lead < 0)
        else:
            reply = _node_for(tree, count, node.boxes - fallen, lead)
        move.taken, move.declined = (int(move.taken), reply) if declined else (reply, 0)


@compiled
def open_chain(chains: Array, opened: int) -> tuple[int, int]:
    """Removes a chain and every box that falls with it. Returns how many chains are left, and how many boxes fell."""
    count, start, end, fallen = (
        len(chains) - 1,
        chains[opened].start,
        chains[opened].end,
        chains[opened].length + 0,
    )
    chains[opened] = chains[count]
    for side in range(2):
        junction = end if side else start
        arms = first = last = 0
        for number in range(count if RIM < junction < LOOP else 0):
            touching = (chains[number].start == junction) + (chains[number].end == junction)
            if touching:
                arms, first, last = arms + touching, first if arms else number, number
        kept, gone = chains[first], chains[last]
        if arms == 1:  # The chain left a fork and came back to it, so the fork and its tail fall too.
            fallen, end = fallen + 1 + gone.length, gone.start ^ gone.end ^ junction
        elif arms == 2 and first == last:
            kept.start, kept.end, kept.length = LOOP, LOOP, kept.length + 1
            continue
        elif arms == 2:
            kept.start, kept.end = kept.start ^ kept.end ^ junction, gone.start ^ gone.end ^ junction
            kept.length += 1 + gone.length
        else:
            continue
        count -= 1
        chains[last] = chains[count]
    return count, fallen


@compiled
def _node_for(tree: Record, count: int, boxes: int, lead: int) -> int:
    """The node for the chains that follow the moves in use. If it is new, they become its moves."""
    chains, key = tree.moves[tree.move_count : tree.move_count + count], _BY_LENGTH[128 + lead]
    for number in range(count):
        key += _BY_END[chains[number].start] * _BY_END[chains[number].end] * _BY_LENGTH[chains[number].length]
    place = key >> 40 & _PLACES - 1
    while tree.places[place] and tree.nodes[tree.places[place]].key != key:
        place = place + 1 & _PLACES - 1
    if not tree.places[place]:
        node, tree.places[place] = tree.nodes[tree.node_count], tree.node_count
        node.key, node.first, node.count, node.boxes, node.lead = key, tree.move_count, count, boxes, lead
        node.visits = 0
        tree.node_count += 1
        tree.move_count += count
    return int(tree.places[place])


@compiled
def _judge(node: Record, moves: Array, forecasts: Array) -> None:
    total = 0.0
    node.guess = node.chance = _chance_of_win(forecasts[len(moves)], node)
    for number in range(len(moves)):
        move = moves[number]
        move.taken = move.declined = move.visits = move.barred = 0
        move.chance = _chance_of_win(forecasts[number], node)
        move.prior = ((move.chance + 1e-4) / (1.02 - move.chance)) ** _PRIOR_POWER
        total += move.prior
    for number in range(len(moves)):
        moves[number].prior /= total


@compiled
def _chance_of_win(curves: Array, node: Record) -> float:
    if (node.lead + node.boxes) & 1:
        return chance_above(curves, -node.lead)
    return (chance_above(curves, -node.lead - 1) + chance_above(curves, 1 - node.lead)) / 2
