"""What began or ended while a player was away is told once."""

import asyncio
import json
import time
from urllib.parse import urlsplit

import pytest

from dots_tui import belongings
from dots_tui.online import news
from dots_tui.online.queries.news import StoredNews
from dots_tui.online.terms import Terms, parse_terms
from tests.online.games import ending, meet
from tests.support.clients import TextClient, connect, new_key
from tests.support.databases import on_both_databases
from tests.support.network import Network
from tests.support.server import server_here
from tests.support.waiting import until
from tests.support.web import visitor


async def told(player):
    return [(item.code, item.id, item.message) for item in await player.online.news.take()]


async def by_days(first, second, room="r"):
    """`first` opens, and has not looked at it. Returns the seat of `second`."""
    await first.online.room(room, parse_terms("3x3 3d"))
    return await second.online.seat((await second.online.room(room, parse_terms("3x3 3d"))).game_id)


async def both_draw(*seats):
    for seat in seats:
        await until(lambda seat=seat: seat.state.your_turn)
        await seat.play(seat.state.game.empty_slots[0], seat.state.revision)


@on_both_databases
async def test_a_beginning_and_an_end_are_each_told_once_and_only_to_who_missed_them(process, ada, bo):
    await ada.online.room("r", parse_terms("3x3 3d"))
    await ada.close()
    seat = await bo.online.seat((await bo.online.room("r", parse_terms("3x3 3d"))).game_id)
    ada = await process.visit("ada")
    assert await told(ada) == [("begun", 1, "Your game with Bo has begun.")]
    assert await told(ada) == await told(bo) == []

    await both_draw(await ada.online.seat(1), seat)
    await ada.close()
    await seat.resign()
    windows = [await process.visit("ada") for _ in range(3)]
    heard = await asyncio.gather(*map(told, windows))
    assert sorted(heard) == [[], [], [("ended", 1, "You won against Bo by resignation.")]]
    assert await told(bo) == []


async def test_a_game_that_began_and_ended_is_one_item(ada, bo):
    await (await by_days(ada, bo)).abort()
    assert await told(ada) == [("ended", 1, "Your game with Bo is void.")]


async def test_a_game_that_its_player_has_opened_since_is_no_news(ada, bo):
    await (await by_days(ada, bo)).abort()
    await by_days(ada, bo, "second")
    for game_id in 1, 2:
        await ada.online.seat(game_id)
    assert await told(ada) == []


async def test_a_live_game_is_news_only_to_who_had_dropped(cluster, process, ada, bo):
    seats = await meet(ada, bo, "3x3 0.1+0")
    await both_draw(*seats)
    await ada.close()
    await cluster.wait(10)
    assert await ending(seats[1]) == (2, "time")
    assert await told(bo) == []
    assert await told(await process.visit("ada")) == [("ended", 1, "You lost to Bo on time.")]


async def test_a_score_is_the_readers_first(process, ada, bo):
    theirs = await by_days(ada, bo)
    mine = await ada.online.seat(1)
    while len(theirs.state.game.empty_slots) > 1:
        await both_draw(mine if theirs.state.game.turn == 1 else theirs)
        await until(lambda: mine.state.revision == theirs.state.revision)
    last, absent, rival = (mine, bo, "Ada") if mine.state.your_turn else (theirs, ada, "Bo")
    (theirs if last is mine else mine).close()
    await both_draw(last)
    other, own = (last.state.game.score[side - 1] for side in (last.state.you, 3 - last.state.you))
    deed = "won against" if own > other else "lost to"
    assert await told(absent) == [("ended", 1, f"You {deed} {rival} {own}-{other}.")]


async def test_what_is_past_the_limit_waits(ada, bo, monkeypatch):
    monkeypatch.setattr(news, "TOLD_AT_ONCE", 2)
    for room in "abc":
        await by_days(ada, bo, room)
    assert [[item[1] for item in await told(ada)] for _ in range(3)] == [[3, 2], [1], []]


async def test_news_and_the_feed_follow_a_link_and_go_with_the_profile(process, ada, bo):
    await (await by_days(ada, bo)).abort()
    await (await by_days(ada, bo)).abort()
    laptop = await process.visit("laptop")
    ada.web_url = laptop.web_url = "https://dots.example.org"
    url = await ada.atom_url()
    await belongings.link(ada.account, await laptop.account.link_code())
    await laptop.online.seat(1)
    assert await laptop.atom_url() == url
    await laptop.online.news.noted()
    assert await process.database.read(lambda tx: StoredNews(tx).untold(laptop.profile.id, 9)) == [2]

    await belongings.delete(laptop.account)
    left = "SELECT player_id FROM atom UNION ALL SELECT player_id FROM game_player WHERE news IS NOT NULL"
    rows = await process.database.read(lambda tx: tx.connection.exec_driver_sql(left).scalars().all())
    assert set(rows) == {bo.profile.id}


