import itertools
import json
from random import Random

import pytest

from dots_tui.engine import Analysis
from dots_tui.learn import analyst
from dots_tui.learn.analyst import analyse
from dots_tui.learn.estimates import Doubt, doubts, likeliest, trend
from dots_tui.learn.review import Review
from dots_tui.learn.setting_up import start_of
from dots_tui.notation import gamefile
from dots_tui.rules import Board, Game
from dots_tui.text.report import review_report
from tests.support.games import THROWN, game_of, stored
from tests.support.positions import random_position

OPENING = random_position(Board(5, 5), 50, Random(1), 1)


def guessed(chances):
    """A review in which every line of each position has its mover's chance."""
    review = Review(OPENING.after(len(chances) - 1))
    for position in reversed(range(len(chances))):
        slots, win = review.positions[position].empty_slots, chances[position]
        review.add(position, Analysis(dict.fromkeys(slots, 1), False, win, dict.fromkeys(slots, win)))
    return review


@pytest.fixture
def unsolved(engine, monkeypatch):
    """From 7 empty slots up, no position gets its values, though there is time to prove who wins."""
    search = engine.line_values

    async def without_values(game, *, ms, who, background):
        if ms is None:
            return await search(game, ms=ms, who=who, background=background)
        return await engine.line_chances(game, ms=60_000)

    monkeypatch.setattr(engine, "line_values", without_values)
    monkeypatch.setattr(analyst, "ALWAYS_EXACT", 6)
    monkeypatch.setattr(analyst, "PROOF_MS", 60_000)


def test_a_line_is_doubted_for_a_large_drop_and_never_called_a_mistake():
    review = guessed([0.5, 0.4, 0.9, 0.8, 0.3])
    (doubt,) = doubts(review)
    assert doubt == Doubt(2, doubt.better, 0.7) and doubt.better != OPENING.lines[2]
    assert review.win_after(2) == 0.2 and not review.mistakes


def test_the_graph_is_steady_where_each_side_is_flattered_in_turn_and_turns_at_a_doubt():
    review = guessed([0.7, 0.7, 0.7, 0.7, 0.7, 0.7, 0.95, 0.95, 0.05])
    wins = [margin.win for _, margin in sorted(trend(review).items())]
    swings = [abs(after - before) for before, after in itertools.pairwise(wins)]
    assert max(swings[:5]) < 0.1
    assert [doubt.position for doubt in doubts(review)] == [5, 6] and swings[6] > 0.8


def test_a_proof_reaches_back_to_the_positions_before_it():
    review = guessed([0.6, 0.6, 0.6])
    slots = review.positions[2].empty_slots
    review.add(2, Analysis(dict.fromkeys(slots, 1), exact=True))
    assert review.win_after(1) == 0 and [doubt.position for doubt in doubts(review)] == [1]
    assert OPENING.lines[1] not in likeliest(review.analyses[1])


@pytest.mark.parametrize("proved", [0.0, 1.0])
def test_a_proof_outranks_the_estimate_of_the_next_position(proved):
    review = guessed([0.5, 0.5, 0.7])
    slots = review.positions[1].empty_slots
    review.add(1, Analysis(dict.fromkeys(slots, 1), False, proved, dict.fromkeys(slots, proved)))
    assert review.win_after(1) == review.analyses[1].win == proved
    assert 1 not in [doubt.position for doubt in doubts(review)]


@pytest.mark.slow
async def test_proofs_doubt_just_the_lines_that_the_solver_condemns(backend, unsolved):
    condemned = 0
    for seed in range(3):
        review = Review(random_position(Board(3, 3), 10, Random(seed), 0.7))
        await analyse(backend, review)
        truth = Review(review.game)
        for position, game in enumerate(review.positions):
            truth.add(position, await backend.engine.line_values(game, ms=None, who=None, background=True))
        thrown = {verdict.position: verdict for verdict in truth.mistakes if verdict.changes_result}
        assert not review.verdicts and [doubt.position for doubt in doubts(review)] == [*thrown]
        for doubt in doubts(review):
            assert truth.analyses[doubt.position].wins[doubt.better] == 1
        condemned += len(thrown)
    assert condemned


@pytest.mark.slow
async def test_a_stored_review_keeps_its_chances(services, unsolved):
    record = await stored(services, game_of(THROWN))
    first, second = Review(record.game), Review(record.game)
    await analyse(services.backend, first, record.id)
    kept = await services.backend.database.read(lambda tx: analyst.Reviews(tx).analyses(record.id))
    for position in sorted(kept, reverse=True):
        second.add(position, kept[position])
    assert first.analyses[0].wins == second.analyses[0].wins and len(first.analyses[0].wins) == 24


async def test_a_report_gives_each_lines_chance_and_its_doubt(backend, unsolved):
    whole = game_of(THROWN)
    data = gamefile.write(
        gamefile.GameFile(Game.of(start_of(whole.after(15)), whole.lines[15:]), {})
    ).encode()
    moves = json.loads(await review_report(backend, data, as_json=True))["moves"]
    found = {move["line"]: (move["exact"], move["win"], move["doubt"]) for move in moves}
    assert found["c6"] == (False, 1, None) and found["b1"] == (True, 0, None)
    assert found["e6"] == (False, 0, {"better": "g6", "drop": 1})
    assert "?! doubtful; g6 wins about 99%" in await review_report(backend, data, as_json=False)
