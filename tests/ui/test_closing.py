"""Textual takes a closing screen's widgets away first, and would cancel its workers only afterwards."""

import asyncio

from dots_tui.rules import Board
from dots_tui.ui.screens.hints import Hints
from dots_tui.ui.screens.learn.review import ReviewScreen
from tests.support.games import random_game, stored
from tests.ui.driving import playing, show


async def leave(user):
    page = user.page
    await user.press("escape")
    await user.until(lambda: not page.has_parent and not any(one.node is page for one in user.app.workers))


async def test_a_hint_that_would_arrive_as_its_page_closes_does_no_harm(services, monkeypatch):
    async def advise(*_):
        while hints.has_parent:
            await asyncio.sleep(0)
        return "advice"

    monkeypatch.setattr("dots_tui.ui.screens.hints.advise", advise)
    monkeypatch.setattr(Hints, "_wording", lambda _: "")
    async with playing(services) as user:
        await user.press("c")
        hints = user.page.query_one(Hints)
        await user.press("i")
        await leave(user)
        assert hints.advice is None


async def test_cancelled_work_tidies_up_while_its_page_is_whole(services, monkeypatch):
    whole = []

    async def analyse(*_):
        widgets = page.walk_children()
        try:
            await asyncio.Event().wait()
        finally:
            whole.append(all(widget.has_parent for widget in widgets))

    monkeypatch.setattr("dots_tui.ui.screens.learn.review.analyse", analyse)
    page = ReviewScreen(await stored(services, random_game(Board(2, 2), 1)))
    async with playing(services) as user:
        await show(user, page)
        await leave(user)
    assert whole == [True]
