import math
import re
from random import Random

import pytest

from dots_tui.engine import Analysis, Value, analysis, expert
from dots_tui.engine.chains import structure
from dots_tui.engine.timing import TimeLimit
from dots_tui.notation import line_name
from dots_tui.rules import Board, Game
from tests.support.positions import enumerated, lead, named, random_position

WORDS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9}


def solvable(seed, count):
    random = Random(seed)
    for _ in range(count):
        board = Board(*random.choice([(3, 3), (4, 4), (5, 5), (3, 6)]))
        yield random_position(board, random.randint(1, min(30, board.slot_count - 4)), random, care=0.95)


def natural_mistakes(solver, game):
    """The share of the safe replies that throw away the mover's win."""
    values, safe = solver.line_values(game), structure(game).safe_lines
    return sum(lead(game) + values[slot] <= 0 for slot in safe) / max(1, len(safe))


def test_expert_plays_the_best_margin_unless_the_game_is_lost(solver):
    for game in solvable(1, 150):
        values = solver.line_values(game)
        slot = expert.expert_line(solver, game, TimeLimit(math.inf))
        if lead(game) + max(values.values()) >= 0 or not game.is_safe(slot):
            assert values[slot] == max(values.values()), game.lines


@pytest.mark.slow
def test_in_a_lost_position_expert_leaves_more_room_to_go_wrong_than_a_best_line_does(solver):
    random, ours, plain = Random(2), [], []
    while len(ours) < 15:
        game = random_position(Board(4, 4), 25, random)
        values = solver.line_values(game)
        if max(values.values()) < 0 and game.score == (0, 0):
            ours.append(
                natural_mistakes(solver, game.play(expert.expert_line(solver, game, TimeLimit(math.inf))))
            )
            plain.append(natural_mistakes(solver, game.play(max(values, key=values.get))))
    assert sum(ours) > sum(plain)


@pytest.mark.slow
def test_a_proof_in_the_networks_order_ends_on_a_best_line_that_gives_least_away(solver, monkeypatch):
    monkeypatch.setattr(expert, "_GLANCE", -1)
    monkeypatch.setattr(expert, "_RANKING", -1)
    for game in solvable(3, 150):
        values, hint = solver.line_values(game), expert.hint(solver, game, TimeLimit(math.inf))
        best = [slot for slot in values if values[slot] == max(values.values())]
        assert hint.certain and hint.slot in best
        if not any(map(game.closes, values)):
            assert game.is_safe(hint.slot) == any(map(game.is_safe, best))


def test_with_no_time_to_prove_it_expert_still_double_crosses(solver, monkeypatch):
    monkeypatch.setattr(analysis, "_FEW_CHAINS", 0)
    game = named("3x5", "b1 d1 f1 h1 j1 b3 d3 f3 h3 j3 b5 d5 f5 h5 j5 b7 d7 f7 h7 j7 a2 c2 e2 g2")
    assert line_name(game.board, expert.expert_line(solver, game, TimeLimit(0))) == "k2"


def test_a_small_ending_is_solved_with_no_time_at_all(solver):
    random = Random(6)
    for _ in range(20):
        game = random_position(Board(3, 3), random.randint(1, 10), random)
        values, hint = enumerated(game), expert.hint(solver, game, TimeLimit(0))
        assert analysis.value(solver, game, TimeLimit(0)) == Value(max(values.values()), exact=True)
        assert analysis.line_values(solver, game, TimeLimit(0)) == Analysis(values, exact=True)
        assert hint.certain and values[hint.slot] == max(values.values())


