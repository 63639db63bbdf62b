"""Whose turn it is at a real worker. A search of the empty 5x5 board never ends."""

import asyncio

import pytest

from dots_tui.askers import Asker, asking_as
from dots_tui.engine import Engine
from dots_tui.engine.jobs import Job, Usage
from dots_tui.engine.messages import Query
from dots_tui.engine.process import WorkerProcess
from tests.support.positions import named
from tests.support.waiting import PATIENCE, until

HOUR = 3_600_000
HUGE, SMALL = named("7x7"), named("2x2")
CROWD, OTHER = "192.0.2.1", "192.0.2.2"


@pytest.fixture
async def engine():
    made = Engine(table_mb=4, seconds_per_minute=30)
    await made.value(SMALL, ms=None)
    yield made
    await made.close()


@pytest.fixture
async def ask():
    """Starts a query from an address."""
    tasks = []

    def start(address, query):
        with asking_as(Asker(address, len(tasks))):
            tasks.append(asyncio.ensure_future(query))
        return tasks[-1]

    yield start
    for task in tasks:
        task.cancel()


@pytest.fixture
def sent(monkeypatch):
    queries, send = [], WorkerProcess.send

    def note(worker, message):
        if isinstance(message, Query):
            queries.append(message)
        send(worker, message)

    monkeypatch.setattr(WorkerProcess, "send", note)
    return queries


async def review(engine, who):
    for _ in range(10):
        assert (await engine.line_values(SMALL, ms=None, who=who, background=True)).exact


@pytest.mark.slow_variants
@pytest.mark.parametrize("address", [OTHER, CROWD])
async def test_a_review_ends_beside_searches_that_never_do(engine, ask, address):
    deeper = [ask(CROWD, engine.value(named("5x5"), ms=None, who=who, background=True)) for who in (1, 2, 3)]
    await asyncio.wait_for(ask(address, review(engine, 4)), PATIENCE)
    assert not any(search.done() for search in deeper)


@pytest.mark.slow
@pytest.mark.parametrize("address", [OTHER, CROWD])
async def test_a_review_ends_beside_hints_without_a_pause(engine, ask, address):
    async def hints(who):
        while True:
            await engine.hint(named("6x6"), ms=200, who=who)

    for who in 1, 2, 3:
        ask(CROWD, hints(who))
    await asyncio.wait_for(ask(address, review(engine, 4)), PATIENCE)


async def test_a_crowds_hints_take_neither_the_turn_nor_the_time_of_another_address(engine, ask, sent):
    for who in range(1, 21):
        ask(CROWD, engine.hint(HUGE, who=who))
    await ask(OTHER, engine.hint(SMALL, who=99))
    assert (sent[1].game, sent[1].seconds) == (SMALL, 0.5)


async def test_a_crowds_replies_in_streak_do_not_come_before_another_addresss(engine, ask, sent):
    game = named("2x3")
    crowd = [ask(CROWD, engine.move(game.play(0), "streak", match=6, who=who)) for who in range(1, 21)]
    await ask(OTHER, engine.move(SMALL, "streak", match=6, who=99))
    assert [query.game for query in sent].index(
        SMALL
    ) <= 2  # The first may be over before the rest are asked.
    assert all(slot in game.empty_slots for slot in await asyncio.gather(*crowd))


@pytest.mark.slow
async def test_addresses_take_turns_to_ponder(engine, ask, sent):
    await ask(CROWD, engine.ponder(SMALL, who=1))
    hint = ask(CROWD, engine.hint(HUGE, ms=HOUR, who=1))
    ask(CROWD, engine.ponder(HUGE, who=2))
    ask(OTHER, engine.ponder(named("3x3"), who=3))
    await until(lambda: len(sent) == 2)
    hint.cancel()
    await until(lambda: len(sent) > 2)
    assert sent[2].game == named("3x3")


@pytest.mark.slow
async def test_guests_without_a_profile_have_an_allowance_each(ask, sent):
    engine = Engine(table_mb=4, seconds_per_minute=0.1)
    for _ in range(2):
        await ask(CROWD, engine.value(HUGE, ms=HOUR, who=0))
    await engine.close()
    assert [query.seconds for query in sent] == [pytest.approx(0.1)] * 2


def test_a_live_query_comes_first_until_its_address_has_had_the_worker_for_long():
    now = [0.0]
    usage = Usage(lambda: now[0])
    live = Job("hint", HUGE, 1, 1, address=CROWD)
    waiting = Job("lines", HUGE, 1, 2, background=True, address=OTHER)
    for seconds, running, first in (1, [live], True), (10, [live], False), (3, [], True):
        now[0] += seconds
        usage.count(running)
        assert (usage.rank(live) < usage.rank(waiting)) == first
