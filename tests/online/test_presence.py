"""What a server's failure costs its players: nothing."""

import pytest

from dots_tui.online.terms import Terms
from tests.online.games import ending, meet, seats_of
from tests.support.play import draw, play_out
from tests.support.waiting import until

on_postgres = pytest.mark.parametrize("database_url", ["postgres"], indirect=True)


@pytest.mark.slow_variants
@pytest.mark.parametrize("downtime", [0.5, 4, 86_400])
@pytest.mark.parametrize("graceful", [False, True])
async def test_a_restart_costs_no_line_and_no_time(cluster, process, ada, bo, downtime, graceful):
    await play_out(await meet(ada, bo, "3x3 0.2+0"), 2)
    await cluster.wait(10)
    if graceful:
        await process.live_play.stop()
    await cluster.kill(process)
    cluster.clock.advance(downtime)
    process = await cluster.start()
    await cluster.wait(60)
    first, second = await seats_of(await process.visit("ada"), await process.visit("bo"))
    assert len(first.state.game.lines) == 2 and first.state.clocks_ms(cluster.clock.now) == (2000, 12_000)
    await cluster.wait(4)
    assert await ending(second) == (2, "time")


async def test_a_player_who_never_returns_from_a_restart_loses_in_the_end(cluster, process, ada, bo):
    await play_out(await meet(ada, bo, "3x3 0.2+0"), 2)
    await cluster.kill(process)
    (seat,) = await seats_of(await (await cluster.start()).visit("bo"))
    await cluster.wait(130)
    assert not seat.state.record.over
    await cluster.wait(10)
    assert await ending(seat) == (2, "time")


@pytest.mark.slow
async def test_a_game_with_no_clock_that_both_have_left_is_void_after_an_hour(cluster, process, ada, bo):
    seats = await meet(ada, bo, "3x3 none")
    await play_out(seats, 2)
    watching = await (await process.visit()).online.seat(seats[0].state.record.id)
    await ada.close()
    await bo.close()
    await cluster.wait(3601)
    assert await ending(watching) == (0, "void")


async def test_an_outage_of_the_database_is_not_charged_to_whoever_moves_first(cluster, ada, bo):
    seats = await meet(ada, bo)
    await play_out(seats, 2)
    cluster.clock.advance(600)
    await draw(seats[0], "b7")
    assert seats[0].state.clocks_ms(cluster.clock.now) == (64_000, 62_000)


@on_postgres
async def test_the_players_of_a_dead_process_go_on_at_another(cluster, process, ada):
    other = await cluster.start()
    bo = await other.visit("bo")
    _, second = seats = await meet(ada, bo, "3x3 0.05+0")
    await play_out(seats, 2)
    await cluster.kill(process)
    await cluster.wait(30)
    await until(lambda: second.state.claim_at)
    (first,) = await seats_of(await other.visit("ada"))
    assert first.state.clocks_ms(cluster.clock.now) == (3000, 3000)
    await play_out([first, second])
    assert first.state.record.reason == "boxes"


@on_postgres
async def test_a_process_that_was_given_up_for_dead_lists_its_players_again(cluster, process, ada):
    bo = await (await cluster.start()).visit("bo")
    cluster.processes.remove(process)
    await cluster.wait(10)
    cluster.processes.append(process)
    assert (await bo.online.lobby()).people_count == 1
    await ada.online.seek(Terms())
    assert (await bo.online.lobby()).people_count == 2
