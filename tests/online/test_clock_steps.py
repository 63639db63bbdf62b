"""The wall clock is set back an hour."""

import pytest

from dots_tui.errors import Unavailable
from tests.online.cluster import Process
from tests.online.games import ending, meet
from tests.support.play import draw, play_out
from tests.support.waiting import until

HOUR = 3600


async def test_clocks_and_absences_run_on(cluster, ada, bo):
    _, second = seats = await meet(ada, bo, "3x3 2+0")
    await play_out(seats, 2)
    await ada.close()
    await cluster.wait(10)
    cluster.clock.advance(-HOUR)
    await cluster.wait(22.5)  # The beat that notices the step cannot tell how long ago the last one was.
    await until(lambda: second.state.clocks_ms(cluster.clock.now) == (90_000, 120_000))
    assert second.state.claim_at == cluster.clock.now + 30
    await cluster.wait(91)
    assert await ending(second) == (2, "time")


async def test_a_line_just_after_the_step_is_charged_as_before(cluster, ada, bo):
    first, _ = await meet(ada, bo, "3x3 1+0")
    await cluster.wait(10)
    cluster.clock.advance(-HOUR)
    await draw(first, "b1")
    assert first.state.clocks_ms(cluster.clock.now + 5) == (50_000, 55_000)


@pytest.mark.parametrize("database_url", ["postgres"], indirect=True)
async def test_of_several_processes_one_moves_the_clocks(cluster, process, ada):
    other = await cluster.start()
    first, _ = await meet(ada, await other.visit("bo"), "3x3 1+0")
    await cluster.wait(10)
    cluster.clock.advance(-HOUR)
    for one in (process, other):
        with pytest.raises(Unavailable):
            await one.live_play.process.tick()
    await cluster.wait(12.5)
    await until(lambda: first.state.clocks_ms(cluster.clock.now) == (40_000, 60_000))


@pytest.mark.parametrize("database_url", ["postgres"], indirect=True)
async def test_a_machine_that_is_behind_the_others_leaves_the_clocks_alone(cluster, ada, bo):
    first, _ = await meet(ada, bo, "3x3 1+0")
    late = Process(cluster.url, lambda: cluster.clock() - HOUR, cluster.engine)
    for _ in range(4):
        await cluster.wait(2.5)
        with pytest.raises(Unavailable, match="behind"):
            await late.live_play.process.tick()
    await draw(first, "b1")
    assert first.state.clocks_ms(cluster.clock.now) == (50_000, 60_000) and not late.live_play.process.healthy
    await late.database.close()
