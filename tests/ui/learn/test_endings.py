"""A review's endings, Better and Play, through a terminal emulator."""

import pytest

from dots_tui.accounts.profile import Settings
from dots_tui.engine import Analysis
from dots_tui.learn.queries import Reviews
from dots_tui.learn.why import explain
from dots_tui.rules import Board
from dots_tui.ui.screens.learn import playback
from dots_tui.ui.screens.learn.endings import BestPlayScreen, EndingsScreen
from dots_tui.ui.screens.learn.review import ReviewScreen
from dots_tui.ui.text import content, rows_of
from dots_tui.ui.widgets.words import Words
from tests.support.games import DEAR_CONTROL, THROWN, game_of, random_game, stored
from tests.support.pictures import svg
from tests.ui.driving import playing, show
from tests.ui.learn.test_analysis import opened, settled
from tests.ui.test_snapshots import Picture

WINDOWS = {
    "small": {"size": (40, 20)},
    "usual": {"size": (80, 24)},
    "large": {"size": (160, 48)},
    "upright": {"size": (46, 40), "touch": True},
    "sideways": {"size": (83, 22), "touch": True},
}
FIRST_SOLVED = 25


@pytest.fixture(autouse=True)
def quickly(monkeypatch):
    monkeypatch.setattr(playback, "LEAST_SECONDS_A_LINE", 0)


async def reviewed(services, game):
    """With the opening stored as an even chance, so that its review is quick and always the same."""
    record = await stored(services, game)
    for at in range(len(game.lines)):
        before = game.after(at)
        found = Analysis(
            dict.fromkeys(before.empty_slots, 1), False, 0.5, dict.fromkeys(before.empty_slots, 0.5)
        )
        if at >= FIRST_SOLVED:
            found = await services.backend.engine.line_values(before, ms=None)
        await services.backend.database.write(
            lambda tx, at=at, one=found: Reviews(tx).store_review(record.id, at, one)
        )
    return record


def check_nothing_is_cut(user):
    for words in user.page.query(Words):
        if words.region.area and words.id != "status" and words.parent is not user.page.query_one("TopBar"):
            assert rows_of(words.text, words.size.width) <= words.size.height, user.text
            assert set(content(words.text).plain.split()) <= set(user.text.split()), user.text


@pytest.mark.slow
@pytest.mark.parametrize("window", WINDOWS)
async def test_looks(services, snapshot, monkeypatch, window):
    async def looks(name):
        await settled(user)
        check_nothing_is_cut(user)
        assert svg(user.terminal.screen) == snapshot(name=name, extension_class=Picture), user.text

    monkeypatch.setattr(playback, "LEAST_SECONDS_A_LINE", 1000)
    async with playing(services, depth="256", **WINDOWS[window]) as user:
        await opened(user, ReviewScreen(await reviewed(services, game_of(DEAR_CONTROL))))
        await looks("review")
        await user.tap("Why")
        await user.sees("Control:")
        await looks("why")
        user.page.action_watch("better")
        await user.sees("Pause")
        user.page.go(user.page.ending.reached)
        await looks("better")


@pytest.mark.slow
@pytest.mark.parametrize("window", WINDOWS)
async def test_no_explanation_of_a_5x5_game_is_cut_or_lacks_its_legend(services, window):
    await services.account.rename("Wilhelmin")
    async with playing(services, **WINDOWS[window]) as user:
        for game in game_of(DEAR_CONTROL), random_game(Board(5, 5), 3):
            page = await opened(user, ReviewScreen(await reviewed(services, game)))
            assert page.review.mistakes
            for verdict in page.review.mistakes:
                page.go(verdict.position)
                await settled(user)
                check_nothing_is_cut(user)
                assert user.shows("drawn") and user.shows("better") and not user.shows("see Why"), user.text
                await user.tap("Why")
                await user.sees("won+to come")
                check_nothing_is_cut(user)
                await user.tap("Back" if user.page.keyless else "‹")


