"""What the table already knows of a graph's moves, before any is searched."""

from dots_tui.engine.kernel.compiler import (
    Record,
    byte,
    compiled,
    copy_record,
    count,
    lowest,
    prefetch,
    recursive,
    signed,
    unsigned,
)
from dots_tui.engine.kernel.graph import handout, open_chain
from dots_tui.engine.kernel.moves import NEVER, hopeful_moves, list_keys, move_bounds
from dots_tui.engine.kernel.ordering import first_of
from dots_tui.engine.kernel.stack import below
from dots_tui.engine.kernel.table import bounds_in, bucket

_CANDIDATES = 6
_PER_OPEN_REPLY = 50
_REFUTED = 1 << 20


@recursive
def make_move(stack: Record, place: int, chain: int, target: int, next_place: int) -> int:
    """Also starts to fetch what the table has on the replies. Returns the target that would refute the move."""
    after, keys = stack.graphs[next_place], stack.keys[next_place]
    copy_record(stack.graphs[place], after)
    refuting = 2 - target - open_chain(after, chain)
    list_keys(after, keys)
    replies = hopeful_moves(after, refuting)
    while replies:
        prefetch(bucket(stack.table, keys[lowest(replies)]))
        replies &= replies - 1
    return refuting


@recursive
def look_up_moves(stack: Record, place: int, target: int) -> tuple[int, int, int]:
    """Returns the moves that are still hopeful, the most that any refuted one is worth, and -NEVER.

    If a move is known to reach the target, returns that move alone, -NEVER, and the least that it is worth.
    """
    graph, keys = stack.graphs[place], stack.keys[place]
    moves, hopeful, least_miss = hopeful_moves(graph, target), 0, unsigned(NEVER)
    while moves:
        chain = lowest(moves)
        moves &= moves - 1
        low, high = bounds_in(bucket(stack.table, keys[chain]), keys[chain])
        fallen = signed(graph.length[chain])
        at_most = -fallen - low
        if -fallen - high >= target:  # otherwise a handout changes nothing
            at_least, at_most = move_bounds(fallen, handout(graph, chain), low, high)
            if at_least >= target:
                return 1 << chain, -NEVER, at_least
        miss = target - 1 - at_most  # for a hopeful move this is negative, and so huge when unsigned
        hopeful |= (miss < 0) << chain
        least_miss = min(least_miss, unsigned(miss))
    return hopeful, target - 1 - signed(least_miss), -NEVER


@compiled
def favour_nearly_proved(stack: Record, place: int, chains: int, target: int) -> None:
    """Reorders the first few moves by how many of their replies the table has yet to refute."""
    order = stack.order[byte(place >> 1)]
    for _ in range(min(_CANDIDATES, count(chains))):
        chain = first_of(order, chains)
        chains ^= 1 << chain
        refuting = make_move(stack, place, chain, target, below(place))
        replies, _, proved = look_up_moves(stack, below(place), refuting)
        order[chain] += _REFUTED if proved >= refuting else -_PER_OPEN_REPLY * count(~replies)
