"""A session that has lost its socket is kept: for whom, what others see meanwhile, and when it goes."""

import asyncio
import gc
import weakref

import pytest

from dots_server.session.freeing import free_what_has_finished
from dots_server.session.session import ServedApp
from dots_server.web import connection
from dots_server.web.connection import BrowserConnection
from tests.support.admin import admin, contents
from tests.support.clients import TextClient
from tests.support.waiting import until

TAB = "tab=one"


@pytest.fixture
def sessions():
    """The browsers' sessions that this test has begun, and that are still in memory."""
    earlier = weakref.WeakSet(one for one in gc.get_objects() if type(one) is BrowserConnection)
    return lambda: [one for one in gc.get_objects() if type(one) is BrowserConnection and one not in earlier]


@pytest.fixture
def drop(sqlite_url):
    async def drop(socket):
        """And waits until its player is away."""
        before = len(contents(sqlite_url, but=())["presence"])
        await socket.socket.close()
        await until(lambda: len(contents(sqlite_url, but=())["presence"]) < before)

    return drop


async def at_work(browser, query=TAB):
    """With something on the screen that no path holds."""
    socket = await browser.socket("/rush", query=query)
    await socket.tap_on("Start")
    await socket.sees("Your move")
    return socket


async def is_kept(browser, query=TAB):
    return await (await browser.socket("/rush", query=query)).sees("Your move", "Solve all") == "Your move"


async def waiting(browser, path, query=TAB):
    socket = await browser.socket(path, query=query)
    await socket.tap_on("Skip")
    await socket.sees("Waiting in room", "Looking for")
    return socket


async def test_only_the_same_tab_of_the_same_browser_takes_a_session_up(serve, drop):
    _, visit = await serve()
    phone = await visit()
    await drop(await at_work(phone))
    assert not await is_kept(await visit())
    assert not await is_kept(phone, "tab=two")
    assert await is_kept(phone)


@pytest.mark.slow
async def test_a_copy_of_a_tab_gets_its_session_only_if_that_has_no_connection(serve, drop):
    _, visit = await serve()
    phone = await visit()
    first = await at_work(phone)
    assert not await is_kept(phone, "tab=two&was=one") and not first.closed
    await drop(first)
    assert await is_kept(phone, "tab=three&was=one")
    assert not await is_kept(phone)


@pytest.mark.slow
@pytest.mark.parametrize("limit", ["max_connections", "max_per_address"])
async def test_a_tab_that_is_back_before_it_is_missed_needs_no_second_place(serve, limit):
    _, visit = await serve(**{limit: 1})
    phone = await visit()
    stale = await at_work(phone)
    assert await is_kept(phone)
    assert (await stale.ended())["reason"] == "moved"
    assert (await (await (await visit()).socket()).ended())["reason"] == "refused"


@pytest.mark.slow
@pytest.mark.parametrize("limit", ["max_connections", "max_per_address"])
async def test_kept_sessions_hold_places_and_give_way_before_anyone_who_waits(serve, drop, sessions, limit):
    port, visit = await serve(**{limit: 3})
    older, newer = await visit(), await visit()
    async with await TextClient.open(port) as waiter:
        await waiter.ask("room tea", type="waiting")
        await drop(await at_work(older))
        await drop(await at_work(newer))
        async with await TextClient.open(port):
            assert [one.caller.cookie for one in sessions() if not one.leaving] == [newer.cookie]
            assert await is_kept(newer) and not waiter.closed


@pytest.mark.slow
@pytest.mark.parametrize("how", ["sign out", "ban", "delete"])
async def test_no_session_outlives_its_key(serve, drop, sessions, sqlite_url, how):
    _, visit = await serve()
    phone = await visit()
    other_tab = await phone.profile()
    await other_tab.rename("Ada")
    await drop(await at_work(phone))
    if how == "sign out":
        other_tab.type("o")
        await other_tab.sees("Write it down")
        other_tab.type("y")
    elif how == "ban":
        await admin(sqlite_url, "ban", "player", "Ada")
    else:
        other_tab.type("d")
        await other_tab.tap_on("Yes, delete")
    await until(lambda: all(one.leaving for one in sessions()))
    again = await phone.socket("/rush", query=TAB)
    await (again.ended() if how == "ban" else again.sees("Solve all"))
    assert "Your move" not in again.text