@pytest.mark.slow
async def test_the_smallest_window_explains_every_figure_and_ends_with_the_summary(services):
    async with playing(services, size=(40, 20)) as user:
        page = await opened(user, ReviewScreen(await reviewed(services, game_of(DEAR_CONTROL))))
        for position, words in (
            (3, "50% drawn"),
            (40, "Best play: Hard by 3 · -3 drawn"),
            (60, "Line 27, Player's d7, lost the game"),
        ):
            page.go(position)
            await user.sees(words)
            check_nothing_is_cut(user)


async def test_why_marks_the_chains_of_both_endings_and_gives_the_sums(services):
    async with playing(services, size=(40, 20)) as user:
        await opened(user, ReviewScreen(await reviewed(services, game_of(DEAR_CONTROL))))
        await user.tap("Why")
        await user.sees("R 4+8=12 B 8+5=13")
        assert user.shows("R 4+9=13 B 2+10=12") and user.shows("Control: you") and user.shows("Control: Hard")
        marks = [
            sorted(mark for mark, _ in board.position.marks.values())
            for board in user.page.query("BoardView")
        ]
        assert marks == [["()"] * 8 + ["5"] * 5, ["()"] * 4 + ["+"] * 7 + ["4"] * 8]
        assert user.shows("chain") and user.shows("() loop or quad") and user.shows("+ tangle")


async def test_better_follows_the_lines_of_the_explanation_and_narrates_them(services):
    record = await stored(services, game_of(THROWN))
    async with playing(services) as user:
        await opened(user, ReviewScreen(record))
        await user.press("b")
        await user.sees("Player wins 7-2")
        await user.press("home", "right")
        assert user.shows("Your g6 gives back two boxes")
        await user.press("right")
        assert user.shows("Hard takes 2 boxes.") and user.shows("Hard must open.") and user.shows("5 chain")
        await user.press("a")
        await user.until(lambda: user.page.title == "Analysis")
        assert user.page.game.score == (2, 2)


async def test_the_pages_work_out_a_mistake_for_themselves_and_refuse_any_other_line(services):
    record, engine = await stored(services, game_of(DEAR_CONTROL)), services.backend.engine
    game = record.game.after(26)
    said = await explain(
        engine, game, record.game.lines[26], (await engine.line_values(game, ms=None)).values, who=None
    )
    async with playing(services) as user:
        page = await show(user, BestPlayScreen(record, 27, "drawn"))
        await user.sees("Hard wins 13-12")
        assert page.ending.play == said.endings.drawn.play
        for line, refusal in (60, "not known to be a mistake"), (61, "no line 61"), (0, "no line 0"):
            user.app.open(EndingsScreen(record, line))
            await user.sees(refusal)


async def test_a_review_replays_the_game(services):
    async with playing(services) as user:
        page = await opened(user, ReviewScreen(await stored(services, game_of(THROWN))))
        await user.press("home")
        await user.tap("Play")
        await user.sees("Hard won 5-4")
        assert page.stage.position.game.over and user.shows("p Play")


@pytest.mark.slow
@pytest.mark.parametrize("side", [3, 9])
async def test_the_pages_survive_any_window_in_ascii(services, side):
    await services.account.set_settings(Settings("light", ascii=True))
    record = await stored(services, game := random_game(Board(side, side), 2))
    for line in range(len(game.lines), 0, -1):
        before = game.after(line - 1)
        values = (await services.backend.engine.line_values(before, ms=None)).values
        if values[game.lines[line - 1]] < max(values.values()):
            break
    async with playing(services, depth="none") as user:
        for page in EndingsScreen(record, line), BestPlayScreen(record, line, "better"):
            await show(user, page)
            for size in (10, 4), (32, 12), (40, 20), (66, 20), (200, 60), (80, 24):
                await user.resize(*size)
                assert user.shows("Too small") or user.shows("Quit"), user.text
            assert not user.shows("Too small") and "".join(user.terminal.written).isascii()
