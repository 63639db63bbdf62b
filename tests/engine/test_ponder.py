from random import Random

from dots_tui.engine.chains import Layout
from dots_tui.engine.ponder import ponder
from dots_tui.engine.solver import Solver
from dots_tui.engine.time_limit import TimeLimit
from dots_tui.rules import Board
from tests.support.positions import lead, named, random_position


def test_after_pondering_the_winner_is_known_whatever_the_reply():
    game = random_position(Board(5, 5), 34, Random(1))

    def nodes_to_judge_the_replies(solver):
        before = solver.nodes
        for after in map(game.play, filter(game.is_safe, game.empty_slots)):
            solver.at_least(Layout.of(after), 1 - lead(after))
        return solver.nodes - before

    prepared = Solver(8)
    ponder(prepared, game, TimeLimit(3600))
    assert nodes_to_judge_the_replies(prepared) * 20 < nodes_to_judge_the_replies(Solver(8))


def test_no_time_is_spent_where_nothing_could_be_proved():
    solver = Solver(1)
    ponder(solver, named("5x5"), TimeLimit(1))
    assert solver.nodes == 0
