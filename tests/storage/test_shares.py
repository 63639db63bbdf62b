"""The order in which the database serves its askers. Time stands still unless a test moves it."""

import asyncio
import threading
from concurrent.futures import wait

import pytest

from dots_tui.askers import PROCESS, Asker, asking_as
from dots_tui.storage import shares as limits
from dots_tui.storage.fair_threads import FairThreads
from dots_tui.storage.shares import Rank, Shares, ranked
from tests.support.databases import on_both_databases
from tests.support.play import Clock
from tests.support.waiting import PATIENCE, until

CROWD, OTHER = Asker("crowd", 1), Asker("other", 100)


class Queue:
    def __init__(self, threads=1):
        self.clock, self.served, self.futures = Clock(), [], {}
        self.clock.now = 0.0
        self.shares = Shares(self.clock)
        self.pool, self.gate = FairThreads(self.shares, threads, "test"), threading.Event()

    def add(self, name, asker, rank=Rank.REQUEST, work=lambda: None):
        with asking_as(asker), ranked(rank):
            self.futures[name] = self.pool.submit(lambda: (work(), self.served.append(name)))

    def hold(self, asker=PROCESS, rank=Rank.REQUEST):
        """Occupies a thread until `release`."""
        began = threading.Event()
        with asking_as(asker), ranked(rank):
            self.pool.submit(lambda: (began.set(), self.gate.wait()))
        assert began.wait(PATIENCE)

    def finish(self, *names):
        assert not wait([self.futures[name] for name in names], PATIENCE).not_done
        return self.served

    def release(self):
        self.gate.set()
        return self.finish(*self.futures)

    def pass_time(self, seconds):
        self.clock.advance(seconds)
        self.pool.submit(lambda: None).result(PATIENCE)  # The threads look at the clock again.

    def used(self, asker, seconds, rank=Rank.REQUEST):
        """A while ago, so that it counts in the order but the rest is over."""
        self.shares.charge(seconds, asker, rank)
        self.clock.advance(limits.LONGEST_REST_SECONDS + 1)


@pytest.fixture
def queue(request):
    made = Queue(getattr(request, "param", 1))
    yield made
    made.gate.set()
    made.pool.shutdown()


def test_a_beat_goes_first_then_lines_then_the_address_that_has_had_least(queue):
    queue.used(CROWD, 0.5)
    queue.hold()
    for number in range(75):
        queue.add(number, Asker("crowd", number))
    queue.add("read", OTHER)
    queue.add("classmate's line", Asker("crowd", 99), Rank.LINE)
    queue.add("line", OTHER, Rank.LINE)
    queue.add("beat", PROCESS, Rank.AT_ONCE)
    queue.gate.set()
    assert queue.finish("read")[:4] == ["beat", "line", "classmate's line", "read"]


def test_within_an_address_the_least_served_and_the_longest_waiting_take_turns(queue):
    queue.used(CROWD, 0.5)
    queue.hold()
    queue.add("old", CROWD)
    for number in range(2, 6):
        queue.add(number, Asker("crowd", number))
    assert queue.release() == [2, "old", 3, 4, 5]


def test_past_its_share_an_address_waits_though_nobody_else_does_and_its_lines_do_not(queue):
    queue.shares.charge(60, CROWD, Rank.REQUEST)
    queue.add("read", Asker("crowd", 2))
    queue.add("line", CROWD, Rank.LINE)
    queue.add("news", CROWD, Rank.NEWS)
    queue.add("other", OTHER)
    queue.finish("line", "news", "other")
    queue.pass_time(limits.LONGEST_REST_SECONDS - 0.1)
    assert "read" not in queue.served
    queue.pass_time(0.2)
    queue.finish("read")


@pytest.mark.parametrize("cost", [0.0005, 0.02, 0.3])
def test_an_address_gets_its_share_whatever_it_asks_for_and_however_often_it_reconnects(queue, cost):
    spent = number = 0
    while queue.clock() < 100:
        queue.shares.charge(cost, Asker("crowd", number := number + 1), Rank.REQUEST)
        queue.clock.advance(max(cost, queue.shares.rest("crowd")))
        spent += cost
    assert spent == pytest.approx(100 * limits.ADDRESS_SHARE + limits.BURST_SECONDS, abs=2 * cost)


def test_a_class_that_draws_lines_spends_none_of_its_share(queue):
    for number in range(1000):
        queue.shares.charge(0.01, Asker("class", number % 30), Rank.LINE)
    assert queue.shares.rest("class") == 0


def test_a_flood_of_lines_does_not_keep_others_from_reading(queue):
    queue.shares.charge(60, CROWD, Rank.LINE)
    queue.hold()
    queue.add("own read", Asker("crowd", 2))
    queue.add("line", CROWD, Rank.LINE)
    queue.add("read", OTHER)
    assert queue.release() == ["read", "line", "own read"]


def test_a_few_waiting_lines_are_a_flood_before_any_has_been_paid_for(queue):
    queue.hold()
    for number in range(2):
        assert not queue.pool.flooded_with_lines
        queue.add(f"line {number}", Asker("crowd", number), Rank.LINE)
    assert queue.pool.flooded_with_lines
    queue.release()
    assert not queue.pool.flooded_with_lines


@pytest.mark.parametrize("queue", [4], indirect=True)
def test_an_address_has_one_request_under_way_and_the_last_thread_is_kept_for_a_line(queue):
    queue.hold(CROWD)
    queue.add("second", Asker("crowd", 2))
    queue.hold(Asker("b"))
    queue.hold(Asker("c"))
    queue.add("fourth", Asker("d"))
    queue.add("line", OTHER, Rank.LINE)
    assert queue.finish("line") == ["line"]
    assert len(queue.release()) == 3


def test_closing_finishes_what_waits_for_a_share(queue):
    queue.shares.charge(60, CROWD, Rank.REQUEST)
    queue.add("write", CROWD)
    queue.pool.shutdown()
    assert queue.served == ["write"]


@on_both_databases
async def test_a_read_waits_for_its_share_past_the_deadline_while_the_database_serves_others(
    database, database_url, monkeypatch
):
    await database.open()
    now = Clock()
    now.now = database.shares.clock()
    monkeypatch.setattr(database.shares, "clock", now)
    database.shares.charge(60, CROWD, Rank.REQUEST)
    with asking_as(CROWD):
        waiting = [asyncio.create_task(one) for one in (database.read(lambda _: "read"), database.turn())]
    await asyncio.sleep(0)
    for _ in range(3 * int(database.deadline_seconds)):
        database.shares.charge(60, CROWD, Rank.REQUEST)
        now.advance(1)
        await database.read(lambda _: None)
    assert not any(task.done() for task in waiting)
    now.advance(limits.LONGEST_REST_SECONDS)
    await database.read(lambda _: None)
    await until(lambda: all(task.done() for task in waiting))
    assert [task.result() for task in waiting] == ["read", None]
