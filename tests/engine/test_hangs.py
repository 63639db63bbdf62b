"""Workers that stop answering without dying."""

import asyncio
import sys
from contextlib import asynccontextmanager

import psutil
import pytest

from dots_tui.engine import Engine, Value, pool, process
from dots_tui.engine.worker import Progress
from dots_tui.errors import Unavailable
from tests.support.clients import TextClient
from tests.support.positions import named
from tests.support.server import ServerProcess
from tests.support.waiting import until

SMALL, ANSWER = named("2x2"), Value(2, exact=True)
HUNG = "An engine worker hung, and is replaced"
BEFORE_NUMPY = """
class Finder:
    def find_spec(self, name, *_):
        if name == "numpy":
            {}
sys.meta_path.insert(0, Finder())
"""


@asynccontextmanager
async def own_engine():
    engine = Engine(table_mb=1)
    try:
        yield engine
    finally:
        await engine.close()


@pytest.fixture
def first_worker_runs(tmp_path, monkeypatch):
    """Gives the first worker some code to run before its own."""

    def plant(code):
        prelude = "import os, signal, sys, time\nos.remove(__file__)\n"
        (tmp_path / "sitecustomize.py").write_text(prelude + code)
        monkeypatch.syspath_prepend(tmp_path)

    return plant


@pytest.mark.slow_variants
@pytest.mark.parametrize(
    "code",
    [
        "os.kill(os.getpid(), signal.SIGSTOP)",
        BEFORE_NUMPY.format("time.sleep(3600)"),
        "from dots_tui.engine import analysis\nanalysis.value = lambda *_: time.sleep(3600)",
    ],
    ids=["stopped at birth", "blocked while loading", "blocked in a search"],
)
async def test_a_worker_that_hangs_is_replaced_and_the_query_answered(first_worker_runs, caplog, code):
    first_worker_runs(code)
    async with own_engine() as engine:
        assert await engine.value(SMALL, ms=1000) == ANSWER
        assert HUNG in caplog.messages and engine.healthy


@pytest.mark.slow
async def test_a_long_search_is_not_taken_for_a_hang(caplog):
    async with own_engine() as engine:
        await engine.value(SMALL, ms=None)
        search = asyncio.ensure_future(engine.value(named("5x5"), ms=None))
        await asyncio.wait([search], timeout=process.MISSED_PULSES + 2)
        assert search.cancel() and HUNG not in caplog.messages


def test_a_start_that_works_without_end_is_stuck(monkeypatch):
    monkeypatch.setattr("dots_tui.engine.worker._LEAST_CPU_SECONDS", -1)
    assert not Progress().stuck()
    monkeypatch.setattr("dots_tui.engine.worker.START_SECONDS", -1)
    assert Progress().stuck()


async def test_more_queries_than_a_stopped_workers_pipe_holds_block_nobody():
    others = set(psutil.Process().children())
    async with own_engine() as engine:
        await engine.value(SMALL, ms=None)
        [worker] = set(psutil.Process().children()) - others
        worker.suspend()
        queries = [asyncio.ensure_future(engine.move(SMALL, "streak", match=6)) for _ in range(600)]
        await asyncio.sleep(0)
    assert not worker.is_running()
    assert {type(end) for end in await asyncio.gather(*queries, return_exceptions=True)} == {Unavailable}


@pytest.mark.slow
async def test_health_returns_though_nobody_asks(monkeypatch, tmp_path):
    monkeypatch.setattr(pool, "RETRY_SECONDS", 0.1)
    async with own_engine() as engine:
        with monkeypatch.context() as patch, pytest.raises(Unavailable):
            patch.setattr(sys, "executable", str(tmp_path / "missing"))
            await engine.hint(SMALL)
        assert not engine.healthy
        await until(lambda: engine.healthy)


@pytest.mark.slow
async def test_no_thread_reads_standard_input_while_numpy_loads(first_worker_runs, tmp_path):
    """On Windows that hangs."""
    calls = "[frame.f_code.co_name for frame in sys._current_frames().values()]"
    first_worker_runs(BEFORE_NUMPY.format(f"print({calls}, file=open({str(tmp_path / 'calls')!r}, 'w'))"))
    async with own_engine() as engine:
        assert await engine.value(SMALL, ms=None) == ANSWER
    seen = (tmp_path / "calls").read_text()
    assert "find_spec" in seen and "_listen" not in seen


@pytest.mark.slow
async def test_a_server_outlives_a_stopped_worker_says_so_and_still_heeds_sigterm(tmp_path, sqlite_url):
    async with ServerProcess(tmp_path, database=sqlite_url, metrics_port=0) as server:
        client, workers = await TextClient.open(server.port), psutil.Process(server.process.pid).children
        await client.ask("classic 2x2 friend")
        await client.ask("hint", type="hint")
        workers()[0].suspend()
        hint, health = asyncio.ensure_future(client.ask("hint")), set()
        while not hint.done():
            health.add(await server.get("/health"))
            await asyncio.sleep(0.02)
        assert hint.result()["type"] == "hint" and server.events(HUNG)
        assert any(status == 503 and "engine" in text for status, text in health)
        assert (await server.get("/health"))[0] == 200
        [worker] = workers()
        worker.suspend()
        client.send("hint")
        assert await server.stop() == 0
        assert not worker.is_running()
