"""Blocking and reporting in the app."""

import pytest

from dots_server.live_play import LivePlay
from dots_server.settings import Settings
from dots_tui.destination import Destination
from dots_tui.online.queries.reports import Reports
from dots_tui.online.terms import parse_terms
from dots_tui.ui.screens.online.player import PlayerScreen
from tests.online.games import meet
from tests.support.waiting import until
from tests.ui.driving import playing, show

WINDOWS = pytest.mark.parametrize(
    "window", [{"size": (80, 24)}, {"size": (40, 20)}, {"size": (46, 40), "touch": True}], ids=str
)


@pytest.fixture
async def live_play(database, backend, request):
    started = LivePlay(backend, Settings(chat=getattr(request, "param", "free")))
    await started.start()
    yield started
    await started.stop()


async def reports(database):
    return [(one.about, one.text, one.game_id) for one in await database.read(lambda tx: Reports(tx).open())]


@WINDOWS
async def test_from_the_table(ada, bo, database, window):
    _, blue = await meet(ada, bo, "3x3 none")
    await blue.say("rude")
    async with playing(ada, **window) as user:
        for button in ("Talk", "Block or report", "Report"):
            await user.tap(button)
        await user.press("enter")
        assert user.shows("Say what happened.")
        await user.press(*"quit", "enter")
        await user.sees("The host has your report.")
        assert await reports(database) == [("Bo", "quit", blue.state.record.id)]
        for button in ("Talk", "Block or report", "Block"):
            await user.tap(button)
        await user.sees("Bo is blocked")
        await user.tap("Talk")
        assert not user.shows("rude")
        for button in ("Block or report", "Unblock"):
            await user.tap(button)
        await user.tap("Talk")
        await user.sees("Bo: rude")


@pytest.mark.parametrize("live_play", ["off"], indirect=True)
async def test_from_a_table_without_talk_and_after_the_game(ada, bo):
    _, blue = await meet(ada, bo, "3x3 none")
    async with playing(ada) as user:
        await blue.abort()
        await user.sees("Void game")
        await user.press("t", "b", "b")
        assert await ada.online.blocked_names() == ["Bo"]


async def test_a_spectator_chooses_among_the_players_and_those_who_spoke(ada, bo, visit):
    game_id = (await meet(ada, bo, "3x3 none"))[0].state.record.id
    watcher, heckler = await visit("cy"), await visit("di")
    await heckler.account.rename("[b]Di")
    await (await heckler.online.seat(game_id)).say("rude")
    async with playing(watcher, Destination("watch", game_id=game_id)) as user:
        await user.sees("rude")
        for button in ("Talk", "Block or report"):
            await user.tap(button)
        await user.press("down", "down", "enter", "b")
        assert await watcher.online.blocked_names() == ["[b]Di"] and not user.shows("rude")


@WINDOWS
async def test_from_a_challenge_and_undone_from_profile(ada, bo, database, window):
    async with playing(ada, **window) as user:
        await bo.online.challenge("Ada", parse_terms("3x3 none"))
        await user.sees("Decline")
        await user.tap("Block")
        await until(lambda: not bo.online.inbox.offer)
        await user.tap("Profile")
        await user.press("b")
        await user.tap("Bo")
        assert not user.shows("Challenge")
        await user.tap("Report")
        await user.press(*"name", "enter")
        await user.tap("Unblock")
        await user.sees("Challenge")
        await user.press("escape")
        await user.sees("You have blocked nobody")
        assert await reports(database) == [("Bo", "name", None)]


async def test_a_players_page_blocks_anyone_but_oneself(ada, bo):
    async with playing(ada) as user:
        await show(user, PlayerScreen("Ada"))
        assert not (user.shows("Block") or user.shows("Report"))
        await show(user, PlayerScreen("Bo"))
        await user.tap("Block")
        assert await ada.online.blocked_names() == ["Bo"]
