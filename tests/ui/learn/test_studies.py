"""Saving, naming, reopening and sharing on the analysis board."""

import pytest

from dots_tui.destination import Destination
from dots_tui.errors import Unavailable
from dots_tui.learn.studies import queries
from dots_tui.learn.studies.library import Library
from dots_tui.notation.gamefile import parse
from dots_tui.ui.screens.learn import keeping
from dots_tui.ui.screens.learn.review import ReviewScreen
from tests.learn.test_studies import added, stored
from tests.support import games
from tests.ui.driving import playing
from tests.ui.learn.test_analysis import opened, paste, quickly  # noqa: F401


def board(text):
    return Destination("board", game=(file := parse(text)).game, file=file)


@pytest.mark.parametrize("size", [(80, 24), (40, 20)], ids=str)
async def test_a_board_is_saved_from_its_first_change_and_reopened(services, size):
    async with playing(services, board("2x2 b1 d1 (a2 {safer})"), size) as user:
        await user.press("u", "n", "w")
        await user.sees("safer")
        assert await stored(services) == []
        await user.draw("e2")
        await user.press("m", *"[b]quiet", "enter", "g", "n", *"Edges", "enter")
        await user.sees("Saved as study 1.")
        assert await stored(services) == ["Title: Edges\n2x2 b1 d1 (a2 {safer} e2 {[b]quiet})"]
    async with playing(services, size=size) as user:
        for button in "Analysis", "tudies", "Edges":
            await user.tap(button)
        await user.sees("[b]quiet")
        await user.press("u", "x")
        await user.sees("z brings it back")
        assert await stored(services) == ["Title: Edges\n2x2 b1 d1"]
        await user.press("z", "g", "e", "y")
        assert user.app.clipboard == "Title: Edges\n2x2 b1 d1 (a2 {safer} e2 {[b]quiet})\n"
        await user.press("escape", "x", "y")
        await user.sees("What you analyse is saved here")
        await paste(user, user.app.clipboard)
        await user.sees("1 of 200")
        await user.press("x", "y")
        await user.sees("What you analyse is saved here")


async def test_a_review_becomes_a_study_and_is_shared_by_taps(visit):
    ada, bo = await visit("ada"), await visit("bo")
    ada.web_url = "https://dots.example"
    async with playing(ada, size=(46, 40), touch=True) as user:
        review = await opened(user, ReviewScreen(await games.stored(ada, games.game_of(games.THROWN))))
        await review.run_action("board")
        await user.sees("Comment")
        for button in "Study", "Share", "Share link":
            await user.tap(button)
        assert user.app.clipboard == "https://dots.example/study/1" and user.shows("Unshare")
    async with playing(bo, Destination("study", study_id=1)) as user:
        await user.sees("v Hard")
        await user.draw("a2")
        await user.sees("Saved as a copy")
    assert ["(a2)" in text for who in (ada, bo) for text in await stored(who)] == [False, True]


async def test_at_the_limit_the_work_waits_for_room(services, monkeypatch):
    monkeypatch.setattr(queries, "MAX_STUDIES", 1)
    await added(services, "2x2 d1")
    async with playing(services, board("2x2")) as user:
        await user.draw("b1")
        await user.sees("which is the most. Delete one.")
        await user.press("escape")
        await user.sees("Leave it unsaved?")
        await user.press("n", "q")
        await user.sees("Quit without saving?")
        await user.press("n")
        await paste(user, "3x3")
        await user.sees("Leave it unsaved?")
        await user.press("n", "r", "x", "y", "escape")
        await user.sees("Analysis  saved")
    assert await stored(services) == ["2x2 b1"]


async def test_work_is_saved_once_the_database_is_back(services, monkeypatch):
    async def away(*_):
        raise Unavailable("storage-unavailable", "The database is away.")

    monkeypatch.setattr(keeping, "_RETRY_SECONDS", 0.01)
    async with playing(services, board("2x2")) as user:
        with monkeypatch.context() as outage:
            outage.setattr(Library, "write", away)
            await user.draw("b1", "d1")
            await user.sees("Not saved")
        await user.sees("Analysis  saved")
    assert await stored(services) == ["2x2 b1 d1"]


@pytest.mark.parametrize("size", [(40, 20), (80, 24), (160, 48)], ids=str)
async def test_any_comment_stays_text_and_leaves_the_buttons_alone(services, size):
    comment = "&#27;]0;owned&#7;&#8238;[red]\n\n\n" + "字 word " * 6000
    async with playing(services, board(f"2x2 b1 {{{comment}}}"), size) as user:
        await user.sees("?]0;owned??[red] 字")
        assert user.shows("…") and user.shows("Set up")
        await user.press("m")
        await user.sees("Comment on b1")
        assert "\x1b]0;owned" not in "".join(user.terminal.written)
