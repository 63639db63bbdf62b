"""Databases of both kinds, with tables and no rows. PostgreSQL's tests are skipped where it is not installed."""

import asyncio
import itertools
import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import psycopg
import pytest

from dots_tui.storage import Database

on_both_databases = pytest.mark.parametrize("database_url", ["sqlite", "postgres"], indirect=True)
"""For a test in which the two differ enough for PostgreSQL's turn to be among the quick tests too."""


def require_program(name, *folders):
    """Skips the test without it, unless DOTS_TEST_EVERYTHING says that nothing may be skipped."""
    found = shutil.which(name, path=os.pathsep.join([*map(str, folders), os.environ.get("PATH", "")]))
    if found is None:
        (pytest.fail if os.environ.get("DOTS_TEST_EVERYTHING") else pytest.skip)(f"{name} is not installed")
    return Path(found)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Postgres:
    """A private PostgreSQL server on the loopback address."""

    def __init__(self):
        self.bin = require_program(
            "initdb", *sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
        ).parent
        self.folder = Path(tempfile.mkdtemp(prefix="dots-postgres-"))
        self.port = free_port()
        self._numbers = itertools.count()
        self._user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL will not run as root.
        if self._user:
            shutil.chown(self.folder, self._user)

    def __enter__(self):
        self._run("initdb", "--username=dots", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")
        self.start()
        return self

    def __exit__(self, *_):
        self.stop("immediate", check=False)
        shutil.rmtree(self.folder)

    def start(self):
        options = f"-p {self.port} -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync=off"
        self._run("pg_ctl", "start", "--wait", "--log", self.folder / "log", "--options", options)

    def stop(self, mode="fast", check=True):
        self._run("pg_ctl", "stop", "--wait", "--mode", mode, check=check)

    def url(self, name="postgres"):
        return f"postgresql://dots@127.0.0.1:{self.port}/{name}"

    def new_database(self, like="template1"):
        """Its URL. `like` is the database to copy."""
        name = f"dots{next(self._numbers)}"
        self._execute(f"CREATE DATABASE {name} TEMPLATE {like.rpartition('/')[2]}")
        return self.url(name)

    def drop_database(self, url):
        self._execute(f"DROP DATABASE {url.rpartition('/')[2]} WITH (FORCE)")

    def _execute(self, statement):
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(statement)

    def _run(self, program, *arguments, check=True):
        command = [self.bin / program, "--pgdata", self.folder / "data", *arguments]
        subprocess.run(command, user=self._user, cwd=self.folder, check=check, stdout=subprocess.DEVNULL)


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as server:
        yield server


def _migrated(where):
    async def migrate():
        database = Database(where)
        await database.open()
        await database.close()

    asyncio.run(migrate())
    return where


@pytest.fixture(scope="session")
def migrated_sqlite(tmp_path_factory):
    return _migrated(tmp_path_factory.mktemp("template") / "empty.db")


@pytest.fixture(scope="session")
def migrated_postgres(postgres):
    return _migrated(postgres.new_database())


@pytest.fixture
def postgres_url(postgres, migrated_postgres):
    yield (url := postgres.new_database(like=migrated_postgres))
    postgres.drop_database(url)


@pytest.fixture
def sqlite_url(migrated_sqlite, tmp_path):
    return f"sqlite:///{shutil.copy(migrated_sqlite, tmp_path / 'test.db')}"


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.slow)])
def database_url(request):
    """Runs the test once on each kind of database."""
    return request.getfixturevalue(f"{request.param}_url")
