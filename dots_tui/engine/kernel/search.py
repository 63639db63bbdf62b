"""Null-window search: is a graph worth at least a target to the mover?"""

from dots_tui.engine.kernel.compiler import (
    Array,
    Record,
    byte,
    compiled,
    count,
    entry_point,
    lowest,
    recursive,
    signed,
)
from dots_tui.engine.kernel.graph import handout
from dots_tui.engine.kernel.lookahead import favour_nearly_proved, look_up_moves, make_move
from dots_tui.engine.kernel.moves import best_of_hopeless, list_keys, move_bounds, same_moves
from dots_tui.engine.kernel.ordering import first_of, rank, reward
from dots_tui.engine.kernel.shape import shape_key
from dots_tui.engine.kernel.stack import below
from dots_tui.engine.kernel.table import bounds, store, swap_claim, unclaimed

_LARGE = 20
"""From this many chains, it pays to find a graph's shape, to order with care, and to share out its moves."""
_REORDERINGS = 3
_BOXES_WORTH_CONTROL = 7


@entry_point
def narrow(stacks: Array, target: int) -> tuple[int, int]:
    """Bounds on the value of the first graph. Unless it gives up, they settle whether that reaches the target."""
    stack = stacks[0]
    graph = stack.graphs[0]
    target += (target ^ graph.boxes) & 1  # a value is odd just when the number of boxes is
    low, high = bounds(stack.table, graph.key, graph.boxes)
    if low < target <= high:
        list_keys(graph, stack.keys[0])
        return _narrow(stack, byte(0), target, low, high)
    return low, high


@recursive
def _narrow(stack: Record, place: int, target: int, low: int, high: int) -> tuple[int, int]:
    """Tightens the bounds on the graph in this place, until the target is no longer between them."""
    graph, history, first_node = stack.graphs[place], stack.history[byte(place >> 1)], stack.nodes
    shape, large = graph.key, count(graph.chains) >= _LARGE
    if large:
        shape = shape_key(graph, stack.labels)
        shape_low, shape_high = bounds(stack.table, shape, graph.boxes)
        low, high = max(low, shape_low), min(high, shape_high)
        if not low < target <= high:
            return _remember(stack, graph, shape, low, high, first_node)
    stack.nodes += 1
    hopeful, ceiling, proved = look_up_moves(stack, place, target)
    if proved >= target:
        reward(graph, lowest(hopeful), signed(0), history)
        return _remember(stack, graph, shape, proved, high, first_node)
    rivals, failures, next_place, made = hopeful, signed(0), below(place), -1
    while hopeful:
        chain = byte(made) if made >= 0 else _make_best(stack, place, hopeful, target, failures, next_place)
        hopeful &= ~same_moves(graph, chain)
        spare, made = byte(next_place ^ 1), -1
        if failures and hopeful and not large:
            # The next move will probably be needed too, and its buckets can arrive in the meantime.
            made = _make_best(stack, place, hopeful, target, failures, spare)
        after = stack.graphs[next_place]
        fallen, given_back = graph.boxes - after.boxes, handout(graph, chain)
        next_low, next_high = bounds(stack.table, after.key, after.boxes)
        at_least, at_most = move_bounds(fallen, given_back, next_low, next_high)
        while at_least < target <= at_most:
            next_target = _next_target(after, fallen, given_back, target, next_low, next_high)
            if large:
                swap_claim(stack.table, after.key, signed(0), after.key)
            next_low, next_high = _narrow(stack, next_place, next_target, next_low, next_high)
            if large:
                swap_claim(stack.table, after.key, after.key, signed(0))
            if stack.stop or stack.nodes > stack.last_node:
                return low, high
            at_least, at_most = move_bounds(fallen, given_back, next_low, next_high)
        low, ceiling = max(low, at_least), max(ceiling, at_most)
        if low >= target:
            reward(graph, chain, rivals, history)
            return _remember(stack, graph, shape, low, high, first_node)
        failures, next_place = failures + 1, spare
    if ceiling < target - 2:
        ceiling = max(ceiling, best_of_hopeless(graph, target))
    return _remember(stack, graph, shape, low, ceiling - ((ceiling ^ target) & 1), first_node)


@recursive
def _make_best(stack: Record, place: int, chains: int, target: int, failures: int, next_place: int) -> int:
    """Makes the most promising of these moves, and returns it."""
    graph, depth = stack.graphs[place], byte(place >> 1)
    order, large = stack.order[depth], count(graph.chains) >= _LARGE
    # A failed search leaves much in the table and the history, so a large graph's moves are ordered afresh.
    if chains & chains - 1 and failures <= _REORDERINGS * large:
        rank(graph, order, chains, stack.history[depth], stack.history[byte(depth + 2)])
        if large:
            favour_nearly_proved(stack, place, chains, target)
    if failures and large and stack.in_team:
        # The other moves will probably fail too, so threads take one each, and then help with what is left.
        chains = unclaimed(stack.table, stack.keys[place], chains) or chains
    chain = first_of(order, chains)
    make_move(stack, place, chain, target, next_place)
    return chain


@compiled
def _next_target(after: Record, fallen: int, given_back: int, target: int, low: int, high: int) -> int:
    """The opponent may refute a move by taking everything, or by giving the handout back. Tries the likelier."""
    by_taking, by_declining = 2 - target - fallen, target + fallen - 2 * given_back
    if high < by_taking or (given_back and after.boxes >= _BOXES_WORTH_CONTROL and low < by_declining):
        return by_declining
    return by_taking


@compiled
def _remember(
    stack: Record, graph: Record, shape: int, low: int, high: int, first_node: int
) -> tuple[int, int]:
    store(stack.table, graph.key, low, high, stack.nodes - first_node)
    if shape != graph.key:
        store(stack.table, shape, low, high, stack.nodes - first_node)
    return low, high
