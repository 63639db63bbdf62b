"""The order in which tasks get the event loop. A step takes as long as it says."""

import asyncio

import pytest

from dots_server.session.turns import PASS_SECONDS, WAY_SECONDS, Turns
from dots_tui.askers import Asker, asking_as
from dots_tui.storage.shares import Rank, ranked
from tests.support.play import Clock

DEAR = 2 * PASS_SECONDS
PLAYER = Asker("other", 100)


class Loop:
    def __init__(self):
        self.clock, self.steps, self.drawing = Clock(), [], False
        self.clock.now = 0.0
        self.turns = Turns(lambda: self.drawing, self.clock)

    def start(self, asker, work):
        with asking_as(asker):
            return self.turns.make_task(asyncio.get_running_loop(), work)

    async def work(self, name, steps, seconds=0.0):
        for _ in range(steps):
            self.steps.append(name)
            self.clock.advance(seconds)
            await asyncio.sleep(0)

    def crowd(self, guests, steps, seconds=DEAR, address="crowd"):
        askers = [Asker(address, number) for number in range(guests)]
        return asyncio.gather(*(self.start(asker, self.work(address, steps, seconds)) for asker in askers))

    async def passes(self, count):
        for _ in range(count):
            await asyncio.sleep(0)

    def others_within(self, name):
        mine = [index for index, step in enumerate(self.steps) if step == name]
        return mine[-1] - mine[0] + 1 - len(mine)


@pytest.fixture
async def loop():
    """It is busy already."""
    loop = Loop()
    await loop.crowd(1, 1, seconds=1)
    loop.steps.clear()
    await loop.passes(1)
    return loop


async def test_nobody_queues_until_the_loop_has_been_busy_for_a_while():
    loop = Loop()
    crowd = loop.crowd(200, 1)
    await loop.passes(1)
    assert 20 < len(loop.steps) < 30
    await crowd


async def test_a_crowd_makes_way_for_every_step_of_someone_else_and_then_does_all_its_work(loop):
    crowd = loop.crowd(75, 3)
    await loop.passes(10)
    await loop.start(PLAYER, loop.work("player", 10))
    await crowd
    assert loop.others_within("player") <= 1 and loop.steps.count("crowd") == 225


async def test_and_for_a_line_in_the_database_but_not_for_ever(loop):
    crowd = loop.crowd(10, 1)
    loop.drawing = True
    await loop.passes(100)
    assert loop.steps == ["crowd"]
    while not crowd.done():
        loop.clock.advance(WAY_SECONDS)
        await asyncio.sleep(0)
    assert len(loop.steps) == 10


async def test_two_crowds_get_the_same_whatever_their_size(loop):
    await asyncio.gather(loop.crowd(75, 4), loop.crowd(5, 20, address="class"))
    assert abs(loop.steps[:100].count("class") - 50) <= 5


async def test_a_classmate_who_draws_lines_goes_before_the_crowd(loop):
    classmate = Asker("crowd", 100)
    crowd = loop.crowd(75, 1)
    with ranked(Rank.LINE):
        line = loop.start(classmate, loop.work("line", 1))
    await asyncio.gather(crowd, line, loop.start(classmate, loop.work("classmate", 5)))
    assert loop.steps[:15].count("classmate") == 5


async def test_newcomers_cannot_keep_a_connection_waiting_for_ever(loop):
    old = loop.start(Asker("crowd", 1000), loop.work("old", 2, DEAR))
    newcomers = []
    while not old.done() and len(newcomers) < 1000:
        asker = Asker("crowd", len(newcomers))
        newcomers.append(loop.start(asker, loop.work("new", 1, DEAR)))
        await asyncio.sleep(0)
    assert old.done()
    await asyncio.gather(*newcomers)


async def test_one_connection_s_tasks_keep_their_order(loop):
    crowd, asker = loop.crowd(20, 5), Asker("crowd", 100)
    await asyncio.gather(crowd, *(loop.start(asker, loop.work(name, 4, DEAR)) for name in "abc"))
    assert "".join(step for step in loop.steps if step != "crowd") == "abc" * 4


async def test_a_task_that_waits_for_its_turn_can_be_cancelled_and_gives_back_its_lock(loop):
    lock = asyncio.Lock()

    async def take():
        async with lock:
            loop.steps.append("taken")

    await lock.acquire()
    task = loop.start(Asker("crowd", 100), take())
    await loop.passes(2)
    loop.drawing, crowd = True, loop.crowd(10, 1)
    lock.release()
    await loop.passes(5)
    task.cancel()
    loop.drawing = False
    await asyncio.wait([task, crowd])
    assert task.cancelled() and "taken" not in loop.steps
    await take()
