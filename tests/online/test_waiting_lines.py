"""Time that a line waits in the server is not its player's."""

import asyncio
from contextlib import asynccontextmanager

import pytest

from dots_tui.games.queries import Games
from dots_tui.online.waiting_lines import LONGEST_WAIT_SECONDS
from tests.online.cluster import Cluster
from tests.online.games import ending, meet
from tests.support.play import draw, play_out, refused


@pytest.fixture
async def seats(ada, bo):
    await play_out(both := await meet(ada, bo, "3x3 0.1+0"), 2)
    return both


def input_arrives(cluster, process, player):
    arrived_at = cluster.clock()
    process.live_play.process.waiting_lines.inputs[player.account] = lambda: cluster.clock() - arrived_at


async def is_over(process, seat):
    return (await process.database.read(lambda tx: Games(tx).get(seat.state.record.id))).over


@asynccontextmanager
async def held_up(process):
    """The next write waits, as if in the database's queue."""
    write, waiting, gate = process.database.write, asyncio.Event(), asyncio.Event()

    async def wait_first(work):
        process.database.write = write
        waiting.set()
        await gate.wait()
        return await write(work)

    process.database.write = wait_first
    yield waiting
    gate.set()


@pytest.mark.parametrize("seconds", [2, 12])
async def test_a_line_that_waits_for_the_database_costs_nobody_time_or_the_game(
    cluster, process, seats, seconds
):
    await cluster.wait(1)
    async with held_up(process) as waiting:
        line = asyncio.create_task(draw(seats[0], "b7"))
        await waiting.wait()
        await cluster.wait(seconds)
    await line
    state = seats[0].state
    assert len(state.game.lines) == 3 and state.clocks_ms(cluster.clock()) == (5000, 6000)


async def test_nor_does_one_that_its_session_has_not_reached(cluster, process, ada, seats):
    await cluster.wait(5)
    input_arrives(cluster, process, ada)
    await cluster.wait(5)
    await draw(seats[0], "b7")
    assert seats[0].state.clocks_ms(cluster.clock()) == (1000, 6000)


async def test_the_opponent_cannot_bring_the_flag_down_on_it(cluster, process, ada, seats):
    input_arrives(cluster, process, ada)
    await cluster.wait(7)
    with refused("not-your-turn"):
        await draw(seats[1], "b7")
    assert not await is_over(process, seats[0])


async def test_nor_can_another_process(postgres_url, engine):
    cluster = Cluster(postgres_url, engine)
    try:
        hers, his = await cluster.start(), await cluster.start()
        ada = await hers.visit("ada")
        await play_out(seats := await meet(ada, await his.visit("bo"), "3x3 0.1+0"), 2)
        input_arrives(cluster, hers, ada)
        await cluster.wait(8)
        assert not await is_over(his, seats[0])
        hers.live_play.process.waiting_lines.inputs.clear()
        await cluster.wait(1)
        assert await ending(seats[1]) == (2, "time")
    finally:
        await cluster.close()


async def test_input_that_arrived_too_late_holds_no_flag(cluster, process, ada, seats):
    await cluster.wait(5)
    cluster.clock.advance(1.5)
    input_arrives(cluster, process, ada)
    await cluster.wait(0.1)
    assert await ending(seats[1]) == (2, "time")


async def test_input_that_is_kept_waiting_holds_a_flag_only_for_a_while(cluster, process, ada, seats):
    input_arrives(cluster, process, ada)
    await cluster.wait(6 + LONGEST_WAIT_SECONDS)
    assert not await is_over(process, seats[0])
    await cluster.wait(1)
    assert await ending(seats[1]) == (2, "time")
