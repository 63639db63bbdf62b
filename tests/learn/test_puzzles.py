import zlib
from collections import Counter
from datetime import date, timedelta
from itertools import islice
from random import Random

import pytest

from dots_tui.engine.captures import settle
from dots_tui.engine.chains import Layout, structure
from dots_tui.learn.puzzles import GRADES, IDEAS, all_puzzles, daily, themed
from dots_tui.learn.review import final_margins
from dots_tui.notation import parse_line
from scripts.grade_puzzles import failures, rating_of
from scripts.make_puzzles import BOARDS, generate, shape


def given_away(game, slot):
    return settle(Layout.of(game.play(slot))).boxes


def holds(idea, game, win, obvious):
    before, after = structure(game), structure(game.play(win))
    declines = game.closes(obvious) and not game.closes(win)
    match idea:
        case "double-cross" | "loop":
            return declines and given_away(game, win) == (4 if idea == "loop" else 2)
        case "middle":
            return any(len(chain.boxes) == 2 and chain.slots[1] == win for chain in before.short_chains)
        case "sacrifice":
            return before.safe_lines and given_away(game, win) > 0
        case "bigger-gift":
            return given_away(game, win) > given_away(game, obvious) > 0
        case "counting":
            return win in before.safe_lines and not after.safe_lines
        case "parity":
            return after.favoured == game.turn
        case "merge":
            old = [set(chain.boxes) for chain in (*before.short_chains, *before.long_chains)]
            return any(sum(part < set(new.boxes) for part in old) >= 2 for new in after.long_chains)


@pytest.mark.parametrize("grade", GRADES)
def test_the_solver_verifies_every_puzzle(solver, grade):
    for puzzle in themed(grade):
        game = puzzle.game
        margins = final_margins(game, solver.line_values(game))
        wins = [parse_line(game.board, name) for name in puzzle.wins.split()]
        obvious = parse_line(game.board, puzzle.obvious)
        assert wins == [slot for slot in margins if margins[slot] > 0] and len(wins) in (1, 2), puzzle
        assert margins[obvious] < 0, puzzle
        if any(map(game.closes, margins)):
            assert game.closes(obvious), puzzle
        else:
            assert given_away(game, obvious) == min(given_away(game, slot) for slot in margins), puzzle
        assert puzzle.ideas and all(holds(i, game, win, obvious) for i in puzzle.ideas for win in wins), (
            puzzle
        )


def test_there_are_hundreds_and_no_two_alike():
    puzzles = all_puzzles()
    assert len({(puzzle.size, shape(puzzle.game)) for puzzle in puzzles}) == len(puzzles) >= 300
    assert sum(len(themed(grade)) for grade in GRADES) == len(puzzles)
    assert {idea for puzzle in puzzles for idea in puzzle.ideas} == set(IDEAS)
    assert set(Counter(puzzle.size for puzzle in puzzles)) == {"3x3", "3x4", "4x4", "4x5", "5x5"}


@pytest.mark.slow_variants
@pytest.mark.parametrize("board", BOARDS, ids=str)
def test_the_generator_still_makes_these_puzzles(solver, board):
    kept = {(p.size, p.lines, p.wins, p.obvious, " ".join(p.ideas)) for p in all_puzzles()}
    assert {tuple(made.values()) for made in islice(generate(board, solver), 4)} <= kept


def test_the_daily_puzzle_depends_on_the_date_alone_and_goes_through_them_all():
    start, count = date(2026, 12, 25), len(all_puzzles())
    assert daily(start).number == 174
    assert len({daily(start + timedelta(days)) for days in range(count)}) == count


def test_the_releases_puzzles_keep_the_numbers_under_which_they_were_stored():
    rows = "\n".join(f"{puzzle.size} {puzzle.lines}" for puzzle in all_puzzles()[:375])
    assert zlib.crc32(rows.encode()) == 4210189170


def test_the_levels_still_give_these_ratings(solver):
    for puzzle in all_puzzles()[::60]:
        assert rating_of(puzzle.game, solver) == puzzle.rating, puzzle


def test_a_level_that_takes_every_box_fails_a_double_cross(solver):
    failed = failures(themed("double-cross")[0].game, solver)
    assert (failed["easy"], failed["medium"], failed["veteran"]) == (1, 1, 0)


def test_a_turned_puzzle_is_won_by_its_turned_lines(solver):
    random, moved = Random(1), 0
    for puzzle in all_puzzles()[::10]:
        turned = puzzle.turned(random)
        margins = final_margins(turned.game, solver.line_values(turned.game))
        assert sorted(turned.winning_slots) == [slot for slot in margins if margins[slot] > 0]
        assert shape(turned.game) == shape(puzzle.game)
        moved += turned.game.drawn != puzzle.game.drawn
    assert moved > 20
