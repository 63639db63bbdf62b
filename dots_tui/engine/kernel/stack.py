"""One thread's working memory: the graphs along the line being searched, and what it has learnt about order.

Each depth has two places for a graph, so that the next move can be made while this one is searched.
"""

import numpy as np

from dots_tui.engine.kernel.compiler import Array, byte, compiled
from dots_tui.engine.kernel.graph import GRAPH, LONG, LOOP, MAX_CHAINS
from dots_tui.engine.kernel.table import TABLE

NO_LIMIT = 1 << 62
_DEPTHS = MAX_CHAINS + 3

STACK = np.dtype(
    [
        ("graphs", GRAPH, 2 * _DEPTHS),  # by place
        ("keys", np.int64, (2 * _DEPTHS, MAX_CHAINS + 1)),  # by place, then by the chain opened
        ("order", np.int32, (_DEPTHS, MAX_CHAINS + 1)),  # by depth and chain
        ("history", np.int16, (_DEPTHS, MAX_CHAINS + 1, LONG + 1)),  # by depth, chain and length
        ("labels", np.int64, LOOP + 1),  # scratch space
        ("table", TABLE),
        ("nodes", np.int64),
        ("last_node", np.int64),  # the search gives up after this one; another thread may lower it
        ("stop", np.int64),  # another thread sets this when the time is up
        ("in_team", np.int64),  # whether other threads are searching the same graph
    ],
    align=True,
)


def new_stack(table: tuple[int, int, int]) -> Array:
    """An array of one STACK. It starts on a cache line, so that graphs are copied quickly."""
    memory = np.zeros(STACK.itemsize + 64, np.uint8)
    stacks = memory[-memory.ctypes.data % 64 :][: STACK.itemsize].view(STACK)
    stacks["table"], stacks["last_node"] = table, NO_LIMIT
    return stacks


@compiled
def below(place: int) -> int:
    """The first place of the next depth."""
    return byte((place | 1) + 1)
