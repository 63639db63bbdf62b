import asyncio
import sqlite3
from contextlib import closing

import psycopg
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from dots_tui.accounts.account import Account
from dots_tui.accounts.profile import Settings, last_profile
from dots_tui.accounts.queries import Bans
from dots_tui.backend import Backend
from dots_tui.services import Services
from dots_tui.solo.setup import Setup
from dots_tui.storage import Database
from dots_tui.storage import database as database_module
from dots_tui.storage.location import Location
from dots_tui.storage.tables import Base
from tests.support.databases import on_both_databases
from tests.support.play import draw, refused
from tests.support.waiting import until


def run_sql(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.execute(statement)


@on_both_databases
async def test_the_migrations_make_exactly_the_tables(database, database_url):
    def differences(tx):
        def comparable(_, name, *__):
            return tx.on_postgres or name != "ix_best_order"  # SQLite's reflection drops an index's DESC.

        context = MigrationContext.configure(tx.connection, opts={"include_object": comparable})
        return compare_metadata(context, Base.metadata)

    assert await database.read(differences) == []


@on_both_databases
async def test_several_that_open_a_new_database_together_all_succeed(database_url, tmp_path, request):
    url = tmp_path / "new folder" / "100%.db"
    if "postgres" in database_url:
        url = request.getfixturevalue("postgres").new_database()
    databases = [Database(url) for _ in range(3)]
    assert await asyncio.gather(*(one.read(lambda tx: Bans(tx).networks()) for one in databases)) == [[]] * 3
    await asyncio.gather(*(one.close() for one in databases))


@on_both_databases
async def test_failed_work_is_undone_and_not_announced(database, database_url):
    woken = []
    database.on_change(woken.append)
    with pytest.raises(ZeroDivisionError):
        await database.write(lambda tx: [Bans(tx).add("10.0.0.0/8"), 1 / 0])
    assert await database.read(lambda tx: Bans(tx).networks()) == [] and "bans" not in woken


@on_both_databases
async def test_a_line_reaches_another_process(database_url, connect, engine):
    seat = await (await connect("key")).classic(Setup(opponent="friend"))
    elsewhere = Database(database_url)
    backend = Backend(elsewhere, engine)
    far, heard = await Services(backend, Account(backend, local=False, key="key")).classic(), []
    far.listen(heard.append)
    await draw(seat, "b1", "d1", "f1")
    await until(lambda: far.state == seat.state)
    await elsewhere.close()
    assert [len(state.game.lines) for state in heard] == [0, 1, 2, 3]


def damage_a_page(path):
    with path.open("r+b") as file:
        file.seek(4096 * 3)
        file.write(b"\xff" * 4096)


@pytest.mark.parametrize(
    ("spoil", "code"),
    [
        (lambda path: path.write_bytes(b"not a database\n" * 99), "storage-damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:9000]), "storage-damaged"),
        (damage_a_page, "storage-damaged"),
        (lambda path: run_sql(path, "UPDATE alembic_version SET version_num = '9999'"), "storage-newer"),
        (lambda path: run_sql(path, "DROP TABLE alembic_version"), "storage-foreign"),
    ],
)
async def test_a_database_that_cannot_be_used_is_named_and_left_as_it_is(database, spoil, code):
    path = database.location.path
    spoil(path)
    before = path.read_bytes()
    with refused(code) as caught:
        await database.write(lambda tx: Bans(tx).add("10.0.0.0/8"))
    assert str(path) in caught.value.message and path.read_bytes() == before


async def test_a_locked_database_refuses_the_line_and_takes_it_afterwards(services, database, monkeypatch):
    monkeypatch.setattr(database_module, "LOCK_PATIENCE_SECONDS", 0.05)
    seat = await services.classic(Setup(opponent="friend"))
    with closing(sqlite3.connect(database.location.path, isolation_level=None)) as other_program:
        other_program.execute("BEGIN IMMEDIATE")
        with refused("storage-locked"):
            await draw(seat, "b1")
    assert seat.state.game.lines == ()
    await draw(seat, "b1")
    assert seat.state.game.lines == (0,)


@pytest.mark.slow
async def test_the_computer_reports_a_locked_database_and_replies_once_it_is_free(
    services, database, monkeypatch
):
    monkeypatch.setattr(database_module, "LOCK_PATIENCE_SECONDS", 0.05)
    await services.account.set_settings(Settings(pace="slow"))
    services.instant = False
    seat, troubles = await services.classic(), []
    seat.listen(lambda _: None, troubles.append)
    await seat.play(0, seat.state.revision)
    with closing(sqlite3.connect(database.location.path, isolation_level=None)) as other_program:
        other_program.execute("BEGIN IMMEDIATE")
        with refused("storage-locked"):
            await seat.settled()
    await until(lambda: len(seat.state.game.lines) == 2)
    assert [trouble and trouble.code for trouble in troubles] == ["storage-locked", None]


async def test_a_full_database_says_so_and_keeps_what_it_had(database):
    await database.write(lambda tx: Bans(tx).add("10.0.0.0/8"))
    await database.read(lambda tx: tx.connection.exec_driver_sql("PRAGMA max_page_count = 1").all())
    with refused("storage-full"):
        await database.write(lambda tx: Bans(tx).add("x" * 100_000))
    assert await database.read(lambda tx: Bans(tx).networks()) == ["10.0.0.0/8"]


async def test_the_preview_is_the_profile_that_signs_in(services, database, tmp_path):
    await services.account.set_settings(Settings(theme="light"))
    assert last_profile(database.location.path) == services.account.profile
    assert last_profile(tmp_path / "missing.db") is None and not (tmp_path / "missing.db").exists()


async def test_an_unreachable_postgres_is_named_without_its_password():
    database = Database("postgres://dots:hunter2@127.0.0.1:1/dots")
    with refused("storage-unavailable") as caught:
        await database.open()
    await database.close()
    assert "127.0.0.1:1/dots" in caught.value.message and "hunter2" not in caught.value.message


@pytest.mark.parametrize("where", ["/tmp/a.db", "sqlite:////tmp/a.db", " SQLite:////tmp/a.db "])
def test_a_sqlite_file_may_be_a_path_or_a_url(where):
    assert str(Location.parse(where)) == "/tmp/a.db"


@pytest.mark.parametrize(
    "where",
    [
        "",
        "mysql://x/y",
        "sqlite://",
        "sqlite:///:memory:",
        "sqlite:///a?mode=rw",
        "postgresql:/u:p@h/d",
        "host=h dbname=d",
        "u:p@h/d",
    ],
)
def test_other_databases_are_refused(where):
    with refused("bad-database"):
        Location.parse(where)


@pytest.mark.parametrize(
    "statement", ["UPDATE game SET lines = 'b1 zz'", "UPDATE player SET settings = '{'", "DROP TABLE best"]
)
async def test_rows_that_make_no_sense_are_damage(services, connect, database, statement):
    (await services.classic()).close()
    run_sql(database.location.path, statement)
    with refused("storage-damaged"):
        await (await connect(local=True)).classic()


@pytest.mark.parametrize(("configured", "used"), [("off", "on"), ("remote_apply", "remote_apply")])
async def test_a_commit_waits_for_the_disk_whatever_postgres_is_set_to(postgres_url, configured, used):
    with psycopg.connect(postgres_url, autocommit=True) as host:
        host.execute(f'ALTER DATABASE "{host.info.dbname}" SET synchronous_commit = {configured}')
    database = Database(postgres_url)
    shown = await database.write(lambda tx: tx.connection.exec_driver_sql("SHOW synchronous_commit").scalar())
    await database.close()
    assert shown == used
