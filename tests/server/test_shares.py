"""At every door, an address that has had its share waits, and nobody else does."""

import asyncio
import time
from types import SimpleNamespace

import aiohttp
import pytest

from dots_server.session.charging import charged
from dots_tui.askers import ASKER, Asker, asking_as
from dots_tui.online.seats import LiveSeat
from dots_tui.storage.fair_threads import FairThreads
from dots_tui.storage.shares import Shares
from dots_tui.ui.input_queue import REACTION_SECONDS
from tests.support.clients import Terminal, TextClient, connect, new_key
from tests.support.live import meet, next_state
from tests.support.play import Clock
from tests.support.playing import type_line
from tests.support.server import settings_here
from tests.support.waiting import until
from tests.support.web import Socket, visitor

CROWD = "127.0.0.2"


@pytest.fixture
async def server(tmp_path, sqlite_url):
    async with settings_here(tmp_path, database=sqlite_url, web_port=0) as settings:
        yield settings


@pytest.fixture
def resting(server, monkeypatch):
    """Addresses that have had their share."""
    addresses = set()
    monkeypatch.setattr(Shares, "rest", lambda _, address: 0.01 * (address in addresses))
    return addresses


@pytest.fixture
def queued(monkeypatch):
    """The jobs that the database has been given, by address."""
    jobs, submit = {}, FairThreads.submit

    def noting(threads, work):
        jobs.setdefault(ASKER.get().address, []).append(job := submit(threads, work))
        return job

    monkeypatch.setattr(FairThreads, "submit", noting)
    return jobs


@pytest.fixture
async def crowd(server):
    async with connect(server.port, local_addr=(CROWD, 0)) as connection:
        yield connection


@pytest.fixture
async def browser(server):
    sockets = aiohttp.TCPConnector(local_addr=(CROWD, 0))
    async with aiohttp.ClientSession(f"http://127.0.0.1:{server.web_port}", connector=sockets) as http:
        yield http


def waits(queued):
    return any(not job.done() for job in queued.get(CROWD, []))


@pytest.mark.parametrize("door", ["text", "command", "page", "app", "socket"])
async def test_it_waits_and_is_then_served(server, resting, queued, crowd, browser, door):
    text = await TextClient.open(server.port, connection=crowd)

    async def ask():
        if door == "text":
            await text.ask("help", type="help")
        elif door == "command":
            await crowd.run("hall", check=True)
        elif door == "page":
            await browser.get("/hall", raise_for_status=True)
        elif door == "app":
            await (await Terminal.open(server.port, connection=crowd)).sees("Hall of Fame")
        else:
            await Socket(await browser.ws_connect("/socket/")).sees("Hall of Fame")

    await until(lambda: not waits(queued))
    resting.add(CROWD)
    asking = asyncio.create_task(ask())
    await until(lambda: waits(queued))
    async with await TextClient.open(server.port) as other, visitor(server.web_port) as stranger:
        await other.ask("hall", type="hall")
        assert (await stranger.http.get(f"{stranger.url}/hall")).status == 200
    assert not asking.done()
    resting.clear()
    await asking


async def test_its_lines_do_not_wait(server, resting, crowd):
    text, other = await TextClient.open(server.port, connection=crowd), await TextClient.open(server.port)
    await meet(text, other)
    app = await Terminal.open(server.port, "classic --size 2x2 --vs friend", connection=crowd)
    await app.sees("Red's turn")
    resting.add(CROWD)
    text.send("b1")
    assert (await next_state(other))["lines"] == ["b1"]
    type_line(app, "b1")
    await app.sees("Blue's turn")
    resting.clear()


async def test_in_a_flood_of_lines_only_those_between_people_do_not_wait(
    server, resting, queued, crowd, monkeypatch
):
    live, solo = [await TextClient.open(server.port, connection=crowd) for _ in range(2)]
    await meet(live, other := await TextClient.open(server.port))
    await solo.ask("classic 2x2 friend", type="state")
    await until(lambda: not waits(queued))
    monkeypatch.setattr(Shares, "lines_first", False)
    resting.add(CROWD)
    drawn = asyncio.create_task(solo.ask("b1", type="state"))
    await until(lambda: waits(queued))
    live.send("b1")
    assert (await next_state(other))["lines"] == ["b1"] and not drawn.done()
    resting.clear()
    assert (await drawn)["lines"] == ["b1"]


async def test_a_page_whose_browser_has_gone_is_never_read(resting, queued, browser):
    resting.add(CROWD)
    asking = asyncio.create_task(browser.get("/hall"))
    await until(lambda: waits(queued))
    asking.cancel()
    await until(lambda: queued[CROWD][0].cancelled())


@pytest.mark.slow
@pytest.mark.parametrize("door", ["text", "app"])
async def test_a_line_is_charged_up_to_when_it_reached_the_door(server, monkeypatch, door):
    arrived, gate, play = asyncio.Event(), asyncio.Event(), LiveSeat.play

    async def held_up(*arguments):
        arrived.set()
        await gate.wait()
        await play(*arguments)

    monkeypatch.setattr(LiveSeat, "play", held_up)
    first, second = await TextClient.open(server.port, key := new_key()), await TextClient.open(server.port)
    began = time.time()
    await meet(first, second)
    if door == "app":
        await (app := await Terminal.open(server.port, key=key)).sees("Your turn")
        await asyncio.sleep(REACTION_SECONDS)
        type_line(app, "b1")
    else:
        first.send("b1")
    await arrived.wait()
    at_most = time.time() - began
    await asyncio.sleep(0.5)  # The wait that must not be charged.
    if door == "app":
        app.type("\x1b[<35;9;9M")  # Nor is it timed from whatever follows.
        await asyncio.sleep(0.1)
    gate.set()
    assert 600_000 - (await next_state(second))["clocks_ms"][0] <= 1000 * at_most + 1


async def test_the_event_loop_s_time_comes_out_of_the_share_but_waiting_does_not():
    clock, spent = Clock(), []
    clock.now = 0
    shares = SimpleNamespace(clock=clock, charge=lambda seconds, asker, _: spent.append((asker, seconds)))

    async def work():
        clock.advance(1)
        asyncio.get_running_loop().call_soon(clock.advance, 100)
        await asyncio.sleep(0)
        clock.advance(2)
        return "reply"

    with asking_as(asker := Asker(CROWD)):
        assert await charged(work(), shares) == "reply"
    assert spent == [(asker, 1), (asker, 2)]
