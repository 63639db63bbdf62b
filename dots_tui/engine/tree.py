"""The compiled network and its search tree, as Python sees them. Importing this loads Numba."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from dots_tui.engine.chains import Chain, Layout
from dots_tui.engine.kernel import compiler, tree
from dots_tui.engine.kernel.compiler import Array
from dots_tui.engine.kernel.features import LOOP
from dots_tui.engine.kernel.network import CURVES

WEIGHTS = Path(__file__).with_name("weights.npz")
_SHARPENING = 0.5


def ends(chain: Chain) -> tuple[int, ...]:
    return tuple(box + 1 for box in chain.ends) or (LOOP, LOOP)


def chances(moves: Array) -> Array:
    """Of a win after each move. A search averages good and bad play, which pulls its figures towards even."""
    raw, visits = moves["chance"].astype(float), moves["visits"]
    power = 1 + _SHARPENING * visits / (visits + 4)
    return raw**power / (raw**power + (1 - raw) ** power)


def ranking(moves: Array) -> list[int]:
    """The moves by number, from the best: a high chance that enough visits have confirmed."""
    raw = moves["chance"]
    doubts = np.sqrt((raw * (1 - raw) + 0.01) / (moves["visits"] + 0.25))
    return list(np.lexsort((doubts - raw, moves["barred"])).tolist())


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

    def searched(self, visits: int) -> list[tuple[int, Array]]:
        """The lead and the moves of each node that has had at least so many visits."""
        nodes = self._nodes[: self._tree["node_count"][0]]
        return [(int(node["lead"]), self._moves_of(node)) for node in nodes[nodes["visits"] >= visits]]

    def _moves_of(self, node: Array) -> Array:
        return self._moves[node["first"] : node["first"] + node["count"]]

    def root(self, layout: Layout, lead: int) -> "Root":
        """For a layout with nothing on offer, whose mover is so many boxes ahead."""
        chains, first = layout.chains(), self._tree["move_count"][0]
        described = [(*ends(chain), len(chain.boxes)) for chain in chains]
        self._moves[first : first + len(chains)][["start", "end", "length"]] = described
        number = tree.plant(self._tree, len(chains), layout.boxes_left, lead)
        tree.grow(self._tree, number, 0)
        node = self._nodes[number]
        moves = self._moves_of(node)
        # A node that was reached by another route lists its chains in another order.
        twins: dict[tuple[int, ...], list[Chain]] = {}
        for chain, (start, end, length) in zip(chains, described, strict=True):
            twins.setdefault((min(start, end), max(start, end), length), []).append(chain)
        listed = [
            twins[min(s, e), max(s, e), n].pop() for s, e, n in moves[["start", "end", "length"]].tolist()
        ]
        moves["barred"] = False
        curves = self._tree["network"]["forecasts"][0, : len(chains) + 1, : 3 * CURVES].astype(float)
        *by_move, whole = (Forecast(each, layout.boxes_left) for each in curves)
        return Root(self._tree, number, node, moves, listed, whole, by_move)


_shared: list[Tree] = []


def shared(cache_dir: Path | None = None) -> Tree:
    """This process's tree. The first call compiles the network, or reads it from the cache."""
    if not _shared:
        _shared.append(Tree(cache_dir=cache_dir))
    return _shared[0]


@dataclass(frozen=True, slots=True)
class Forecast:
    """What the network thinks of one value, before any search."""

    curves: Array
    boxes: int

    def chance_above(self, values: Array) -> Array:
        weights, centres, steepness = self.curves.reshape(3, CURVES)
        logistic = (1 - np.tanh(np.subtract.outer(values, centres) * steepness / 2)) / 2
        return logistic @ weights / weights.sum()

    def reached(self, chance: float) -> int:
        """The highest value that is reached with at least this chance."""
        steps = np.arange(1 - self.boxes, self.boxes, 2)
        return 2 * int(np.count_nonzero(self.chance_above(steps) >= chance)) - self.boxes

    def spread(self, lead: int, win: float) -> Array:
        """The chance of each value from -boxes to boxes, in twos, given a search's chance as in `median`."""
        guess, win = np.clip([self.chance_above(-lead), win], 1e-4, 1 - 1e-4)
        above = self.chance_above(np.arange(1 - self.boxes, self.boxes, 2)).clip(1e-9, 1 - 1e-9)
        above = above * win * (1 - guess) / (above * win * (1 - guess) + (1 - above) * guess * (1 - win))
        return -np.diff(above, prepend=1, append=0)

    def median(self, lead: int, win: float) -> int:
        """Given a search's chance of a win with this lead, which multiplies the odds of every value alike."""
        guess, win = np.clip([self.chance_above(-lead), win], 1e-3, 1 - 1e-3)
        return self.reached(guess * (1 - win) / (guess * (1 - win) + win * (1 - guess)))


@dataclass(frozen=True, slots=True)
class Root:
    _tree: Array
    _number: int
    _node: Array
    moves: Array
    chains: list[Chain]
    """The chain that each move opens."""
    forecast: Forecast
    forecasts: list[Forecast]

    @property
    def chance(self) -> float:
        lead, searched = int(self._node["lead"]), self._node["visits"] > 0
        if abs(lead) > self._node["boxes"] or not self.chains:
            return 0.5 if lead == 0 else float(lead > 0)
        return float(chances(self.moves)[ranking(self.moves)[0]] if searched else self._node["chance"])

    def grow(self, visits: int) -> bool:
        """False once the tree is full."""
        return tree.grow(self._tree, self._number, visits)
