"""The learning screens, through a terminal emulator."""

import asyncio
import gc
import weakref

import pytest

from dots_tui.accounts.profile import Settings
from dots_tui.destination import Destination
from dots_tui.learn import analyst
from dots_tui.notation import line_name
from dots_tui.rules import Board, Start
from dots_tui.solo.setup import Setup
from dots_tui.ui.board.overlay import overlay
from dots_tui.ui.screens.learn.games import GamesScreen
from dots_tui.ui.screens.learn.replay import ReplayScreen
from dots_tui.ui.screens.learn.review import ReviewScreen
from dots_tui.ui.screens.online.player import PlayerScreen
from dots_tui.ui.text import spans, width_of
from tests.support.games import THROWN, game_of, random_game, stored
from tests.support.play import draw, lose_match, win_match
from tests.ui.driving import playing, show

both_sizes = pytest.mark.parametrize("size", [(80, 24), (40, 20)], ids=str)


def reads(user, sentence):
    """Whether every word is on the screen, however the sentence is wrapped."""
    return set(sentence.split()) <= set(user.text.split())


@both_sizes
async def test_from_my_games_to_a_replay_a_review_and_another_try_by_taps_alone(services, size):
    record = await stored(services, game_of(THROWN))
    async with playing(services, size=size) as user:
        await user.tap("My games")
        await user.tap("Lost")
        await user.sees(f"ID {record.id}")
        await user.tap("→")
        await user.sees("Line 1 of 24  f1")
        await user.tap("End")
        await user.sees("Hard won 5-4")
        await user.tap("Review")
        await user.sees("17. e6?? lost the game · best g6")
        x, y = user.square("g6")
        assert user.rows[y][x - 1 : x + 1] == "+5"
        await user.tap("Try")
        await user.sees("Your turn")
        await user.draw("g6")
        await user.until(lambda: user.page.state.your_turn)
        while not user.page.state.record.over:
            game = user.page.state.game
            await user.draw(line_name(game.board, next(filter(game.closes, game.empty_slots))))
        await user.sees("You win!")
    assert await services.archive.games_of(services.account.profile.id) == [record]


async def test_a_replay_by_keys_plays_to_the_end_and_then_rests(services):
    async with playing(services) as user:
        page = await show(user, ReplayScreen(await stored(services, game_of(THROWN))))
        await user.sees(f"dots export {page.record.id}")
        await user.press("left", "right", "l", "pagedown", "h")
        await user.sees("Line 11 of 24")
        await user.press("end", "left", "left", "left", " ")
        await user.sees("Pause")
        await user.sees("p Play")
        assert page.stage.position.game.over


async def test_review_is_one_key_from_a_lost_match_and_leaves_the_streak_alone(services, engine):
    seat = await services.streak()
    await lose_match(seat, engine)
    before = seat.state
    async with playing(services, Destination("streak")) as user:
        await user.sees("Review")
        await user.press("r")
        await user.sees("??")
        await user.press("t")
        await user.sees("Try again from line")
    assert seat.state == before
    seat.close()


async def test_a_hall_of_fame_row_opens_its_saved_matches(services, engine):
    seat = await services.streak()
    await win_match(seat, engine)
    await seat.save("Ada")
    await win_match(seat, engine)
    seat.close()
    async with playing(services) as user:
        await user.tap("Hall of Fame")
        await user.sees("1 Ada")
        await user.tap("Ada")
        await user.sees("Streak 1")
        assert not user.shows("Streak 2")
        await user.press("enter", "down")
        await user.sees("Ada won")


async def test_a_profile_opens_that_players_games(visit):
    ada, bob = await visit("ada"), await visit("bob")
    record = await ada.archive.share((await stored(ada, game_of(THROWN))).id)
    async with playing(bob) as user:
        await show(user, PlayerScreen(ada.account.profile.name))
        await user.tap("Classic 3x3")
        await user.sees(f"ssh HOST export {record.id}")


async def test_a_game_in_progress_does_not_open(services):
    record = (await stored(services, game_of(THROWN))).rewound(10)
    async with playing(services) as user:
        user.app.open(ReviewScreen(record))
        await user.sees("has not ended yet")


