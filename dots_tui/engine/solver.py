"""Exact values of positions, in this process. Importing this loads Numba."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from dots_tui.engine.chains import GROUND, Chain, Layout, members
from dots_tui.engine.kernel import compiler, graph, playout, search, table
from dots_tui.engine.offers import settle
from dots_tui.rules import Game

_POLL_SECONDS = 0.004


class Unsolved(Exception):
    """The time ran out, or the position has more chains than the kernel holds."""


class Solver:
    """For one thread at a time. What it proves is kept, and serves later positions on any board."""

    def __init__(self, table_mb: int = 128, cache_dir: Path | None = None) -> None:
        self._table = table.new_table(table_mb)
        self._search = np.zeros(1, search.SEARCH)
        self._stop = self._search["stop"]
        self.graphs = self._search["graphs"][0]
        """The first of these is the one that `graph_at_least` and `graph_value` solve."""
        compiler.load(search.at_least, (self._search, self._table, 0), cache_dir)
        compiler.load(playout.play, (self.graphs, 0), cache_dir)
        compiler.load(playout.play_down, (self.graphs, 0, 0), cache_dir)

    @property
    def nodes(self) -> int:
        return int(self._search["nodes"][0])

    def value(self, game: Game) -> int:
        return self.layout_value(Layout.of(game))

    def line_values(self, game: Game) -> dict[int, int]:
        layout = Layout.of(game)
        return {slot: self.line_value(layout, slot) for slot in members(layout.empty)}

    def layout_value(self, layout: Layout) -> int:
        offer = settle(layout)
        self.load(offer.rest)
        return offer.value(self.graph_value())

    def line_value(self, layout: Layout, slot: int) -> int:
        return layout.line_value(slot, self.layout_value(layout.without(slot)))

    def at_least(self, layout: Layout, target: int) -> bool:
        offer = settle(layout)
        target -= offer.free
        if offer.handout and target <= 0:
            return True
        self.load(offer.rest)
        if offer.handout and not self.graph_at_least(1 - target - offer.handout):
            return True
        return self.graph_at_least(target - offer.handout)

    def line_at_least(self, layout: Layout, slot: int, target: int) -> bool:
        if closed := layout.closes(slot):
            return self.at_least(layout.without(slot), target - closed)
        return not self.at_least(layout.without(slot), 1 - target)

    def graph_at_least(self, target: int) -> bool:
        reached = search.at_least(self._search, self._table, target)
        if self._stop[0]:
            raise Unsolved
        return reached

    def graph_value(self) -> int:
        value = int(self.graphs["boxes"][0]) % 2
        if self.graph_at_least(value):
            while self.graph_at_least(value + 2):
                value += 2
            return value
        while not self.graph_at_least(value - 2):
            value -= 2
        return value - 2

    def load(self, layout: Layout) -> list[Chain]:
        """Makes a layout with nothing on offer the first graph. Returns its chains, by their numbers."""
        if self._stop[0] or layout.chain_count > graph.MAX_CHAINS:
            raise Unsolved
        chains = layout.chains()
        if len(chains) > graph.MAX_CHAINS:
            raise Unsolved
        junctions = [box for box, gaps in enumerate(layout.gaps) if gaps > 2]
        numbers = {box: number for number, box in enumerate([GROUND, *junctions])}
        ends = [[numbers[end] for end in chain.ends] or [graph.LOOP] * 2 for chain in chains]
        graph.fill(self.graphs[0], ends, [len(chain.boxes) for chain in chains])
        return chains

    @contextmanager
    def until(self, time_is_up: Callable[[], bool]) -> Iterator[None]:
        """Within this, a search raises Unsolved soon after `time_is_up` becomes true."""
        finished = threading.Event()

        def watch() -> None:
            while not finished.wait(_POLL_SECONDS):
                self._stop[0] |= time_is_up()

        self._stop[0] = time_is_up()
        watcher = threading.Thread(target=watch, daemon=True)
        watcher.start()
        try:
            yield
        finally:
            finished.set()
            watcher.join()
            self._stop[0] = False
