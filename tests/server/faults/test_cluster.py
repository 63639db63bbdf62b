"""Several real processes on PostgreSQL, most of them behind HAProxy."""

import asyncio
import json
import time

import asyncssh
import psycopg
import pytest

from dots_tui.online.outages import BEAT_SECONDS, DEAD_AFTER_SECONDS
from tests.support.admin import admin, admin_process
from tests.support.balancer import balanced, started_together
from tests.support.clients import Terminal, TextClient, connect, new_key
from tests.support.live import assert_clock_was_held, draw_lines, meet
from tests.support.playing import best_line
from tests.support.server import ServerProcess
from tests.support.waiting import until


@pytest.fixture
def url(postgres):
    return postgres.new_database()


@pytest.fixture
async def cluster(tmp_path, url):
    async with balanced(tmp_path, url) as running:
        yield running


def server_of(cluster, key):
    """The process that serves this key's latest session."""
    sessions = [
        (event["timestamp"], index)
        for index, server in enumerate(cluster.servers)
        for event in server.events("session began")
        if event["key"] == key.get_fingerprint()
    ]
    return cluster.servers[max(sessions)[1]]


async def on_each_process(cluster):
    """A client of each process, and their keys. Only the balancer decides who goes where."""
    found = {}
    for _ in range(10):
        client = await TextClient.open(cluster.port, key := new_key())
        if found.setdefault(server_of(cluster, key), (client, key))[0] is not client:
            client.drop()
        if len(found) == 2:
            return zip(*(found[server] for server in cluster.servers), strict=True)
    pytest.fail("HAProxy sent everyone to one process")


@pytest.mark.slow
async def test_players_on_different_processes_share_one_lobby_game_and_hall(cluster, engine):
    (ada, bob), keys = await on_each_process(cluster)
    assert ada.connection.get_server_host_key() == bob.connection.get_server_host_key()
    await ada.ask("name Ada", type="hello")
    await ada.ask("seek 3x3 5+3", type="waiting")
    assert [offer["name"] for offer in (await bob.ask("lobby", type="lobby"))["offers"]] == ["Ada"]
    await bob.ask("seek 3x3 5+3", type="state")
    state = await ada.next(type="state")
    async with await TextClient.open(cluster.port) as watcher:
        await watcher.ask(f"watch {state['id']}", type="state")
        players = (ada, bob) if state["you"] == 1 else (bob, ada)
        assert (await draw_lines(state, players, watchers=[watcher]))["reason"] == "boxes"

    await ada.ask("streak", type="state")
    state = await ada.ask("start", turn=2)
    while state["winner"] is None:
        state = await ada.ask(await best_line(engine, state), type="state")
        while state["turn"] == 1:
            state = await ada.next(type="state")
    await ada.ask("save Ada", type="saved")
    assert [(row["name"], row["streak"]) for row in (await bob.ask("hall", type="hall"))["rows"]] == [
        ("Ada", 1)
    ]
    async with await Terminal.open(cluster.port, "hall", keys[1]) as terminal:
        await terminal.sees("Ada")


async def test_the_proxy_passes_on_real_addresses_and_bans_reach_every_process(cluster, url, tmp_path):
    async def arrive_from(address):
        return await TextClient.open(None, connection=await connect(cluster.port, local_addr=(address, 0)))

    addresses = ["127.0.1.1", "127.0.1.2", "127.0.1.3", "127.0.1.4", "127.0.2.1"]
    *banned, spared = [await arrive_from(address) for address in addresses]
    present = json.loads((await admin_process(tmp_path, "who", "--json", f"--database={url}"))[1])
    assert [one["address"] for one in present] == addresses
    assert len({one["process"] for one in present[:4]}) == 2
    await admin(url, "ban", "address", "127.0.1.0/24")
    await until(lambda: all(client.closed for client in banned))
    with pytest.raises(asyncssh.Error, match="banned"):
        await arrive_from("127.0.1.5")
    assert await spared.ask("lobby", type="lobby")
    # HAProxy's health checks have been running all along.
    assert [event["address"] for server in cluster.servers for event in server.events("refused")] == [
        "127.0.1.5"
    ]


@pytest.mark.slow
async def test_after_kill_9_its_player_goes_on_at_another_process(cluster):
    (ada, bob), keys = await on_each_process(cluster)
    before = await draw_lines(await meet(ada, bob), (ada, bob), 4)
    since = time.monotonic()
    assert before["turn"] == 1
    await bob.ask("notices on", type="ok")
    await cluster.servers[0].kill()
    await ada.ended()
    await bob.next(code="disconnected")
    assert (await bob.ask("claim", type="error"))["code"] == "too-soon"
    async with await TextClient.open(cluster.port, keys[0]) as ada:
        state = await ada.ask("online", type="state")
        assert state["lines"] == before["lines"]
        assert_clock_was_held(before, state, since, DEAD_AFTER_SECONDS - BEAT_SECONDS)
        await bob.next(code="reconnected")
        assert (await draw_lines(state, (ada, bob)))["reason"] == "boxes"


@pytest.mark.slow
async def test_processes_that_start_together_migrate_once_and_make_one_host_key(tmp_path, url):
    """The migration's lock is held until all three wait for it, so each has seen an empty database."""
    waiting = "SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND NOT granted"
    with psycopg.connect(url, autocommit=True) as gate:
        gate.execute("SELECT pg_advisory_lock(hashtextextended('migration', 0))")

        async def open_gate():
            await until(lambda: gate.execute(waiting).fetchone() == (3,))
            gate.execute("SELECT pg_advisory_unlock_all()")

        opening = asyncio.create_task(open_gate())
        async with started_together([ServerProcess(tmp_path, database=url) for _ in range(3)]) as servers:
            await opening
            assert gate.execute("SELECT count(*) FROM alembic_version").fetchone() == (1,)
            assert len({server.events("started")[0]["host_key"] for server in servers}) == 1
            clients = [await TextClient.open(server.port) for server in servers]
            assert (await clients[0].ask("lobby", type="lobby"))["count"] == 3


@pytest.mark.slow
async def test_a_game_goes_on_when_every_notification_is_lost(tmp_path, url):
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute("CREATE FUNCTION public.pg_notify(text, text) RETURNS void LANGUAGE sql AS ''")
        connection.execute(f"ALTER DATABASE {connection.info.dbname} SET search_path = public, pg_catalog")
        connection.execute("LISTEN dots")
        async with started_together([ServerProcess(tmp_path, database=url) for _ in range(2)]) as servers:
            players = [await TextClient.open(server.port) for server in servers]
            await draw_lines(await meet(*players), players, 2)
            players[0].send("resign")
            assert (await players[1].next(type="state"))["winner"] == 2
        assert not [*connection.notifies(timeout=0.1)]
