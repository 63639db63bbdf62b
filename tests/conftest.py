"""Real parts for every test: a database, an engine, and players' services."""

import asyncio

import pytest
import structlog
from hypothesis import HealthCheck, settings

from dots_server.live_play import LivePlay
from dots_server.settings import Settings
from dots_tui.accounts.account import Account
from dots_tui.backend import Backend
from dots_tui.engine import Engine, process
from dots_tui.services import Services
from dots_tui.storage import Database
from tests.support.play import Clock
from tests.support.waiting import CRASHES, crash_reports

pytest_plugins = ["tests.support.speed", "tests.support.databases", "tests.support.roster"]

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def noticing_crashes():
    """A crash that a server in this process logs ends every wait. A test that means one uses `capture_logs`."""
    logged, usual = [], structlog.get_config()["processors"]

    def note(_logger, _level, entry):
        if entry["event"] in CRASHES:
            logged.append(entry["event"])
        return entry

    structlog.configure(processors=[note, *usual])
    crash_reports.append(report := logged.copy)
    yield
    crash_reports.remove(report)
    structlog.configure(processors=usual)


@pytest.fixture(scope="session")
def engine():
    shared = Engine(table_mb=16)
    yield shared
    asyncio.run(shared.close())


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def default_url(request):
    """SQLite; or each kind in turn, for a test that also uses `database_url`."""
    return request.getfixturevalue("database_url" if "database_url" in request.fixturenames else "sqlite_url")


@pytest.fixture
async def database(default_url, clock):
    opened = Database(default_url, clock)
    yield opened
    await opened.close()


@pytest.fixture
def backend(database, engine):
    return Backend(database, engine)


@pytest.fixture
async def held_start(backend, tmp_path, monkeypatch):
    """Gives the backend an engine whose worker is still starting until this is called."""
    gate = tmp_path / "gate"
    wait = f"import os, time\nwhile not os.path.exists({str(gate)!r}): time.sleep(0.02)"
    (tmp_path / "sitecustomize.py").write_text(wait)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(process, "MISSED_PULSES", 1000)
    backend.engine = Engine(table_mb=1)
    yield gate.touch
    await backend.engine.close()


@pytest.fixture
async def connect(backend):
    """Makes one connection's services: `await connect()` is a guest, `await connect(key="k")` has a key."""
    made = []

    async def make(key=None, local=False, live_play=None, user_name=""):
        account = Account(backend, local=local, key=key)
        await account.arrive_as(user_name)
        services = (
            live_play.connect(account, "127.0.0.1", "HOST") if live_play else Services(backend, account)
        )
        services.instant = True
        made.append(services)
        await services.start()
        return services

    yield make
    for services in made:
        await services.close()


@pytest.fixture
async def services(connect):
    """A local player, signed in, whose computer replies at once."""
    return await connect(local=True)


@pytest.fixture
async def live_play(database, backend):
    started = LivePlay(backend, Settings())
    await started.start()
    yield started
    await started.stop()


@pytest.fixture
def visit(live_play, connect):
    """Like `connect`, on a server with live play."""
    return lambda key=None, user_name="": connect(key, live_play=live_play, user_name=user_name)
