"""Home on a server: news, the countdown, the week's streak and the puzzle's count, in windows of every kind."""

import pytest

from dots_tui.learn import puzzles
from dots_tui.learn.queries import Completions
from dots_tui.online.terms import parse_terms
from dots_tui.tournaments.plan import parse_plan
from tests.ui.driving import playing
from tests.ui.test_menus import save_streak

WINDOWS = {
    "usual": {"size": (80, 24)},
    "small": {"size": (40, 20)},
    "large": {"size": (160, 48)},
    "upright": {"size": (46, 40), "touch": True},
    "sideways": {"size": (83, 22), "touch": True},
}
every_window = pytest.mark.parametrize("window", WINDOWS.values(), ids=WINDOWS)


async def begin_by_days(first, second, room):
    """Only `second` looks at it."""
    for player in first, second:
        outcome = await player.online.room(room, parse_terms("3x3 3d"))
    return await second.online.seat(outcome.game_id)


@pytest.fixture
async def busy(ada, bo, engine, database):
    """Ada has two items of news and a turn, on a server that has everything else to tell."""
    await (await begin_by_days(ada, bo, "one")).abort()
    await begin_by_days(ada, bo, "two")
    await save_streak(bo, engine, "Bo", wins=2)
    await database.write(
        lambda tx: Completions(tx).complete(bo.profile.id, puzzles.daily(puzzles.today()).item)
    )
    await bo.tournaments.create("cup", parse_plan("arena 10"), 90)


@every_window
async def test_news_is_told_once_and_each_item_opens_its_game(ada, busy, window):
    async with playing(ada, **window) as user:
        await user.sees("While you were away")
        await user.tap("Your game with Bo has begun.")
        await user.sees("Game 2")
        await user.press("escape")
        await user.tap("Your game with Bo is void.")
        await user.until(lambda: user.page.title == "Game 1")
        user.app.close(user.page)
        await user.sees("Your turn in 1 game")
        assert not user.shows("While you were away")
    assert await ada.online.news.take() == []


@every_window
@pytest.mark.parametrize("motd", ["", "Club night is on Friday, in the library, from six until late."])
async def test_all_that_it_has_to_tell_fits(ada, busy, clock, window, motd):
    clock.advance(0)
    ada.motd = motd
    async with playing(ada, **window) as user:
        for words in "has begun", "Your turn in 1 game", "To beat this week:", "1 solved it", "Settings":
            await user.sees(words)
        assert user.shows("week: 2") or user.shows("2, by Bo")
        await user.tap("Arena: starts in 1h 30m")
        await user.sees("Starts in 1h 30m")


@pytest.mark.slow
async def test_news_comes_while_it_shows_and_is_kept_for_when_it_does(ada, bo):
    async with playing(ada) as user:
        seat = await begin_by_days(ada, bo, "one")
        await user.sees("Your game with Bo has begun.")
        await user.press("t")
        await seat.abort()
        await (await begin_by_days(ada, bo, "two")).abort()
        await user.press("escape")
        await user.until(lambda: user.text.count("is void") == 2 and not user.shows("has begun"))
        await user.press("w")
        await user.until(lambda: user.page.title == "Game 2")


@pytest.mark.slow
async def test_a_hidden_tab_uses_up_no_news(ada, bo):
    async with playing(ada) as user:
        user.app.unseen = True
        await begin_by_days(ada, bo, "one")
        await user.sees("Your turn in 1 game")
        assert await ada.online.news.waits()
        user.app.unseen = False
        await user.sees("Your game with Bo has begun.")


@pytest.mark.slow
async def test_the_form_sets_a_start_and_home_counts_down_to_it(ada, clock):
    clock.advance(0)
    async with playing(ada) as user:
        await user.press("o", "t", "n")
        await user.tap("15 min")
        await user.tap("Arena")
        await user.tap("Create")
        await user.sees("Starts in 1")
        await user.press("escape", "escape", "escape")
        await user.sees("Arena: starts in 15 min")
        clock.advance(14 * 60 + 1)
        await user.sees("Arena: starts in 0:59")
        clock.advance(59)
        await user.sees("Arena: on now, 30 min left")


@pytest.mark.slow
@pytest.mark.parametrize("window", ["upright", "sideways"])
async def test_a_countdown_that_appears_moves_no_button_on_a_phone(ada, bo, window):
    async with playing(ada, **WINDOWS[window]) as user:

        def places():
            return [one.region for one in user.page.query("Tile, #extras > *, #today")]

        await user.sees("Today's puzzle")
        before = places()
        await bo.tournaments.create("cup", parse_plan("arena 10"), 90)
        await user.sees("Arena: starts in")
        assert places() == before


@pytest.mark.slow
async def test_todays_puzzle_counts_its_solvers(ada, busy):
    async with playing(ada) as user:
        await user.press("d")
        await user.sees("1 solved it")
        await user.draw(user.page.puzzle.wins.split()[0])
        await user.sees("2 solved it")


@pytest.mark.slow
async def test_a_large_window_lists_games_and_streaks_and_shows_the_puzzle(ada, busy):
    async with playing(ada, size=(160, 48)) as user:
        for words in "Your games by days", "Best streaks this week", "Puzzle ", "cup  Arena":
            await user.sees(words)
        await user.tap("1 Bo")
        await user.until(lambda: getattr(user.page, "tab", "") == "week")


async def test_profile_gives_the_feeds_address_and_replaces_it(ada):
    ada.web_url = "https://dots.example.org"
    async with playing(ada) as user:
        await user.press("a", "f")
        await user.sees(old := await ada.atom_url())
        await user.press("r", "y")
        new = await ada.atom_url()
        await user.sees(new)
        assert new != old
