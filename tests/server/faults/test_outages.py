"""One real process, and things that fail under it."""

import asyncio
import resource
import sys
import time

import psutil
import pytest

from tests.support.clients import Terminal, TextClient, new_key
from tests.support.live import assert_clock_was_held, draw_lines, meet
from tests.support.playing import first_empty, type_line
from tests.support.server import ServerProcess
from tests.support.waiting import until

OUTAGE_SECONDS = 5
"""Long enough to show on a clock that is not held."""


async def outage_has_lasted(began):
    await until(lambda: time.monotonic() - began >= OUTAGE_SECONDS)


async def test_kill_9_of_a_sqlite_server_loses_no_line_and_no_time(tmp_path):
    key = new_key()
    async with ServerProcess(tmp_path) as server:
        ada, guest = await TextClient.open(server.port, key), await TextClient.open(server.port)
        before, since = await draw_lines(await meet(ada, guest), (ada, guest), 6), time.monotonic()
        await server.kill()
        await outage_has_lasted(time.monotonic())
        await server.start()
        players = await TextClient.open(server.port, key), await TextClient.open(server.port)
        await players[1].ask(f"resume {guest.hello['resume']}", type="hello")
        for player in players:
            state = await player.ask("online", type="state")
            assert state["lines"] == before["lines"]
        assert_clock_was_held(before, state, since, OUTAGE_SECONDS)
        assert (await draw_lines(state, players))["reason"] == "boxes"


@pytest.mark.slow
@pytest.mark.parametrize("mode", ["fast", "immediate"])
async def test_players_wait_out_a_postgres_restart_in_their_seats(tmp_path, postgres, mode):
    key = new_key()
    async with ServerProcess(tmp_path, database=postgres.new_database(), metrics_port=0) as server:
        players = await TextClient.open(server.port, key), await TextClient.open(server.port)
        before = await draw_lines(await meet(*players), players, 4)
        await players[1].ask("notices on", type="ok")
        since, line = time.monotonic(), first_empty(before)
        app = await Terminal.open(server.port, "room test", key)
        await app.sees("Resign")
        await asyncio.to_thread(postgres.stop, mode)
        began = time.monotonic()
        try:
            await app.sees("Reconnecting")
            assert "reconnecting" in (await players[1].next(code="trouble"))["message"]
            assert "reconnecting" in (await players[0].ask(line, type="error"))["message"]
            with pytest.raises(ConnectionError, match="reconnecting"):
                await TextClient.open(server.port)
            await outage_has_lasted(began)
            await server.health_becomes(503)
        finally:
            await asyncio.to_thread(postgres.start)
        await players[1].next(code="recovered")
        await until(lambda: "Reconnecting" not in app.text, lambda: app.text)
        type_line(app, line)
        for player in players:
            state = await player.next(type="state")
            assert state["lines"] == [*before["lines"], line]
        assert_clock_was_held(before, state, since, OUTAGE_SECONDS)
        assert (await draw_lines(state, players))["reason"] == "boxes"
        await server.health_becomes(200)
        assert "traceback" not in server.log


@pytest.mark.slow
async def test_a_dead_engine_worker_is_replaced_and_the_computer_still_replies(tmp_path):
    async with ServerProcess(tmp_path) as server, await TextClient.open(server.port) as client:
        await client.ask("classic 5x5 expert", type="state")
        await client.ask("hint", type="hint")
        (worker,) = psutil.Process(server.process.pid).children()
        worker.suspend()  # So that it dies with a question in hand.
        await client.ask("b1", type="state")
        worker.kill()
        reply = await client.next()
        assert reply["type"] == "state" and len(reply["lines"]) == 2
        (successor,) = psutil.Process(server.process.pid).children()
        assert successor.pid != worker.pid
        await server.kill()
        await until(lambda: not successor.is_running() or successor.status() == psutil.STATUS_ZOMBIE)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can limit another process")
async def test_a_full_disk_refuses_lines_clearly_and_play_goes_on_once_there_is_room(tmp_path):
    """With a file size limit of nothing, every write of the server's fails: its log's as well."""
    key = new_key()
    async with ServerProcess(tmp_path, metrics_port=0) as server:
        players = await TextClient.open(server.port, key), await TextClient.open(server.port)
        before = await draw_lines(await meet(*players), players, 4)
        since, line = time.monotonic(), first_empty(before)
        app = await Terminal.open(server.port, "room test", key)
        await app.sees("Resign")
        limits = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (0, limits[1]))
        began = time.monotonic()
        assert "full" in (await players[0].ask(line, type="error"))["message"]
        type_line(app, line)
        await app.sees("full")
        with pytest.raises(ConnectionError, match="full"):
            await TextClient.open(server.port)
        await outage_has_lasted(began)
        await server.health_becomes(503)
        assert (await players[1].ask("board", type="state"))["lines"] == before["lines"]

        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, limits)
        state = await draw_lines(before, players, 1)
        assert_clock_was_held(before, state, since, OUTAGE_SECONDS)
        await server.health_becomes(200)
        await server.kill()
        await server.start()
        async with await TextClient.open(server.port, key) as again:
            assert (await again.ask("online", type="state"))["lines"] == state["lines"]


@pytest.mark.slow
async def test_a_deleted_database_fails_the_health_check_and_takes_no_more_lines(tmp_path):
    async with (
        ServerProcess(tmp_path, metrics_port=0) as server,
        await TextClient.open(server.port) as client,
    ):
        await client.ask("classic 3x3 friend", type="state")
        (tmp_path / "server.db").unlink()
        assert (await client.ask("b1"))["code"] == "storage-unavailable"
        await server.health_becomes(503)
        assert "deleted or replaced" in server.log


@pytest.mark.slow
async def test_a_frozen_postgres_fails_the_health_check_and_nobody_waits_for_ever(tmp_path, postgres):
    async with ServerProcess(tmp_path, database=postgres.new_database(), metrics_port=0) as server:
        client = await TextClient.open(server.port)
        await client.ask("classic 3x3 friend", type="state")
        parent = psutil.Process(int((postgres.folder / "data" / "postmaster.pid").read_text().split()[0]))
        parent.suspend()
        frozen = [parent, *parent.children()]
        try:
            for process in frozen:
                process.suspend()
            assert "reconnecting" in (await client.ask("b1", type="error"))["message"]
            await server.health_becomes(503)
        finally:
            for process in frozen:
                process.resume()
        await server.health_becomes(200)
        assert (await client.ask("d1", type="state"))["lines"] == ["d1"]