@pytest.mark.slow
def test_hints_are_best_and_their_reasons_are_true(solver):
    kinds = set()
    for game in solvable(4, 500):
        values, hint = solver.line_values(game), expert.hint(solver, game, TimeLimit(math.inf))
        assert hint.certain and values[hint.slot] == max(values.values())
        after = greedy = game.play(hint.slot)
        while closing := list(filter(greedy.closes, greedy.empty_slots)):
            greedy = greedy.play(closing[0])
        before, now, reason = structure(game), structure(after), hint.reason
        claims = {
            "takes a box": game.closes(hint.slot) == 1,
            "takes two boxes": game.closes(hint.slot) == 2,
            "gives back": not game.closes(hint.slot) and any(map(game.closes, game.empty_slots)),
            "keep control": not structure(greedy).safe_lines and not structure(greedy).short_chains,
            "is safe": hint.slot in before.safe_lines,
            "no safe line is left": not before.safe_lines,
            "the opponent no safe line": not now.safe_lines,
            "makes a long chain": len(now.long_chains) > len(before.long_chains),
            "makes a loop": len(now.loops) > len(before.loops),
            "every safe line does worse": all(values[safe] < values[hint.slot] for safe in before.safe_lines),
            "cannot be declined": sum(map(bool, map(after.closes, after.empty_slots))) == 2,
            "opens a loop": any(hint.slot in loop.slots for loop in before.loops),
            "opens a chain": any(hint.slot in chain.slots for chain in before.long_chains),
        }
        kinds |= {words for words in claims if words in reason}
        assert all(true for words, true in claims.items() if words in reason), (reason, game.lines)
        if count := re.match(r"(?:gives \w+|sacrifices|opens(?: a \w+ of)?) (\w+)", reason):
            assert int(WORDS.get(count[1], count[1])) == sum(greedy.score) - sum(game.score), reason
    assert len(kinds) >= 12


def test_the_double_cross(solver):
    game = named("2x4", "b1 d1 f1 h1 b3 d3 f3 h3 b5 d5 f5 h5 a2 c2 e2")
    hint = expert.hint(solver, game, TimeLimit(math.inf))
    assert (line_name(game.board, hint.slot), hint.reason) == ("i2", "gives back two boxes to keep control")


@pytest.mark.slow_variants
@pytest.mark.parametrize("size", [(1, 1), (2, 9), (7, 7), (9, 9)])
@pytest.mark.parametrize("seconds", [0, 0.005])
def test_whole_games_with_next_to_no_time(solver, size, seconds):
    game = Game.of(Board(*size))
    while not game.over:
        hint = expert.hint(solver, game, TimeLimit(seconds))
        slot = hint.slot if game.turn == 1 else expert.expert_line(solver, game, TimeLimit(seconds))
        assert slot in game.empty_slots and hint.reason
        game = game.play(slot)


@pytest.mark.parametrize("seconds", [0, 0.05])
@pytest.mark.parametrize("size", ["5x5", "9x9"])
def test_what_is_not_solved_is_never_called_exact(solver, size, seconds):
    game = named(size, "b1 a2 c2")
    value, lines = (
        analysis.value(solver, game, TimeLimit(seconds)),
        analysis.line_values(solver, game, TimeLimit(seconds)),
    )
    assert not value.exact and not lines.exact and sorted(lines.values) == game.empty_slots
    assert all(
        abs(each) <= game.board.box_count and each % 2 for each in [value.value, *lines.values.values()]
    )
    assert 0 < value.win < 1 and 0 < lines.win < 1
    assert not expert.hint(solver, named(size), TimeLimit(seconds)).certain


@pytest.mark.parametrize("board", [Board(4, 4), Board(5, 5)])
def test_chances_prove_who_wins_and_agree_with_their_values(solver, board, monkeypatch):
    monkeypatch.setattr(analysis, "_RANKING_SECONDS", 0)
    random, seen = Random(7), set()
    for _ in range(30):
        game = random_position(board, 24, random, 0.9)
        found = analysis.line_chances(solver, game, TimeLimit(math.inf))
        truth = analysis.line_values(solver, game, TimeLimit(math.inf))
        assert not found.exact and found.win == truth.win == max(found.wins.values())
        for slot in (slot for slot, win in found.wins.items() if win in (0, 1)):
            assert found.wins[slot] == truth.wins[slot]
        best = max(found.wins, key=found.wins.get)
        assert found.win < 1 or analysis.lead(game) + found.values[best] > 0
        seen.add(found.win)
    assert seen >= {0, 1}


@pytest.mark.slow
def test_where_exact_the_chance_is_the_result_with_the_score_counted(solver):
    seen = set()
    for game in solvable(5, 200):
        value = analysis.value(solver, game, TimeLimit(math.inf))
        margin = lead(game) + value.value
        assert value.win == (1 if margin > 0 else 0 if margin < 0 else 0.5)
        assert analysis.line_values(solver, game, TimeLimit(math.inf)).win == value.win
        seen.add(value.win)
    assert seen == {0, 0.5, 1}
