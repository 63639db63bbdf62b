from random import Random

import pytest

from dots_tui.engine.chains import Layout
from dots_tui.engine.expert import ponder
from dots_tui.engine.solver import Solver
from dots_tui.engine.timing import TimeLimit
from dots_tui.rules import Board
from tests.support.positions import lead, named, random_position


def test_after_pondering_the_winner_is_known_whatever_the_reply():
    game = random_position(Board(5, 5), 38, Random(1))

    def nodes_to_judge_the_replies(solver):
        before = solver.nodes
        for after in map(game.play, filter(game.is_safe, game.empty_slots)):
            solver.at_least(Layout.of(after), 1 - lead(after))
        return solver.nodes - before

    prepared = Solver(8)
    ponder(prepared, game, TimeLimit(3600))
    assert nodes_to_judge_the_replies(prepared) * 20 < nodes_to_judge_the_replies(Solver(8))


@pytest.mark.parametrize("size", ["2x2", "9x9"])
def test_no_proof_is_tried_where_none_is_needed_or_possible(size):
    solver = Solver(1)
    ponder(solver, named(size), TimeLimit(0.1))
    assert solver.nodes == 0
