"""Labelled positions, as rows: one for the position itself, and then one for each of its chains."""

from collections.abc import Iterator
from random import Random

import numba
import numpy as np

from dots_tui.engine.captures import settle
from dots_tui.engine.chains import LONG, Layout
from dots_tui.engine.kernel.playout import play
from dots_tui.engine.kernel.tree import open_chain
from dots_tui.engine.solver import Solver
from dots_tui.engine.tree import ends
from dots_tui.rules import Board

ROW = np.dtype(
    [
        ("start", np.uint8),
        ("end", np.uint8),
        ("length", np.uint8),
        ("chains", np.uint8),  # in a position's own row, how many follow
        ("value", np.int8),
        ("exact", np.bool_),
        ("chance", np.float32),  # if not exact: that the true value is above `value`. NaN if unknown
    ]
)
_SMALLEST = 9


def any_board(random: Random) -> Board:
    return Board(5, 5) if random.random() < 0.6 else Board(random.randint(3, 9), random.randint(4, 9))


def opening(board: Board, chains_left: int, random: Random) -> Layout:
    """Random safe lines and a few sacrifices, until about so many chains are left."""
    slots = random.sample(range(board.slot_count), board.slot_count)
    gaps, empty, chains = [4] * board.box_count, (1 << board.slot_count) - 1, board.slot_count
    early = random.choice([0, 0, 4, 8])
    for slot in slots:
        if chains > chains_left + early and all(gaps[box] > 2 for box in board.slot_boxes[slot]):
            empty, chains = empty ^ 1 << slot, chains - 1
            for box in board.slot_boxes[slot]:
                gaps[box] -= 1
                chains -= gaps[box] == 2
    layout = Layout(board, empty)
    while len(left := layout.chains()) > chains_left:
        chain = min(left, key=lambda chain: len(chain.boxes) + 4 * random.random())
        layout = settle(layout.without(chain.opening)).rest
    return layout


def solved_game(solver: Solver, layout: Layout, random: Random) -> Iterator[np.ndarray]:
    """Plays on, mostly by best lines, and gives the exact value of every move on the way."""
    while len(chains := solver.load(layout)) >= _SMALLEST:
        start, values = solver.graphs[:1].tobytes(), []
        graph = memoryview(solver.graphs[:1].view(np.uint8))
        for number, chain in enumerate(chains):
            graph[:] = start
            fallen, rest = play(solver.graphs, number), solver.graph_value()
            handout = (4 if chain.is_loop else 2) * (len(chain.boxes) >= LONG)
            values.append(handout - fallen - abs(handout + rest) if handout else -fallen - rest)
        rows = [(*ends(c), len(c.boxes), 0, value, True, 1) for c, value in zip(chains, values, strict=True)]
        if len(chains) > 15 or random.random() < 0.4:
            yield np.array([(0, 0, 0, len(chains), max(values), True, 1), *rows], ROW)
        noise = random.choice([1, 1, 8])
        best = max(range(len(chains)), key=lambda number: values[number] + noise * random.random())
        layout = settle(layout.without(chains[best].opening)).rest


@numba.njit
def successors(rows: np.ndarray, moves: np.ndarray) -> np.ndarray:
    """The positions that these rows' moves lead to. An exact move that allows no handout gives their value for free."""
    found, used = np.empty(len(moves) * 32, rows.dtype), 0
    for move in moves:
        first = move
        while not rows[first].chains:
            first -= 1
        for number in range(rows[first].chains + 1):
            found[used + number] = rows[first + number]
            found[used + number].chance = np.nan
        count, fallen = open_chain(found[used + 1 : used + 1 + rows[first].chains], move - first - 1)
        found[used].chains, found[used].value, found[used].chance = count, -fallen - rows[move].value, 1
        used += 1 + count
    return found[:used]
