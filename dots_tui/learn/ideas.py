"""The kinds of mistake, told apart by what a line does and what the best lines do."""

from collections.abc import Mapping
from dataclasses import dataclass

from dots_tui.engine.captures import settle
from dots_tui.engine.chains import Layout


@dataclass(frozen=True)
class Idea:
    title: str
    lesson: str
    """The key of the lesson that teaches it."""
    quiet: bool = False
    """Whether its cost shows only in the ending."""


IDEAS = {
    "double-cross": Idea("No double-cross", "double-cross"),
    "missed-box": Idea("Missed box", "safe"),
    "middle": Idea("Not the middle", "middle"),
    "sacrifice": Idea("No sacrifice", "change", quiet=True),
    "gift": Idea("Needless gift", "safe", quiet=True),
    "wrong-chain": Idea("Wrong chain", "chains", quiet=True),
    "count": Idea("Wrong safe line", "count", quiet=True),
    "order": Idea("Wrong order", "double-cross"),
}


def on_offer(layout: Layout) -> frozenset[int]:
    """The boxes that whoever is to draw can take in one turn."""
    left = settle(layout).rest.gaps
    return frozenset(box for box, gaps in enumerate(layout.gaps) if gaps and not left[box])


def best_lines(layout: Layout, values: Mapping[int, int]) -> list[int]:
    """The most natural first: one that takes a box or hands boxes back, else a safe one, else the smallest gift."""
    top, offer = max(values.values()), settle(layout)

    def oddness(slot: int) -> tuple[bool, bool, int, bool]:
        chain = layout.chain_through(slot)
        return slot != offer.take, slot != offer.decline, len(chain.boxes), slot != chain.opening

    return sorted((slot for slot in sorted(values) if values[slot] == top), key=oddness)


def classify(layout: Layout, slot: int, values: Mapping[int, int]) -> tuple[str, int] | None:
    """The idea that a line missed, and a best line that shows it. None for a best line."""
    if values[slot] == max(values.values()):
        return None
    best, (closing, safe) = best_lines(layout, values), layout.lines()
    taking = [line for line in best if line in closing]
    if slot in closing:
        return ("order", taking[0]) if taking else ("double-cross", best[0])
    if taking:
        return "missed-box", taking[0]
    chain = layout.chain_through(slot)
    if len(chain.boxes) == 2 and not layout.is_open(chain) and chain.opening in best:
        return "middle", chain.opening
    if safe_best := [line for line in best if line in safe]:
        return "count" if slot in safe else "gift", safe_best[0]
    if slot in safe:
        return "sacrifice", best[0]
    given = on_offer(layout.without(slot))
    others = [line for line in best if on_offer(layout.without(line)) != given]
    return ("wrong-chain", others[0]) if others else ("order", best[0])
