"""Real worker processes. A query with an hour to think stands for one that would never end by itself."""

import asyncio
import math
import os
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from random import Random

import psutil
import pytest
from textual.app import App

import dots_tui
from dots_tui.engine import Engine, Value
from dots_tui.engine.messages import Query
from dots_tui.engine.process import WorkerProcess
from dots_tui.errors import Unavailable
from dots_tui.rules import Board
from tests.support.positions import enumerated, named, random_position
from tests.support.waiting import until

HOUR = 3_600_000
HUGE, SMALL = named("5x5"), named("2x2")
DEEP = random_position(Board(5, 5), 50, Random(1))
"""Worth pondering for an hour, and not done with in minutes."""
ASK = """
import asyncio, pathlib, sys
from dots_tui.engine import Engine
from dots_tui.rules import Board, Game
engine = Engine(table_mb=1, cache_dir=pathlib.Path(sys.argv[1]))
print(asyncio.run(engine.value(Game.of(Board(2, 2)), ms=None)).value, flush=True)
"""


@pytest.fixture
async def own():
    """Makes an engine of the test's own. Returns it, warm, and a function that lists its workers."""
    engines, others = [], set(psutil.Process().children())

    async def make(**options):
        engines.append(Engine(table_mb=4, **options))
        await engines[-1].value(SMALL, ms=None)
        return engines[-1], lambda: [child for child in psutil.Process().children() if child not in others]

    yield make
    for engine in engines:
        await engine.close()


async def thinking(worker, query):
    """Starts a query, and returns its task once the worker is at work on it."""
    before, task = worker.cpu_times().user, asyncio.ensure_future(query)
    await until(lambda: worker.cpu_times().user >= before + 0.05)
    return task


@pytest.fixture
def granted(monkeypatch):
    """The seconds that each query with a time limit was given, as it was sent to a worker."""
    seconds, send = [], WorkerProcess.send

    def note(worker, message):
        if isinstance(message, Query) and message.seconds < math.inf:
            seconds.append(message.seconds)
        send(worker, message)

    monkeypatch.setattr(WorkerProcess, "send", note)
    return seconds


