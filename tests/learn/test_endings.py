"""Quiet mistakes, explained by where best play leads. `benchmarks/explanations.py` checks hundreds of games so."""

from random import Random

import pytest

from dots_tui.engine.solver import Solver
from dots_tui.learn import endings
from dots_tui.learn.lessons import lesson_named
from dots_tui.learn.why import explain, why
from dots_tui.notation import parse_line
from dots_tui.rules import Board
from tests.support.claims import NAMES, check, club_game, explained
from tests.support.games import DEAR_CONTROL, game_of
from tests.support.positions import random_position


def quiet_mistakes(solver, game, empty):
    for at in reversed(range(max(0, len(game.lines) - empty), len(game.lines))):
        before = game.after(at)
        values = solver.line_values(before)
        if (said := explained(solver, before, game.lines[at], values)) and said.quiet:
            yield before, values, said


@pytest.mark.parametrize("seeds", [range(4), pytest.param(range(4, 30), marks=pytest.mark.slow)], ids=str)
def test_every_claim_is_true_of_5x5_games_and_nearly_all_give_a_reason(solver, seeds):
    causes = []
    for seed in seeds:
        for game, values, said in quiet_mistakes(solver, club_game(solver, Board(5, 5), seed), 35):
            check(solver, game, values, said)
            assert lesson_named(said.lesson)
            causes.append(said.cause)
    assert "control" in causes and causes.count("") < len(causes) / 10


@pytest.mark.parametrize("seeds", [range(12), pytest.param(range(12, 240), marks=pytest.mark.slow)], ids=str)
def test_every_claim_is_true_of_careless_lines_on_any_board(solver, seeds):
    ideas = set()
    for seed in seeds:
        random = Random(seed)
        board = Board(random.randint(1, 5), random.randint(2, 5))
        game = random_position(board, random.randint(3, 28), random, care=0.9)
        values = solver.line_values(game)
        for slot in random.sample(sorted(values), 3):
            if (said := explained(solver, game, slot, values)) and said.quiet:
                check(solver, game, values, said)
                ideas.add(said.idea)
    assert len(ideas) > 1


def test_control_that_costs_too_much_is_not_blamed_on_the_count(solver):
    game = game_of(DEAR_CONTROL).after(26)
    said = explained(solver, game, parse_line(game.board, "d7"), solver.line_values(game))
    assert (said.endings.drawn.control, said.endings.better.control) == (1, 2)
    assert "Control is not worth its price here" in said.text and "count" not in said.text


def test_the_same_lines_are_followed_whatever_the_table_holds(solver):
    found = [*quiet_mistakes(solver, club_game(solver, Board(5, 5), 1), 35)]
    assert found
    for game, values, said in found:
        again = explained(Solver(table_mb=1), game, said.slot, values)
        assert [ending.play for ending in again.endings] == [ending.play for ending in said.endings]


def test_best_play_gives_boxes_away_only_where_every_safe_line_does_worse(solver):
    sacrifices = [
        (ending.positions[gift.at], ending.play[gift.at])
        for seed in range(3)
        for *_, said in quiet_mistakes(solver, club_game(solver, Board(5, 5), seed), 35)
        for ending in said.endings
        for gift in ending.gifts
        if gift.at and gift.sacrifice
    ]
    assert sacrifices
    for game, slot in sacrifices:
        values = solver.line_values(game)
        assert all(values[line] < values[slot] for line in values if game.is_safe(line))


async def test_a_mistake_keeps_its_plain_words_if_the_engine_runs_out_of_time(solver, engine, monkeypatch):
    game, values, said = [*quiet_mistakes(solver, club_game(solver, Board(5, 5), 1), 35)][-1]
    assert (await explain(engine, game, said.slot, values, NAMES, who=None)).text == said.text
    monkeypatch.setattr(endings, "FOLLOWING_MS", 0)
    assert await explain(engine, game, said.slot, values, NAMES, who=None) == why(
        game, said.slot, values, NAMES
    )