async def test_a_session_is_kept_only_so_long_and_is_then_freed_whole(serve, sessions, monkeypatch):
    def apps():
        return [one for one in gc.get_objects() if type(one) is ServedApp and "styles" in vars(one)]

    async def freed():
        await free_what_has_finished()
        return app() not in apps() and not sessions()

    monkeypatch.setattr(connection, "KEPT_SECONDS", 0.01)
    _, visit = await serve()
    phone, earlier = await visit(), weakref.WeakSet(apps())
    gc.disable()
    try:
        await at_work(phone)
        (app,) = (weakref.ref(one) for one in apps() if one not in earlier)
        second = await phone.socket("/rush", query=TAB)
        await second.sees("Your move")
        await second.socket.close()
        await until(freed, sessions)
    finally:
        gc.enable()
    assert not await is_kept(phone)


@pytest.mark.slow
async def test_a_search_is_paired_with_nobody_until_its_player_is_back(serve, drop):
    port, visit = await serve()
    phone = await visit()
    await drop(await waiting(phone, "/quick/3x3/5+3"))
    back = await phone.socket(query=TAB)
    async with await TextClient.open(port) as other:

        async def offered():
            return (await other.ask("lobby", type="lobby"))["offers"]

        await until(offered)
        await back.sees("Looking for an opponent")
        assert b"declined" not in back.raw
        await drop(back)
        await other.ask("seek 3x3 5+3", type="waiting")
        back = await phone.socket(query=TAB)
        await other.next(type="state")
        await until(lambda: back.told.get("path") == "/watch/1")


@pytest.mark.parametrize(
    ("asks", "tab"), [("room tea", TAB), pytest.param("room tea 4x4 none", "", marks=pytest.mark.slow)]
)
async def test_a_room_has_its_makers_terms_while_they_are_away(serve, drop, asks, tab):
    """Whether they come back to their session, or only to the link."""
    port, visit = await serve()
    phone = await visit()
    await drop(await waiting(phone, "/room/tea/3x3/5+3"))
    async with await TextClient.open(port) as friend:
        await friend.ask(asks, type="waiting")
        back = await phone.socket("/room/tea", query=tab)
        state = await friend.next(type="state")
        assert (state["size"], state["clocks_ms"][1], state["you"]) == ("3x3", 300_000, 2)
        await back.sees("Your turn")


@pytest.mark.slow
async def test_in_a_game_its_player_is_away_and_afterwards_their_rematch_offer_returns(
    serve, drop, sqlite_url
):
    port, visit = await serve()
    phone = await visit()
    app = await waiting(phone, "/room/tea/3x3/5+3")
    async with await TextClient.open(port) as friend:
        await friend.ask("notices on")
        await friend.ask("room tea", type="state")
        await app.sees("Your turn")
        await drop(app)
        await friend.next(code="disconnected")
        friend.send("resign")
        app = await phone.socket(query=TAB)
        await app.tap_on("Rematch")
        await app.sees("Rematch offered")
        await drop(app)
        assert not contents(sqlite_url, but=())["offer"]
        app = await phone.socket(query=TAB)
        await until(lambda: contents(sqlite_url, but=())["offer"])
        await app.sees("Rematch offered")
        friend.send("rematch")
        await until(lambda: app.told.get("path") == "/watch/2")


@pytest.mark.slow
async def test_a_drop_before_the_app_has_opened_leaves_nobody_waiting(serve, drop, sqlite_url):
    _, visit = await serve()
    phone = await visit()
    await drop(await waiting(phone, "/room/tea", query=""))
    for number in range(5):
        socket = await phone.socket("/quick/3x3/none", query=f"tab={number}")
        await asyncio.sleep(0.05 * number)
        await socket.socket.close()
    await (await phone.socket(query="tab=0")).sees("Looking for an opponent")
    await until(lambda: len(contents(sqlite_url, but=())["presence"]) == 1)