def test_the_face_loads_neither_numba_nor_numpy_and_simple_levels_start_no_worker():
    script = """
import asyncio, sys, psutil
from dots_tui.engine import Engine, chains, protocol
from dots_tui.rules import Board, Game
for level in "easy", "medium", "hard", "club", "veteran", "streak":
    asyncio.run(Engine().move(Game.of(Board(3, 3)), level, match=6))
print({"numba", "numpy"} & set(sys.modules), psutil.Process().children())
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set() []\n"


async def test_cancelling_stops_the_search_and_keeps_the_worker(own):
    engine, workers = await own()
    [worker] = workers()
    for query in (
        engine.value(HUGE, ms=None),
        engine.move(HUGE, "expert", ms=HOUR),
        engine.hint(HUGE, ms=HOUR),
    ):
        (await thinking(worker, query)).cancel()
        assert await engine.value(SMALL, ms=None) == Value(2, exact=True)
    assert workers() == [worker]


@pytest.mark.slow
async def test_a_dead_worker_is_replaced_and_its_query_asked_again(own):
    engine, workers = await own()
    [worker] = workers()
    worker.suspend()
    query = asyncio.ensure_future(engine.value(named("3x3"), ms=None))
    await asyncio.sleep(0)
    worker.kill()
    assert await query == Value(-3, exact=True)
    assert len(workers()) == 1 and workers() != [worker]


@pytest.mark.slow
async def test_a_query_that_keeps_losing_its_worker_fails_clearly(own):
    engine, workers = await own()
    query = asyncio.ensure_future(engine.value(HUGE, ms=None))
    while not query.done():
        await engine.move(SMALL, "streak", match=6)
        for worker in workers():
            with suppress(psutil.NoSuchProcess):
                worker.kill()
        await asyncio.wait([query], timeout=0.1)
    with pytest.raises(Unavailable):
        await query
    assert await engine.value(SMALL, ms=None) == Value(2, exact=True)


@pytest.mark.slow
async def test_workers_that_cannot_start_give_an_error_and_are_tried_again_later(monkeypatch, tmp_path):
    engine = Engine(table_mb=1)
    with monkeypatch.context() as patch:
        patch.setattr(sys, "executable", str(tmp_path / "missing"))
        with pytest.raises(Unavailable) as failure:
            await engine.hint(SMALL)
    assert failure.value.code == "engine-unavailable" and not engine.healthy
    assert (await engine.hint(SMALL)).certain and engine.healthy
    await engine.close()


@pytest.mark.slow
async def test_closing_ends_the_workers_and_their_queries(own):
    engine, workers = await own()
    query = await thinking(workers()[0], engine.value(HUGE, ms=None))
    await engine.close()
    assert workers() == []
    for refused in query, engine.hint(SMALL):
        with pytest.raises(Unavailable):
            await refused


@pytest.mark.slow
async def test_streak_stays_perfect_and_does_not_wait_for_a_busy_worker(own):
    engine, workers = await own(seconds_per_minute=0.001)
    endless = await thinking(workers()[0], engine.value(HUGE, ms=None))
    games = [random_position(Board(3, 3), 12, Random(seed)) for seed in range(8)]
    slots = await asyncio.gather(*(engine.move(game, "streak", match=3, who=1) for game in games))
    for values, slot in zip(map(enumerated, games), slots, strict=True):
        assert values[slot] == max(values.values())
    assert endless.cancel()


@pytest.mark.slow
async def test_a_background_query_yields_to_a_live_one_and_still_ends_exact(own):
    engine, workers = await own()
    endless = await thinking(workers()[0], engine.value(HUGE, ms=None, background=True))
    assert (await engine.hint(SMALL)).certain
    assert endless.cancel()
    review = await thinking(workers()[0], engine.value(named("3x4"), ms=None, background=True))
    assert (await engine.hint(SMALL)).certain
    assert await review == Value(0, exact=True)


@pytest.mark.slow
async def test_veteran_does_not_wait_for_a_busy_worker_and_needs_no_allowance(own):
    engine, workers = await own(seconds_per_minute=0.001)
    endless = await thinking(workers()[0], engine.value(HUGE, ms=None, who=1))
    game = named("2x4", "b1 d1 f1 h1 b3 d3 f3 h3 b5 d5 f5 h5 a2 c2 e2")
    assert not game.closes(await engine.move(game, "veteran", ms=0, who=1))
    assert endless.cancel()


@pytest.mark.slow
@pytest.mark.parametrize("background", [False, True])
async def test_pondering_ends_when_anyone_wants_the_worker(own, background):
    engine, workers = await own()
    pondering = await thinking(workers()[0], engine.ponder(DEEP, ms=HOUR, who=1))
    assert (await engine.value(SMALL, ms=None, who=2, background=background)).value == 2
    await pondering


@pytest.mark.slow
async def test_pondering_waits_for_a_free_worker_and_takes_no_share_of_a_live_query(own):
    engine, workers = await own()
    endless = await thinking(workers()[0], engine.value(HUGE, ms=HOUR, who=1))
    pondering = await thinking(workers()[0], engine.ponder(SMALL, who=2))
    assert not pondering.done() and endless.cancel()
    await pondering


@pytest.mark.slow
async def test_pondering_stays_within_the_allowance(own, granted):
    engine, _ = await own(seconds_per_minute=0.1)
    await engine.ponder(DEEP, ms=HOUR, who=1)
    assert granted == [pytest.approx(0.05)]  # The other half is kept for live queries.


@pytest.mark.slow
async def test_a_players_query_goes_to_the_worker_that_pondered_and_others_leave_it_be(own):
    engine, _ = await own(workers=2)
    await until(lambda: all(worker.ready for worker in engine._pool._workers))
    pondering = asyncio.ensure_future(engine.ponder(DEEP, ms=HOUR, who=1))
    await asyncio.sleep(0)
    for who in 2, 3, None:
        await engine.hint(SMALL, who=who)
    assert not pondering.done()
    await engine.hint(SMALL, who=1)
    await pondering


@pytest.mark.slow
async def test_a_crowd_shares_the_thinking_time(own, granted):
    engine, workers = await own()
    workers()[0].suspend()
    crowd = asyncio.gather(*(engine.move(HUGE, "expert", ms=1000, who=who) for who in range(20)))
    await asyncio.sleep(0)
    workers()[0].resume()
    slots = await crowd
    assert len(slots) == 20 and set(slots) <= set(HUGE.empty_slots)
    assert granted[1:] == [pytest.approx(1 / 20)] * 19  # The first was sent before the others came.


@pytest.mark.slow
async def test_a_player_past_their_allowance_still_gets_a_line(own):
    engine, _ = await own(seconds_per_minute=0.1)
    for _ in range(3):
        assert await engine.move(HUGE, "expert", ms=HOUR, who=1) in HUGE.empty_slots


@pytest.mark.slow
async def test_a_worker_runs_at_low_priority_and_ignores_ctrl_c(own):
    engine, workers = await own()
    [worker] = workers()
    assert worker.nice() == min(19, psutil.Process().nice() + 5)
    worker.send_signal(signal.SIGINT)
    await engine.value(SMALL, ms=None)
    assert workers() == [worker]


@pytest.mark.slow
async def test_workers_start_inside_an_app_and_in_a_folder_that_shadows_a_module(own, tmp_path, monkeypatch):
    (tmp_path / "numpy.py").write_text("raise SystemExit")
    monkeypatch.chdir(tmp_path)
    async with App().run_test():
        engine, _ = await own()
        assert await engine.value(SMALL, ms=None) == Value(2, exact=True)


@pytest.mark.slow
async def test_a_busy_worker_ends_when_its_parent_is_killed(tmp_path):
    script = ASK + "asyncio.run(engine.value(Game.of(Board(5, 5)), ms=None))"
    with subprocess.Popen([sys.executable, "-c", script, tmp_path], stdout=subprocess.PIPE) as parent:
        assert parent.stdout.readline() == b"2\n"
        [worker] = psutil.Process(parent.pid).children()
        await thinking(worker, asyncio.sleep(0))
        parent.kill()
    with suppress(psutil.NoSuchProcess):
        await until(lambda: worker.status() == psutil.STATUS_ZOMBIE, lambda: "It works on.", seconds=30)


@pytest.mark.slow
def test_a_package_that_cannot_be_written_to_uses_the_cache_folder_and_survives_damage_to_it(tmp_path):
    package, cache = tmp_path / "dots_tui", tmp_path / "cache"
    shutil.copytree(Path(dots_tui.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__"))
    (package / "engine/kernel/__pycache__").touch()  # unlike permissions, this stops root too
    environment = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}

    def ask():
        command = [sys.executable, "-c", ASK, cache]
        assert subprocess.check_output(command, cwd=tmp_path, env=environment) == b"2\n"
        return {path: path.stat().st_mtime_ns for path in cache.rglob("*.nb?")}

    written = ask()
    assert written and ask() == written
    for path in cache.rglob("playout.play_down-*"):
        path.write_bytes(b"damaged")
    ask()
