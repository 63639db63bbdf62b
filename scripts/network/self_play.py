"""Labels for positions that are too large to solve: what the search finds, and how its game went on."""

from collections.abc import Iterator
from random import Random

import numpy as np

from dots_tui.engine.captures import settle
from dots_tui.engine.chains import Layout
from dots_tui.engine.solver import Solver
from dots_tui.engine.tree import Root, Tree, chances, ranking
from dots_tui.rules import Board
from scripts.network.labels import ROW, opening, solved_game

_VISITS = 200
_VISITS_FOR_A_LABEL = 12
_TRIED_ANYWAY = 6
"""So many moves are tried whatever the network thinks of them, so that its blind spots get labels."""
_SOLVED_FROM = 24
_MOST_TURNS = 14
_HINDSIGHT = 0.7
"""How much of a played move's label comes from the next one's."""
_SURE = 0.97


def searched_game(tree: Tree, solver: Solver, random: Random) -> Iterator[np.ndarray]:
    tree.clear()
    layout = _start(random)
    lead = round(random.choice([0, 0, random.gauss(0, 1 + layout.boxes_left / 10)]))
    lead += (lead + layout.boxes_left + 1) % 2 * random.choice([-1, 1])  # so that no draw is possible
    played, result = [], None
    while len(played) < _MOST_TURNS and abs(lead) < layout.boxes_left:
        root = tree.root(layout, lead)
        if len(root.chains) <= _SOLVED_FROM:
            result = solver.at_least(layout, 1 - lead)
            yield from solved_game(solver, layout, random) if random.random() < 0.25 else ()
            break
        best = _search(root, random)
        played.append((root.moves, best, root.chance))
        offer = settle(layout.without(root.chains[best].opening))
        if offer.handout or (not 1 - _SURE < root.chance < _SURE and random.random() < 0.4):
            break
        layout, lead = offer.rest, offer.boxes - lead
    hindsight = {}
    for moves, best, searched in reversed(played):
        result = searched if result is None else searched + _HINDSIGHT * (1 - result - searched)
        hindsight[moves.ctypes.data] = best, result
    for lead, moves in tree.searched(_VISITS_FOR_A_LABEL):
        yield _rows(moves, lead, hindsight.get(moves.ctypes.data))


def _start(random: Random) -> Layout:
    """Mostly where games are decided, with fewer than 50 chains left."""
    board = Board(5, 5) if random.random() < 0.7 else Board(random.randint(5, 9), random.randint(7, 9))
    return opening(board, random.randint(27, board.slot_count if random.random() < 0.08 else 47), random)


def _search(root: Root, random: Random) -> int:
    root.moves["chance"][random.sample(range(len(root.moves)), _TRIED_ANYWAY)] = np.inf
    root.grow(_VISITS)
    return ranking(root.moves)[0]


def _rows(moves: np.ndarray, lead: int, played: tuple[int, float] | None) -> np.ndarray:
    rows = np.zeros(1 + len(moves), ROW)
    for name in ("start", "end", "length"):
        rows[name][1:] = moves[name]
    rows["chains"][0], rows["value"] = len(moves), -lead
    rows["chance"][1:] = np.where(moves["taken"], chances(moves), np.nan)
    best = played[0] if played else ranking(moves)[0]
    rows["chance"][[0, 1 + best]] = played[1] if played else rows["chance"][1 + best]
    return rows
