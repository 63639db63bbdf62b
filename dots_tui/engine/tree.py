"""The search for positions that cannot be solved yet. Importing this loads Numba."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from dots_tui.engine.chains import Chain, Layout
from dots_tui.engine.kernel import compiler, tree
from dots_tui.engine.kernel.compiler import Array
from dots_tui.engine.kernel.features import LOOP

WEIGHTS = Path(__file__).with_name("weights.npz")
_SHARPENING = 0.5


def ends(chain: Chain) -> tuple[int, ...]:
    return tuple(box + 1 for box in chain.ends) or (LOOP, LOOP)


class Tree:
    """For one thread at a time. What it has searched serves later positions, until it is half full."""

    def __init__(self, weights: Path = WEIGHTS, cache_dir: Path | None = None) -> None:
        space = np.zeros(tree.TREE.itemsize + 64, np.uint8)
        aligned = -space.ctypes.data % 64  # A row that straddles cache lines takes twice as long to read.
        self._tree = space[aligned : aligned - 64].view(tree.TREE)
        self._nodes, self._moves = self._tree["nodes"][0], self._tree["moves"][0]
        self._nodes["chance"][tree.LOST : tree.WON + 1] = 0, 0.5, 1
        with np.load(weights) as stored:
            for name, values in stored.items():
                self._tree["network"][name][0, : len(values)] = values
        self.clear()
        compiler.load(tree.plant, (self._tree, 0, 0, 0), cache_dir)
        compiler.load(tree.grow, (self._tree, 0, 0), cache_dir)

    def clear(self) -> None:
        self._tree["places"], self._tree["node_count"], self._tree["move_count"] = 0, tree.WON + 1, 0

    def make_room(self) -> None:
        """Ends every earlier Root."""
        if self._tree["node_count"] > tree.MAX_NODES / 2 or self._tree["move_count"] > tree.MAX_MOVES / 2:
            self.clear()

    def root(self, layout: Layout, lead: int) -> "Root":
        """For a layout with nothing on offer, whose mover is so many boxes ahead."""
        chains, first = layout.chains(), self._tree["move_count"][0]
        described = [(*ends(chain), len(chain.boxes)) for chain in chains]
        self._moves[first : first + len(chains)][["start", "end", "length"]] = described
        number = tree.plant(self._tree, len(chains), layout.boxes_left, lead)
        node = self._nodes[number]
        moves = self._moves[node["first"] : node["first"] + node["count"]]
        # A node that was reached by another route lists its chains in another order.
        twins: dict[tuple[int, ...], list[Chain]] = {}
        for chain, (start, end, length) in zip(chains, described, strict=True):
            twins.setdefault((min(start, end), max(start, end), length), []).append(chain)
        listed = [twins[min(s, e), max(s, e), n].pop() for s, e, n in moves[["start", "end", "length"]].tolist()]
        return Root(self._tree, number, node, moves, listed)


@dataclass(frozen=True, slots=True)
class Root:
    _tree: Array
    _number: int
    _node: Array
    moves: Array
    chains: list[Chain]
    """The chain that each move opens. Neither lists any if the score has settled the result."""

    def chances(self) -> Array:
        """Of a win, after each move. A search averages good and bad play, which pulls its figures towards even."""
        chances, visits = self.moves["chance"].astype(float), self.moves["visits"]
        power = 1 + _SHARPENING * visits / (visits + 4)
        return chances**power / (chances**power + (1 - chances) ** power)

    @property
    def chance(self) -> float:
        searched = self._node["visits"] > 0
        return float(self.chances()[self.ranked()[0]] if searched else self._node["chance"])

    def grow(self, visits: int) -> bool:
        return tree.grow(self._tree, self._number, visits)

    def ranked(self) -> list[int]:
        """The moves by number, from the best: a high chance, that enough visits have confirmed."""
        chances, visits = self.moves["chance"], self.moves["visits"]
        doubts = np.sqrt((chances * (1 - chances) + 0.01) / (visits + 0.25))
        return list(np.argsort(doubts - chances, kind="stable").tolist())