@pytest.mark.slow
async def test_the_graph_and_the_mistakes_lead_through_a_review(services):
    async with playing(services) as user:
        page = await show(user, ReviewScreen(await stored(services, game_of(THROWN))))
        await user.until(lambda: page.review.complete)
        visited = []
        for _ in page.review.moments:
            await user.press("m")
            visited.append(page.shown)
        assert sorted(visited) == [verdict.position for verdict in page.review.moments]
        graph = page.query_one("Graph").region
        await user.tap_at(graph.x + 2, graph.y)
        await user.sees("Best play: Hard by 3")
        await user.tap_at(graph.right - 1, graph.y)
        await user.sees("Game over")


@pytest.mark.slow
@pytest.mark.parametrize(("size", "side"), [((40, 20), 5), ((80, 24), 9)])
async def test_large_reviews_fit_in_ascii_and_mark_their_estimates(services, monkeypatch, size, side):
    monkeypatch.setattr(analyst, "QUICK_MS", 1)
    monkeypatch.setattr(analyst, "DEEP_MS", 1)
    await services.account.set_settings(Settings("light", ascii=True))
    async with playing(services, size=size, depth="none") as user:
        page = await show(user, ReviewScreen(await stored(services, random_game(Board(side, side)))))
        await user.press("home")
        await user.sees("Estimate")
        assert user.shows("is only estimated") or user.shows("is doubtful")
        assert {label[-1] for label, _ in page.stage.board.position.labels.values()} == {"%"}
        await user.press("c", "pagedown", "pagedown", "pagedown")
        await user.sees("safe")
        assert "".join(user.terminal.written).isascii()


async def test_the_overlay_leaves_the_signs_of_a_reviews_values_alone(services):
    async with playing(services) as user:
        page = await show(user, ReviewScreen(await stored(services, game_of(THROWN))))
        await user.until(lambda: page.review.complete)
        await user.press("v", "left", "left", "left", "left")
        for _ in range(2):
            await user.press("c")
            assert page.stage.board.position.labels
            for slot, (label, _) in page.stage.board.position.labels.items():
                x, y = user.square(line_name(page.stage.position.game.board, slot))
                assert label in user.rows[y][x - 1 : x + 2]


@pytest.mark.slow
async def test_leaving_a_review_ends_its_work_and_frees_it(services):
    async with playing(services) as user:
        page = await show(user, ReviewScreen(await stored(services, random_game(Board(9, 9)))))
        await user.sees("Analysing")
        review = weakref.ref(page.review)
        await user.press("escape")
        await user.until(lambda: gc.collect() >= 0 and not analyst._at_work)
        assert not page.review.complete
    del page, user
    await asyncio.sleep(0)
    gc.collect()
    assert review() is None


@pytest.mark.slow
async def test_every_screen_survives_any_window(services):
    record = await stored(services, game_of(THROWN))
    pages = GamesScreen(), ReplayScreen(record), ReviewScreen(record)
    async with playing(services) as user:
        for page in pages:
            await show(user, page)
            for size in (10, 4), (32, 12), (32, 24), (40, 15), (66, 20), (200, 60), (80, 24):
                await user.resize(*size)
                assert user.shows("Too small") or user.shows("Quit")
            assert not user.shows("Too small")


@both_sizes
async def test_classic_shows_the_overlay_on_request(services, size):
    seat = await services.classic(Setup(Start(Board(3, 3)), "friend"))
    await draw(seat, *THROWN.split()[1:14])
    seat.close()
    async with playing(services, Destination("classic"), size=size) as user:
        await user.tap("Chains")
        await user.sees("2 long")
        assert user.shows("0 safe") and user.shows("favours Red")
        x, y = user.square("f2")
        assert user.rows[y][x] == "5"


def test_the_overlay_tells_chains_and_loops_apart_without_colour():
    shown = overlay(game_of("3x3 d5 e2 e4 d1 a4 d7 f3 b7 g6 b1 f7 a2 b5"))
    assert [shown.marks[box][0] for box in range(9)] == ["(4)", "(4)", "1", "(4)", "(4)", "4", "4", "4", "4"]
    assert "".join(text for text, _ in spans(shown.summary)) == "1 long 1 short 1 loop 0 safe › Blue"


def test_the_overlay_summary_fits_a_narrow_window():
    game = random_game(Board(9, 9))
    assert max(width_of(overlay(game.after(n), ("W" * 20,) * 2).summary) for n in range(180)) <= 38
