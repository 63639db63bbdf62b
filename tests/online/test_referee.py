import pytest

from tests.online.games import ending, meet, quick_play
from tests.support.play import draw, play_out, refused
from tests.support.waiting import until


def clocks(cluster, seat):
    return seat.state.clocks_ms(cluster.clock.now)


async def test_the_increment_comes_only_when_the_turn_passes(cluster, ada, bo):
    first, second = seats = await meet(ada, bo)
    with refused("not-your-turn"):
        await draw(second, "b1")
    for seat, line in [(first, "b1"), (second, "a2"), (first, "c2"), (second, "b3")]:
        await cluster.wait(5)
        await draw(seat, line)
        await until(lambda: first.state.revision == second.state.revision)
    assert [clocks(cluster, seat) for seat in seats] == [(54_000, 52_000)] * 2


async def test_running_out_loses_even_when_disconnected(cluster, ada, bo):
    _, second = seats = await meet(ada, bo)
    await play_out(seats, 2)
    await ada.close()
    await cluster.wait(61)
    assert not second.state.record.over
    await cluster.wait(1)
    assert await ending(second) == (2, "time") and clocks(cluster, second) == (0, 62_000)


async def test_a_line_that_arrives_after_the_flag_is_not_drawn(cluster, ada, bo):
    seats = await meet(ada, bo, "3x3 0.01+0")
    await play_out(seats, 2)
    cluster.clock.advance(1)
    with refused("game-over"):
        await draw(seats[0], "b7")
    assert await ending(seats[1]) == (2, "time") and len(seats[1].state.game.lines) == 2


@pytest.mark.parametrize("lines", [0, 1])
@pytest.mark.parametrize("how", ["resign", "time"])
async def test_a_game_without_a_line_from_each_side_is_void(cluster, ada, bo, lines, how):
    seats = await quick_play(ada, bo, terms="5x5 0.05+0")
    await play_out(seats, lines)
    await (seats[0].resign() if how == "resign" else cluster.wait(4))
    assert await ending(seats[1]) == (0, "void")
    card = await ada.online.card("Ada")
    assert (card.person.rating, card.wins, card.losses, card.draws) == (None, 0, 0, 0)


async def test_a_guest_returns_to_the_same_seat_and_the_opponent_sees_both(process, bo):
    guest = await process.visit()
    first, second = await meet(guest, bo)
    await draw(first, "b1")
    await guest.close()
    await until(lambda: second.state.claim_at)
    await draw(second, "d1")
    back = await process.visit()
    await back.account.resume(guest.account.resume_code)
    await back.start()
    seat = await back.online.seat(back.online.inbox.game_id)
    await until(lambda: second.state.claim_at is None)
    assert seat.state.your_turn and len(seat.state.game.lines) == 2


async def test_a_second_connection_has_the_seat_at_once_and_reaping_the_old_one_is_no_absence(
    process, ada, bo
):
    _, second = await meet(ada, bo)
    phone = await process.visit("ada")
    seat = await phone.online.seat(phone.online.inbox.game_id)
    await ada.close()
    await draw(seat, "b1")
    await until(lambda: second.state.your_turn)
    assert second.state.claim_at is None


async def test_the_win_can_be_claimed_after_a_minute_away(cluster, ada, bo):
    _, second = seats = await meet(ada, bo, "3x3 none")
    await play_out(seats, 2)
    with refused("too-soon"):
        await second.claim()
    await ada.close()
    await cluster.wait(59)
    with refused("too-soon"):
        await second.claim()
    await cluster.wait(1)
    await second.claim()
    assert await ending(second) == (2, "abandoned")


async def test_only_waiting_for_someone_else_counts_as_waiting(process, ada, bo):
    first, _ = await meet(ada, bo)
    watcher = await process.visit()
    seat = await watcher.online.seat(first.state.record.id)
    assert [one.online.waiting for one in (ada, bo, watcher)] == [False, True, True]
    seat.close()
    assert not watcher.online.waiting


async def test_watching_a_run_that_has_stalled_is_idling(ada, bo):
    run = await ada.streak()
    await run.start()
    run.close()
    seat = await bo.online.seat(run.state.record.id)
    assert bo.online.waiting
    seat.changed_at -= 301
    assert not bo.online.waiting
