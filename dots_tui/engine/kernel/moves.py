"""The moves of a graph, each with the key of the graph that it leads to, without making it.

Sets of moves are bit sets of chains. Conditions are written as arithmetic where the processor
could not predict them, because a wrong guess costs as much as listing a move.
"""

from dots_tui.engine.kernel.compiler import Array, Record, compiled, lowest, subtract_each, up_to
from dots_tui.engine.kernel.graph import LONG, LOOP, fork_arms, handout, joiner

NEVER = 500
"""So far beyond any value that no `max` picks what it is taken from."""


@compiled
def move_bounds(fallen: int, given_back: int, low: int, high: int) -> tuple[int, int]:
    """Bounds on a move's value, from bounds on the graph that it leads to.

    The opponent takes everything and moves in that graph, or gives the handout back and makes us move.
    """
    given_back += NEVER * (given_back == 0)
    reply_at_most = max(high, -2 * given_back - low)
    reply_at_least = max(low, -2 * given_back - high, -given_back)
    return -fallen - reply_at_most, -fallen - reply_at_least


@compiled
def hopeful_moves(graph: Record, target: int) -> int:
    """Whoever opens a long chain loses at least the boxes that are taken before the handout."""
    loops = ~up_to(graph.start, LOOP - 1)
    chains = up_to(graph.length, max(LONG - 1, 2 - target)) | loops & up_to(graph.length, 4 - target)
    hopeful: int = chains & graph.chains
    return hopeful


@compiled
def best_of_hopeless(graph: Record, target: int) -> int:
    chains, best = graph.chains & ~hopeful_moves(graph, target), -NEVER
    while chains:
        chain = lowest(chains)
        chains &= chains - 1
        best = max(best, handout(graph, chain) - graph.length[chain])
    return best


@compiled
def same_moves(graph: Record, chain: int) -> int:
    """This chain, and any other of its length between the same ends."""
    same = 1 << chain
    others = graph.arms[graph.start[chain]] & graph.arms[graph.end[chain]] & graph.chains & ~same
    while others:
        same |= (graph.term[lowest(others)] == graph.term[chain]) << lowest(others)
        others &= others - 1
    return same


@compiled
def list_keys(graph: Record, keys: Array) -> None:
    """Opening a chain that is two arms of one junction gets a key that no graph has, so nothing is known of it."""
    subtract_each(graph.key, graph.term, keys)
    forks, at_a_fork, between_forks = graph.forks, 0, 0
    while forks:
        fork = lowest(forks)
        forks &= forks - 1
        between_forks |= at_a_fork & graph.arms[fork]
        at_a_fork |= graph.arms[fork]
        # Opening one arm of a fork joins the other two.
        a, b, c = fork_arms(graph, fork)
        x, y, z, join = graph.term[a], graph.term[b], graph.term[c], joiner(graph, fork)
        if b != c:
            keys[a] += join * y * z - y - z
            keys[b] += join * x * z - x - z
            keys[c] += join * x * y - x - y
        elif graph.start[a] == graph.end[a]:
            keys[b] += join * x - x
        else:
            keys[a] += join * y - y
    twins = graph.twins & between_forks & graph.chains
    while twins:
        _join_at_both_ends(graph, lowest(twins), keys)
        twins &= twins - 1


@compiled
def _join_at_both_ends(graph: Record, chain: int, keys: Array) -> None:
    """If another chain links the same two forks, all their other arms become one chain."""
    start, end, others = graph.start[chain], graph.end[chain], graph.chains ^ 1 << chain
    if graph.arms[start] & graph.arms[end] & others:
        key, joined = graph.key - graph.term[chain], joiner(graph, start) * joiner(graph, end)
        arms = (graph.arms[start] | graph.arms[end]) & others
        while arms:
            key -= graph.term[lowest(arms)]
            joined *= graph.term[lowest(arms)]
            arms &= arms - 1
        keys[chain] = key + joined
