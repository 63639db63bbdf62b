"""One search on several threads. They all start from the same graph, and meet only in the table."""

from concurrent.futures import ThreadPoolExecutor

from dots_tui.engine.kernel import search
from dots_tui.engine.kernel.compiler import Array
from dots_tui.engine.kernel.stack import NO_LIMIT, new_stack

NODES_ALONE = 100_000
"""A search that ends within this many would gain little from threads, so it starts none."""


def narrow(leader: Array, target: int, threads: int) -> tuple[int, int]:
    """As `search.narrow`. The leader's count of nodes gains those of the other threads."""
    if threads <= 1:
        return search.narrow(leader, target)
    try:
        leader["last_node"] = leader["nodes"] + NODES_ALONE
        low, high = search.narrow(leader, target)
        if low < target <= high and not leader["stop"][0]:
            leader["last_node"], leader["in_team"] = NO_LIMIT, True
            return _together(leader, target, threads)
        return low, high
    finally:
        leader["last_node"], leader["in_team"] = NO_LIMIT, False


def _together(leader: Array, target: int, threads: int) -> tuple[int, int]:
    followers = [new_stack(leader["table"][0]) for _ in range(threads - 1)]
    for follower in followers:
        follower[:] = leader
        follower["nodes"] = 0

    def dismiss() -> None:
        for member in leader, *followers:
            member["last_node"] = -1

    def run(member: Array) -> tuple[int, int]:
        bounds = search.narrow(member, target)
        dismiss()
        return bounds

    with ThreadPoolExecutor(len(followers)) as pool:
        try:
            answers = pool.map(run, followers)
            own = run(leader)
        finally:
            dismiss()
        lows, highs = zip(own, *answers, strict=True)
    leader["nodes"] += sum(follower["nodes"] for follower in followers)
    return max(lows), min(highs)
