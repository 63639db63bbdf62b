import asyncio
import gc
from functools import cache
from random import Random

import pytest

from dots_tui.engine import Analysis
from dots_tui.learn import analyst, wording
from dots_tui.learn.analyst import analyse, think_deeper
from dots_tui.learn.queries import Reviews
from dots_tui.learn.review import MOMENTS, Review
from dots_tui.learn.setting_up import start_of
from dots_tui.notation import line_name
from dots_tui.rules import Board, Game
from tests.support.games import THROWN, game_of, random_game, stored
from tests.support.waiting import until

NAMES = ("Ada", "Hard")


@pytest.fixture
def searches(engine, monkeypatch):
    """Each finished search, as the number of lines drawn and the time limit."""
    done, search = [], engine.line_values

    async def noted(game, *, ms, who, background):
        assert background
        analysis = await search(game, ms=ms, who=who, background=background)
        done.append((len(game.lines), ms))
        return analysis

    monkeypatch.setattr(engine, "line_values", noted)
    return done


async def reviewed(backend, game, game_id=0):
    review = Review(game)
    await analyse(backend, review, game_id)
    return review


async def test_a_3x3_game_is_exact_from_the_first_line_with_no_time_limit(backend, searches):
    review = await reviewed(backend, game_of(THROWN))
    assert searches == [(position, None) for position in reversed(range(24))]
    assert review.exact_from == 0 and review.margins[0].value == -3
    verdict = review.decisive
    assert (verdict.position, verdict.player, verdict.loss, verdict.boxes_lost) == (16, 1, 6, 3)
    assert [line_name(review.game.board, slot) for slot in verdict.best] == ["g6"]
    assert wording.conclusion(review, NAMES) == "Line 17, Ada's e6, lost the game: g6 wins."


@pytest.mark.parametrize("seed", range(4))
async def test_losses_agree_with_plain_enumeration_and_add_up_to_the_result(backend, seed):
    board = Board(2, 2)

    @cache
    def value(drawn):
        game = Game.of(board, drawn)
        return max((line_value(game, slot) for slot in game.empty_slots), default=0)

    def line_value(game, slot):
        rest = value(tuple(sorted((*game.lines, slot))))
        return game.closes(slot) + rest if game.closes(slot) else -rest

    review = await reviewed(backend, random_game(board, seed))
    for position, verdict in review.verdicts.items():
        game = review.positions[position]
        assert verdict.loss == value(tuple(sorted(game.lines))) - line_value(game, verdict.slot)
    swing = sum(v.loss if v.player == 2 else -v.loss for v in review.mistakes)
    assert 2 + swing == review.game.score[0] - review.game.score[1]


@pytest.mark.slow
async def test_a_large_game_takes_a_bounded_number_of_bounded_searches(backend, searches, monkeypatch):
    monkeypatch.setattr(analyst, "QUICK_MS", 1)
    monkeypatch.setattr(analyst, "DEEP_MS", 20)
    monkeypatch.setattr(analyst, "PROOF_MS", 20)
    review = await reviewed(backend, random_game(Board(9, 9)))
    limits = [ms for _, ms in searches]
    assert review.complete and 1 <= limits.count(20) <= analyst.DEEP_SEARCHES
    assert limits.count(None) == analyst.ALWAYS_EXACT
    assert not review.margins[0].exact and 0 not in review.verdicts


def test_an_estimate_never_makes_a_verdict():
    game = game_of(THROWN)
    review = Review(game)
    review.add(23, Analysis({game.lines[23]: 1}, exact=True))
    review.add(22, Analysis({game.lines[22]: -9, game.lines[23]: 9}, exact=False))
    assert (review.mistakes, review.decisive, review.exact_from) == ([], None, 23)
    assert wording.outlook(review.margins[22], NAMES).startswith("Estimate")
    assert "Earlier lines are only estimated" in wording.conclusion(review, NAMES)


async def test_a_stored_game_is_searched_once_for_two_at_once_and_for_a_later_visit(services, searches):
    record = await stored(services, game_of(THROWN))
    reviews = await asyncio.gather(*(reviewed(services.backend, record.game, record.id) for _ in range(2)))
    await until(lambda: gc.collect() >= 0 and not analyst._at_work)  # So the next visit reads the database.
    reviews.append(await reviewed(services.backend, record.game, record.id))
    assert len(searches) == 24
    assert all(review.complete and review.verdicts == reviews[0].verdicts for review in reviews)


async def test_leaving_stops_the_work_and_returning_goes_on_from_there(services, searches):
    record = await stored(services, game_of(THROWN))

    def leave(done, _total):
        if done == 10:
            visit.cancel()

    visit = asyncio.create_task(analyse(services.backend, Review(record.game), record.id, progress=leave))
    await until(visit.done)
    assert visit.cancelled() and len(searches) == 10
    assert (await reviewed(services.backend, record.game, record.id)).complete
    assert len(searches) == 24


async def test_one_reviewer_leaving_does_not_stop_another(services, searches):
    record = await stored(services, game_of(THROWN))
    leaver, stayer = (asyncio.create_task(reviewed(services.backend, record.game, record.id)) for _ in "ab")
    await until(lambda: searches)
    leaver.cancel()
    assert (await stayer).decisive.position == 16


async def test_a_game_from_a_position_is_reviewed_from_there(backend):
    whole = game_of(THROWN)
    review = await reviewed(backend, Game.of(start_of(whole.after(15)), whole.lines[15:]))
    assert (review.total, review.turning_point, review.decisive.loss) == (9, 1, 6)


async def test_only_a_few_mistakes_are_moments_and_the_decisive_one_always_is(backend):
    board = Board(2, 4)
    review = await reviewed(backend, Game.of(board, Random(2).sample(range(22), 22)))
    assert len(review.mistakes) > len(review.moments) == MOMENTS
    assert review.decisive in review.moments and review.turning_point == review.decisive.position


def test_an_estimate_is_player_1s_chance_whoever_is_to_move():
    review = Review(game_of(THROWN))
    for position in 0, 3:
        review.add(position, Analysis({23: 1}, exact=False, win=0.75))
    outlooks = [wording.outlook(review.margins[position], NAMES) for position in (0, 3)]
    assert outlooks == ["Estimate: Ada wins 75%", "Estimate: Hard wins 75%"]


async def test_a_stored_estimate_gives_way_to_a_better_answer_and_never_the_reverse(
    services, searches, database_url
):
    whole, backend = game_of(THROWN), services.backend
    record = await stored(services, whole)

    def guess(position, win):
        values = dict.fromkeys(whole.after(position).empty_slots, 1)
        estimate = Analysis(values, False, 0.25, dict.fromkeys(values, win) if win else {})
        return backend.database.write(lambda tx: Reviews(tx).store_review(record.id, position, estimate))

    await guess(16, 0.25)
    await guess(15, None)  # As older databases hold them.
    review = await reviewed(backend, whole, record.id)
    assert (review.last_estimate, review.analyses[16].win, review.decisive) == (16, 0.25, None)
    await think_deeper(backend, review, 16, record.id)
    assert review.decisive.position == 16
    await guess(16, 0.25)
    await until(lambda: gc.collect() >= 0 and not analyst._at_work)
    assert (await reviewed(backend, whole, record.id)).verdicts == review.verdicts and len(searches) == 24
