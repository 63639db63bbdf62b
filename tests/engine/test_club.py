from random import Random

import pytest

from dots_tui.engine.club import SKILLS, shortlist
from dots_tui.engine.counting import best_of
from dots_tui.engine.levels import simple_line
from dots_tui.engine.solver import Solver
from dots_tui.notation import line_name
from dots_tui.rules import Board, Game
from tests.engine.test_levels import boxes_given, positions
from tests.support.positions import enumerated, named, random_position

both_levels = pytest.mark.parametrize("level", SKILLS)


def line(solver, game, level, random):
    if level not in SKILLS:
        return simple_line(game, level, random)
    lines = shortlist(game, SKILLS[level], random)
    return best_of(solver, game, lines) if lines.slots[1:] else lines.slots[0]


@pytest.mark.slow
@pytest.mark.parametrize(("better", "worse"), [("club", "hard"), ("veteran", "club")])
def test_each_beats_the_level_below_in_most_games_but_not_in_all(solver, better, worse):
    random, wins = Random(1), 0
    for number in range(200):
        game, side = Game.of(Board(5, 5)), 1 + number % 2
        while not game.over:
            game = game.play(line(solver, game, better if game.turn == side else worse, random))
        wins += game.winner == side
    assert 140 <= wins <= 180


@pytest.mark.slow_variants
@both_levels
def test_leaves_boxes_only_to_double_cross_and_opens_a_long_chain_only_when_it_must(solver, level):
    declined = 0
    for game in positions(level, 300):
        slot = line(solver, game, level, Random(0))
        if game.closes(slot):
            continue
        if any(map(game.closes, game.empty_slots)):
            declined, after = declined + 1, game.play(slot)
            assert {after.closes(reply) for reply in after.empty_slots} - {0} == {2}
            assert boxes_given(game, slot) in (2, 4)
        elif boxes_given(game, slot) > 2:
            assert min(boxes_given(game, other) for other in game.empty_slots) > 2
    assert declined


@both_levels
def test_double_crosses_on_the_largest_board(solver, level):
    rows = [slot for slot in range(180) if Board(9, 9).slot_square(slot)[1] % 2 == 0]
    game = named("9x9", " ".join(line_name(Board(9, 9), slot) for slot in rows) + " a2 c2 e2 g2 i2 k2 m2 o2")
    counts = [shortlist(game, SKILLS[level], Random(seed)) for seed in range(20)]
    assert {line_name(game.board, best_of(solver, game, lines)) for lines in counts} == {"s2"}


@pytest.mark.slow
@both_levels
def test_slips_early_more_than_late(solver, level):
    def slips(empty):
        random, count = Random(empty), 0
        for _ in range(60):
            game = random_position(Board(4, 4), empty, random)
            values = solver.line_values(game)
            count += values[line(solver, game, level, random)] < max(values.values())
        return count

    assert slips(26) > 2 * slips(14) + 3


@pytest.mark.slow
def test_veteran_sacrifices_to_win_the_fight_for_parity(solver):
    random, found = Random(2), 0
    while found < 3:
        game = random_position(Board(3, 3), 13, random)
        values = enumerated(game)
        safe = [values[slot] for slot in values if game.is_safe(slot)]
        if safe and max(safe) < 0 < max(values.values()) and not any(map(game.closes, values)):
            found += 1
            assert values[line(solver, game, "veteran", random)] > 0


@both_levels
def test_draws_the_same_lines_whatever_the_table_holds(solver, level):
    random = Random(3)
    for empty in range(20, 40):
        game = random_position(Board(5, 5), empty, random)
        solver.value(random_position(Board(5, 5), 26, random))
        if empty < 30:
            solver.line_values(game)
        assert line(solver, game, level, Random(empty)) == line(Solver(1), game, level, Random(empty))


@both_levels
@pytest.mark.parametrize("board", [Board(1, 1), Board(2, 9), Board(9, 9)], ids=str)
async def test_the_engine_plays_a_whole_game_with_no_time_at_all(engine, level, board):
    game = Game.of(board)
    while not game.over:
        game = game.play(await engine.move(game, level, ms=0))
    assert sum(game.score) == board.box_count
