"""Waiting and watching hold a place for only so long, and only while nobody needs it."""

import asyncio
import socket
from types import SimpleNamespace

import asyncssh
import pytest
from structlog.testing import capture_logs

from dots_server.session import idle
from dots_server.ssh import connection
from tests.support.clients import TextClient, connect
from tests.support.server import server_here


async def from_address(port, address):
    sock = socket.create_connection(("127.0.0.1", port), source_address=(address, 0))
    return await TextClient.open(port, connection=await connect(port, sock=sock))


@pytest.mark.parametrize(
    ("waits_until", "ends_at", "said"), [(0, 30, 30), (40, 70, 30), (1000, 120, 120)], ids=str
)
async def test_the_minutes_until_the_goodbye(monkeypatch, waits_until, ends_at, said):
    clock, endings, warnings = [0.0], [], []

    async def sleep(seconds):
        clock[0] += seconds

    monkeypatch.setattr(idle, "time", SimpleNamespace(monotonic=lambda: clock[0]))
    monkeypatch.setattr(idle, "asyncio", SimpleNamespace(sleep=sleep))
    channel = SimpleNamespace(last_input=0.0, end=endings.append)
    await idle.watch_idle(channel, 1800, lambda: clock[0] < 60 * waits_until, warnings.append)
    assert (clock[0] / 60, len(warnings)) == (ends_at, 1)
    assert f"after {said} minutes" in endings[0].line


async def test_live_standings_do_not_idle_out_until_they_are_over(monkeypatch):
    clock = [0.0]

    async def sleep(seconds):
        clock[0] += seconds

    monkeypatch.setattr(idle, "time", SimpleNamespace(monotonic=lambda: clock[0]))
    monkeypatch.setattr(idle, "asyncio", SimpleNamespace(sleep=sleep))
    channel = SimpleNamespace(last_input=0.0, end=lambda _: None)
    await idle.watch_idle(channel, 1800, lambda: False, lambda _: None, lambda: clock[0] <= 60 * 600)
    assert clock[0] / 60 == 630


@pytest.mark.slow
async def test_a_room_to_which_nobody_comes_is_left(tmp_path, sqlite_url):
    async with server_here(tmp_path, database=sqlite_url, idle_seconds=1) as port:
        client = await TextClient.open(port)
        client.send("room nobody-comes")
        assert await client.ended() == 1
        assert "without input" in client.stderr


@pytest.mark.slow
async def test_watchers_and_waiters_give_way_but_players_do_not(tmp_path, sqlite_url):
    async with server_here(tmp_path, database=sqlite_url, max_connections=4) as port:
        red, blue, watcher, waiter = [await TextClient.open(port) for _ in range(4)]
        await red.ask("room den", type="waiting")
        game = await blue.ask("room den", type="state")
        await watcher.ask(f"watch {game['id']}", type="state")
        await waiter.ask("room nobody-comes", type="waiting")

        reader, scan = await asyncio.open_connection("127.0.0.1", port)
        assert (await reader.readline(), watcher.closed) == (b"SSH-2.0-Dots\r\n", False)
        scan.close()

        newcomers = []
        for leaver in watcher, waiter:
            assert not leaver.closed
            newcomers.append(await TextClient.open(port))
            assert (await leaver.ended(), "your place went to a player" in leaver.stderr) == (1, True)
        await watcher.connection.wait_closed(), await waiter.connection.wait_closed()
        with pytest.raises(asyncssh.Error):
            await TextClient.open(port)
        assert not red.closed and not blue.closed


async def test_the_address_with_most_places_gives_way_first(tmp_path, sqlite_url):
    async with server_here(tmp_path, database=sqlite_url, max_connections=3) as port:
        alone, first, second = [await from_address(port, f"127.0.0.{n}") for n in (2, 3, 3)]
        for number, client in enumerate((alone, first, second)):
            await client.ask(f"room den{number}", type="waiting")
        await TextClient.open(port)
        assert (await first.ended(), alone.closed, second.closed) == (1, False, False)


async def test_a_place_that_was_spare_at_the_door_may_be_gone_by_the_login(tmp_path, sqlite_url):
    async with server_here(tmp_path, database=sqlite_url, max_connections=1) as port:
        waiter = await TextClient.open(port)
        await waiter.ask("room den", type="waiting")

        class Slow(asyncssh.SSHClient):
            async def kbdint_auth_requested(self):
                await waiter.ask("cancel", type="ok")
                return ""

        with capture_logs() as logs, pytest.raises(asyncssh.Error):
            await TextClient.open(port, connection=await connect(port, username="me", client_factory=Slow))
        assert logs[0]["reason"] == "server-full" and await waiter.ask("hall", type="hall")


async def test_connections_without_a_session_give_way_before_anyone_who_waits(
    tmp_path, sqlite_url, monkeypatch
):
    async with server_here(tmp_path, database=sqlite_url, max_connections=3, login_seconds=600) as port:
        waiter, sessionless = await TextClient.open(port), await connect(port)
        await waiter.ask("room den", type="waiting")
        reader, silent = await asyncio.open_connection("127.0.0.1", port)
        await reader.readline()
        monkeypatch.setattr(connection, "STALLED_SECONDS", 0)
        newcomers = [await TextClient.open(port) for _ in range(2)]
        assert not any(client.closed for client in (waiter, *newcomers))
        assert b"your place went to a player" in await reader.read()
        await sessionless.wait_closed()
        silent.close()
