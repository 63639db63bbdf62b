from collections import Counter
from random import Random

import pytest

from dots_tui.engine.levels import simple_line, streak_is_perfect, streak_line
from dots_tui.notation import line_name
from dots_tui.rules import Board, Game
from tests.support.positions import enumerated, named, random_position


def boxes_given(game, slot):
    before, game = sum(game.score), game.play(slot)
    while closing := list(filter(game.closes, game.empty_slots)):
        game = game.play(closing[0])
    return sum(game.score) - before


def positions(seed, count=150):
    random = Random(seed)
    for _ in range(count):
        board = Board(random.randint(2, 6), random.randint(2, 6))
        yield random_position(board, random.randint(1, board.slot_count * 2 // 3), random, care=0.9)


@pytest.mark.slow_variants
@pytest.mark.parametrize("level", ["easy", "medium", "hard"])
def test_takes_boxes_and_draws_no_third_side_while_a_safe_line_exists(level):
    for game in positions(level):
        slot = simple_line(game, level, Random(0))
        can_close = any(map(game.closes, game.empty_slots))
        has_safe = any(game.is_safe(empty) and not game.closes(empty) for empty in game.empty_slots)
        assert slot in game.empty_slots
        if can_close and (has_safe or level != "hard"):
            assert game.closes(slot)
        elif has_safe:
            assert game.is_safe(slot)


def test_hard_declines_when_it_sees_that_it_pays():
    game = named("2x4", "b1 d1 f1 h1 b3 d3 f3 h3 b5 d5 f5 h5 a2 c2 e2")
    assert line_name(game.board, simple_line(game, "hard", Random(0))) == "i2"
    assert line_name(game.board, simple_line(game, "medium", Random(0))) == "g2"


@pytest.mark.slow_variants
@pytest.mark.parametrize(
    ("better", "worse", "least"), [("medium", "easy", 160), ("hard", "medium", 160), ("hard", "easy", 190)]
)
def test_the_ladder(better, worse, least):
    random, wins = Random(1), 0
    for number in range(200):
        game, side = Game.of(Board(5, 5)), 1 + number % 2
        while not game.over:
            game = game.play(simple_line(game, better if game.turn == side else worse, random))
        wins += game.winner == side
    assert wins >= least


def test_streak_starts_with_any_line_gifts_included_but_takes_a_box():
    game, random = named("3x3", "b1 a2"), Random(1)
    drawn = Counter(streak_line(game, 2, random) for _ in range(2200))
    assert sorted(drawn) == game.empty_slots and min(drawn.values()) > 60
    offer = named("3x3", "b1 a2 c2")
    assert {line_name(game.board, streak_line(offer, 1, random)) for _ in range(20)} == {"b3"}


@pytest.mark.slow
def test_from_the_third_match_streak_gives_away_the_fewest_boxes():
    forced = [game for game in positions(3, 400) if not any(map(game.is_safe, game.empty_slots))]
    forced = [game for game in forced if not any(map(game.closes, game.empty_slots))]
    assert len(forced) > 20
    for game in forced:
        fewest = min(boxes_given(game, slot) for slot in game.empty_slots)
        assert boxes_given(game, streak_line(game, 3, Random(0))) == fewest


@pytest.mark.parametrize(("match", "threshold"), [(1, 0), (2, 0), (3, 12), (5, 12), (6, 16), (99, 16)])
def test_when_streak_turns_perfect(match, threshold):
    games = [Game.of(Board(3, 3), range(24 - empty)) for empty in range(1, 25)]
    assert [streak_is_perfect(game, match) for game in games] == [
        empty <= threshold for empty in range(1, 25)
    ]


async def test_perfect_streak_draws_every_best_line_and_no_other(engine):
    random = Random(7)
    for _ in range(6):
        game = random_position(Board(3, 3), 12, random, care=0.8)
        values = enumerated(game)
        best = {slot for slot in values if values[slot] == max(values.values())}
        drawn = {await engine.move(game, "streak", match=3)}
        for _ in range(1000):
            drawn.add(await engine.move(game, "streak", match=3))
            if drawn >= best:
                break
        assert drawn == best
