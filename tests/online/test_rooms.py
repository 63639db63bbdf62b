"""A room's code leads to its players' game, for as long as they go on with rematches."""

import pytest

from dots_tui.online.records import Started, Waiting
from dots_tui.online.terms import Terms
from tests.online.games import meet, seats_of
from tests.support.clients import Terminal, TextClient
from tests.support.server import settings_here
from tests.support.waiting import until
from tests.support.web import visitor


async def end(seat, *players):
    await seat.resign()
    await until(lambda: not any(player.online.inbox.playing for player in players))


async def test_the_code_leads_to_each_rematch_and_then_the_room_is_free(process, ada, bo):
    cy, (seat, _) = await process.visit(), await meet(ada, bo)
    for _ in range(3):
        await end(seat, ada, bo)
        await ada.online.rematch()
        assert await cy.online.room("r", Terms()) == Started(seat.state.record.id)
        await bo.online.rematch()
        seat, _ = await seats_of(ada, bo)
        assert await cy.online.game_in_room("r") == seat.state.record.id
        for player in cy, ada:
            assert await player.online.room("r", Terms()) == Started(seat.state.record.id)
    await end(seat, ada, bo)
    assert isinstance(await cy.online.room("r", Terms()), Waiting)


async def test_whoever_began_to_wait_before_the_rematch_keeps_the_room(process, ada, bo):
    cy, di = await process.visit(), await process.visit()
    await end((await meet(ada, bo))[0], ada, bo)
    await cy.online.room("r", Terms())
    for player in ada, bo:
        await player.online.rematch()
    await di.online.room("r", Terms())
    assert (await seats_of(cy, di))[0].state.record.player_ids == (cy.profile.id, di.profile.id)


async def test_its_own_players_can_begin_anew_while_a_rematch_is_on_offer(ada, bo):
    await end((await meet(ada, bo))[0], ada, bo)
    await ada.online.rematch()
    assert isinstance(await bo.online.room("r", Terms()), Waiting)


@pytest.mark.slow
async def test_the_app_a_browser_and_text_mode_watch_the_rematch(tmp_path, sqlite_url):
    async with settings_here(tmp_path, database=sqlite_url, web_port=0) as settings:
        port = settings.port
        red, blue, third = [await TextClient.open(port) for _ in range(3)]
        await red.ask("room den 3x3 none", type="waiting")
        await blue.ask("room den", type="state")
        await blue.ask("resign", winner=0)
        await blue.ask("rematch", type="waiting")
        rematch = await red.ask("rematch", id=2)
        watched = await third.ask("room den")
        assert (watched["id"], watched["you"]) == (2, None)
        async with await Terminal.open(port, "room den") as terminal:
            await terminal.sees("Watching")
            await terminal.sees(rematch["players"][0])
        async with visitor(settings.web_port) as browser:
            await (await browser.socket("/room/den/3x3/none")).sees("Watching")
