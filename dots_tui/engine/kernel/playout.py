"""Quick, plausible play, which brings a graph within reach of the exact search."""

from dots_tui.engine.kernel.compiler import Array, Record, byte, compiled, count, entry_point, lowest
from dots_tui.engine.kernel.graph import LOOP, handout, open_chain
from dots_tui.engine.kernel.shape import scramble


@entry_point
def play(graphs: Array, chain: int) -> int:
    """Opens a chain of the first graph. Returns how many boxes the opponent takes."""
    return open_chain(graphs[0], byte(chain))


@entry_point
def play_down(graphs: Array, chains_left: int, seed: int) -> tuple[int, int]:
    """Plays the first graph until few chains are left.

    Returns the first mover's gain in margin, and 1 if they are to move again or else -1.
    """
    graph = graphs[0]
    gain, side = 0, 1
    while count(graph.chains) > chains_left:
        seed = scramble(seed + 1)
        chain = _any_shortest(graph, seed)
        given_back = handout(graph, chain)
        fallen = open_chain(graph, chain)
        if given_back and graph.boxes > 3 * given_back:
            gain -= side * (fallen - 2 * given_back)
        else:
            gain -= side * fallen
            side = -side
    return gain, side


@compiled
def _any_shortest(graph: Record, seed: int) -> int:
    chains, least = graph.chains, 1 << 40
    while chains:
        chain = lowest(chains)
        chains &= chains - 1
        loss = graph.length[chain] - 2 * (graph.start[chain] == LOOP)
        least = min(least, loss << 22 | (scramble(seed + chain) & 0xFFFF) << 6 | chain)
    return byte(least & 63)
