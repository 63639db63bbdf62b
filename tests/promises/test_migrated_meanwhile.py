"""A process whose database is migrated by a newer version stops, and writes nothing more."""

import asyncio
import sys

import psycopg
import pytest

from dots_tui.storage import Database, schema
from tests.support.play import refused
from tests.support.server import ServerProcess, environment
from tests.support.waiting import until


async def migrate(where):
    database = Database(where)
    await database.write(
        lambda tx: tx.connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    )
    await database.close()


async def test_nothing_is_written_afterwards(database, database_url):
    done = []
    await database.open()
    await migrate(database_url)
    with refused("storage-migrated"):
        await database.write(done.append)
    assert not done


@pytest.mark.slow
async def test_a_server_stops_with_one_line(database_url, tmp_path):
    async with ServerProcess(tmp_path, database=database_url) as server:
        await migrate(database_url)
        await until(lambda: server.process.returncode is not None)
        assert server.process.returncode == 1 and "traceback" not in server.log.lower()
        assert server.log.splitlines()[-1].startswith("dots-server: Another version of Dots has migrated")


@pytest.mark.slow
async def test_a_local_game_stops_with_one_line(tmp_path):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), asyncio.subprocess.PIPE)
    dots = await asyncio.create_subprocess_exec(
        sys.executable, "-m", "dots_tui", "text", env=environment(tmp_path), **pipes
    )
    await dots.stdout.readline()
    await migrate(tmp_path / "local.db")
    assert await dots.wait() == 1
    (line,) = (await dots.stderr.read()).splitlines()
    assert line.startswith(b"dots: Another version of Dots has migrated")


async def test_no_transaction_begins_during_a_migration(postgres):
    database = Database(url := postgres.new_database())

    def look_during_migration(tx):
        schema.migrate(tx.connection)
        with psycopg.connect(url) as other:
            query = "SELECT mode FROM pg_locks WHERE relation = to_regclass('alembic_version')"
            return [mode for (mode,) in other.execute(query)]

    assert "AccessExclusiveLock" in await database.write(look_during_migration)
    await database.close()
