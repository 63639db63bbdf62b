"""Labels for positions that are too large to solve: what the search finds, and how its game went on."""

from collections.abc import Iterator
from random import Random

import numpy as np

from dots_tui.engine.captures import settle
from dots_tui.engine.solver import Solver
from dots_tui.engine.tree import Root, Tree
from scripts.network.labels import ROW, any_board, opening, solved_game

_VISITS = 56
_TRIED_ANYWAY = 7
"""So many moves are tried whatever the network thinks of them, so that its blind spots get labels."""
_SOLVED_FROM = 21
_MOST_TURNS = 16
_HINDSIGHT = 0.7
"""How much of a label comes from the next position's."""
_SURE = 0.47


def searched_game(tree: Tree, solver: Solver, random: Random) -> Iterator[np.ndarray]:
    board = any_board(random)
    most = board.slot_count * (1 if random.random() < 0.15 else 0.75 if board.box_count < 36 else 0.55)
    layout = opening(board, random.randint(25, max(25, int(most))), random)
    tree.clear()
    lead = round(random.choice([0, 0, random.gauss(0, 1 + layout.boxes_left / 10)]))
    lead += (lead + layout.boxes_left + 1) % 2 * random.choice([-1, 1])  # so that no draw is possible
    turns, result = [], None
    while len(turns) < _MOST_TURNS and len(layout.chains()) > _SOLVED_FROM:
        root = tree.root(layout, lead)
        if not root.chains:
            break
        best = _search(root, random)
        turns.append((_rows(root, best, lead), best))
        offer = settle(layout.without(root.chains[best].opening))
        if offer.handout:
            break
        layout, lead = offer.rest, offer.boxes - lead
    else:
        if len(layout.chains()) <= _SOLVED_FROM:
            result = lead + solver.layout_value(layout) > 0
            yield from solved_game(solver, layout, random)
    for rows, best in reversed(turns):
        searched = rows["chance"][0]
        result = searched if result is None else searched + _HINDSIGHT * (1 - result - searched)
        rows["chance"][[0, 1 + best]] = result
        yield rows


def _search(root: Root, random: Random) -> int:
    for number in random.sample(range(len(root.moves)), _TRIED_ANYWAY):
        root.moves["chance"][number] = np.inf
    root.grow(_VISITS // 2 if abs(root.chance - 0.5) > _SURE else _VISITS)
    return root.ranked()[0]


def _rows(root: Root, best: int, lead: int) -> np.ndarray:
    rows = np.zeros(1 + len(root.moves), ROW)
    rows[["start", "end", "length"]][1:] = root.moves[["start", "end", "length"]]
    rows["chains"][0], rows["value"] = len(root.moves), -lead
    rows["chance"][1:] = np.where(root.moves["taken"], root.chances(), np.nan)
    rows["chance"][0] = rows["chance"][1 + best]
    return rows