@pytest.mark.slow
@pytest.mark.parametrize("clock", ["none", "3d"])
async def test_a_game_that_ends_before_a_dead_connection_is_noticed_is_news(serve, clock):
    port, _ = await serve(keepalive_seconds=1)
    key = new_key()
    async with Network(port) as network, await TextClient.open(port) as bo:
        ada = await TextClient.open(network.port, key)
        for room in "seen", "missed":
            await ada.ask(f"room {room} 3x3 {clock}", type="waiting")
            await bo.ask(f"room {room}", type="state")
            await ada.next(type="state", winner=None)
            await ada.ask("mine", type="games")
            if room == "missed":
                network.forget()
            await bo.ask("abort", reason="void")
        await until(lambda: alone(bo))
        async with await TextClient.open(port, key) as ada:
            assert [(item["code"], item["id"]) for item in (await ada.ask("news"))["items"]] == [("ended", 2)]
        assert (await bo.ask("news", type="news"))["items"] == []


@pytest.mark.slow
@pytest.mark.parametrize("query", ["", "tab=kept"])
async def test_so_it_is_in_a_browser(serve, query):
    port, visit = await serve(keepalive_seconds=2)
    async with (
        Network(urlsplit((await visit()).url).port) as network,
        visitor(network.port) as phone,
        await TextClient.open(port) as bo,
    ):
        await bo.ask("name Bo", type="hello")
        await bo.ask("room r 3x3 none", type="waiting")
        await (await phone.socket("/room/r", query=query)).skip_name()
        await bo.next(type="state")
        network.forget()
        await bo.ask("abort", reason="void")
        await until(lambda: alone(bo))
        await (await phone.socket()).sees("Your game with Bo is void.")


async def alone(client):
    return (await client.ask("lobby", type="lobby"))["count"] == 1


async def test_mine_and_news_over_ssh(tmp_path):
    key = new_key()
    async with server_here(tmp_path) as port, await TextClient.open(port) as bo:
        async with await TextClient.open(port, key) as ada:
            await ada.ask("name Ada", type="hello")
            await ada.ask("room r 3x3 3d", type="waiting")
            assert (await ada.ask("feed"))["code"] == "no-web"
            ada.send("quit")
            await ada.ended()
        await bo.ask("name Bo", type="hello")
        await bo.ask("room r", type="state")

        async with connect(port, key) as ssh:
            assert (await ssh.run("mine")).stdout == "Game 1: Ada against Bo, 3x3 3d. Your turn.\n"
            printed = json.loads((await ssh.run("mine --json")).stdout)
            assert "Type: news" in (await ssh.run("text", input="quit\n")).stdout
        async with connect(port, username=bo.hello["resume"]) as ssh:
            assert (await ssh.run("mine")).stdout == "Game 1: Ada against Bo, 3x3 3d.\n"
        async with connect(port) as ssh:
            assert json.loads((await ssh.run("mine --json")).stdout) == {"type": "games", "games": []}

        async with await TextClient.open(port, key) as ada:
            assert await ada.ask("mine") == printed
            item = {"code": "begun", "message": "Your game with Bo has begun.", "id": 1}
            assert [await ada.ask("news") for _ in range(2)] == [
                {"type": "news", "items": items} for items in ([item], [])
            ]


@pytest.mark.parametrize(("dead_for", "untold"), [(90, [1]), (30, [])])
async def test_a_game_that_was_over_as_it_opened_is_news_if_the_link_was_dead_by_then(
    cluster, process, ada, bo, dead_for, untold
):
    await ada.online.room("attic", Terms())
    await bo.online.room("attic", Terms())
    await (await bo.online.seat(1)).abort()
    cluster.clock.advance(60)
    since = time.monotonic() - dead_for
    await ada.online.seat(1)
    await ada.online.news.noted()
    ada.online.news.take_back(since)
    await ada.online.news.noted()
    assert await process.database.read(lambda tx: StoredNews(tx).untold(ada.profile.id, 9)) == untold
