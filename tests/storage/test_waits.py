"""Every wait on the database ends, and play goes on afterwards."""

import threading
from concurrent.futures import wait

import psutil
import psycopg
import pytest

from dots_tui.accounts.queries import Bans
from dots_tui.storage import Database
from tests.support.databases import on_both_databases
from tests.support.play import refused
from tests.support.waiting import until

BAN = "10.0.0.0/8"


def banned(tx):
    return Bans(tx).networks()


@pytest.fixture
async def on_postgres(postgres):
    database = Database(postgres.new_database())
    yield database
    await database.close()


async def test_a_write_is_announced_before_it_returns_even_if_its_thread_was_quicker(database, monkeypatch):
    submit, woken = database._threads.submit, []

    def finished_already(*job):
        wait([running := submit(*job)])
        return running

    monkeypatch.setattr(database._threads, "submit", finished_already)
    database.on_change(woken.append)
    await database.write(lambda tx: Bans(tx).add(BAN))
    assert woken == ["bans"]


@on_both_databases
async def test_a_query_without_end_is_cut_off_and_undone(database, database_url):
    endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT 1 FROM n) SELECT count(*) FROM n"
    query = "SELECT pg_sleep(3)" if "postgres" in database_url else endless
    await database.open()
    database.deadline_seconds = 0.2
    with refused("storage-unavailable"):
        await database.write(lambda tx: [Bans(tx).add(BAN), tx.connection.exec_driver_sql(query).all()])
    database.deadline_seconds = 60
    assert await database.read(banned) == []


async def test_work_that_hangs_beyond_reach_is_given_up_and_never_commits(database):
    disk = threading.Event()
    await database.open()
    database.deadline_seconds = 0.05
    with refused("storage-unavailable"):
        await database.write(lambda tx: [Bans(tx).add(BAN), disk.wait()])
    disk.set()
    database.deadline_seconds = 60
    assert await database.read(banned) == []


@pytest.mark.slow
async def test_a_frozen_postgres_process_is_left_for_a_new_one(on_postgres):
    frozen, left = [], []

    def freeze(tx):
        frozen.append(psutil.Process(tx.connection.exec_driver_sql("SELECT pg_backend_pid()").scalar()))
        frozen[0].suspend()
        try:
            banned(tx)
        finally:
            left.append(True)

    await on_postgres.open()
    on_postgres.deadline_seconds = 2
    try:
        with refused("storage-unavailable"):
            await on_postgres.read(freeze)
        await until(lambda: left)
        on_postgres.deadline_seconds = 60
        assert await on_postgres.read(banned) == []
    finally:
        frozen[0].resume()


async def test_standing_still_in_a_transaction_means_reconnecting(on_postgres):
    def stand_still(tx):
        execute = tx.connection.exec_driver_sql
        pid = execute("SELECT pg_backend_pid()").scalar()
        execute("SET LOCAL idle_in_transaction_session_timeout = 1")
        with psycopg.connect(on_postgres.location.postgres_url, autocommit=True) as other:
            while other.execute("SELECT FROM pg_stat_activity WHERE pid = %s", [pid]).rowcount:
                pass
        Bans(tx).add(BAN)

    with refused("storage-unavailable") as caught:
        await on_postgres.write(stand_still)
    assert "reconnecting" in caught.value.message and caught.value.__cause__.sqlstate == "25P03"
    assert await on_postgres.read(banned) == []
