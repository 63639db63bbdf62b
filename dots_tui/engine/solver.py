"""Exact values of positions, in this process. Importing this loads Numba."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import numpy as np

from dots_tui.engine import team
from dots_tui.engine.captures import settle
from dots_tui.engine.chains import GROUND, Chain, Layout, members
from dots_tui.engine.kernel import compiler, graph, playout, search, stack, table
from dots_tui.rules import Board, Game

_POLL_SECONDS = 0.004
_CHAINS_FOR_NEW_HISTORY = 28
"""Each graph numbers its chains anew, so what worked in the last one would mislead a long search."""


class Unsolved(Exception):
    """The time ran out, or the position has more chains than the kernel holds."""


class Solver:
    """For one caller at a time. What it proves is kept, and serves later positions on any board."""

    def __init__(self, table_mb: int = 128, cache_dir: Path | None = None, threads: int = 1) -> None:
        self.threads = threads
        """How many a long search may use. It may be changed between searches."""
        self._table, description = table.new_table(table_mb)
        self._stack = stack.new_stack(description)
        self._stop = self._stack["stop"]
        self.graphs = self._stack["graphs"][0]
        """The first of these is the one that `graph_at_least` and `graph_value` solve."""
        compiler.load(search.narrow, (self._stack, 0), cache_dir)
        compiler.load(graph.add_chain, (self.graphs, 0, 0, 0), cache_dir)
        compiler.load(playout.play_down, (self.graphs, 0, 0), cache_dir)

    @property
    def nodes(self) -> int:
        return int(self._stack["nodes"][0])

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
        return self._narrow(target)[0] >= target

    def graph_value(self) -> int:
        low, high = self._narrow(0)
        while low < high:
            new_low, new_high = self._narrow(low + 1 if low >= 0 else high)
            low, high = max(low, new_low), min(high, new_high)
        return low

    def _narrow(self, target: int) -> tuple[int, int]:
        bounds = team.narrow(self._stack, target, self.threads)
        if self._stop[0]:
            raise Unsolved
        return bounds

    def load(self, layout: Layout) -> list[Chain]:
        """Makes a layout with nothing on offer the first graph. Returns its chains, by their numbers."""
        if self._stop[0] or len(chains := layout.chains()) > graph.MAX_CHAINS:
            raise Unsolved
        # Low numbers are searched first, and lines near the centre refute the most.
        chains.sort(key=lambda chain: _distances_from_centre(layout.board)[chain.opening])
        junctions = [box for box, gaps in enumerate(layout.gaps) if gaps > 2]
        numbers = {box: number for number, box in enumerate([GROUND, *junctions])}
        if len(chains) >= _CHAINS_FOR_NEW_HISTORY:
            self._stack["history"] = 0
        self.graphs[:1].view(np.uint8).fill(0)
        names = self.graphs["name"][0]
        names[: len(numbers)], names[graph.LOOP] = [graph.GROUND_NAME, *junctions], graph.LOOP_NAME
        for chain in chains:
            start, end = [numbers[box] for box in chain.ends] or (graph.LOOP, graph.LOOP)
            graph.add_chain(self.graphs, start, end, len(chain.boxes))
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


@cache
def _distances_from_centre(board: Board) -> list[int]:
    squares = map(board.slot_square, range(board.slot_count))
    return [abs(x - board.cols) + abs(y - board.rows) for x, y in squares]
