import asyncio

import pytest

from tests.support.databases import on_both_databases
from tests.support.play import lose_match, refused, win_match
from tests.support.waiting import until

pytestmark = pytest.mark.usefixtures("database_url")


async def test_the_board_waits_for_start_and_then_the_ai_opens(services):
    seat, heard = await services.streak(), []
    seat.listen(heard.append)
    with refused("not-started"):
        await seat.play(0, seat.state.revision)
    await seat.start()
    await seat.settled()
    assert [(state.record.turn, len(state.game.lines)) for state in heard] == [(None, 0), (1, 0), (2, 1)]
    with refused("mid-match"):
        await seat.start()


async def test_a_run_has_one_row_that_each_save_raises(services, engine, clock):
    seat = await services.streak()
    await win_match(seat, engine)
    assert seat.state.unsaved_best and await services.hall.rows(None) == []
    saved = await seat.save("  Ada ")
    assert (saved.name, saved.streak, saved.rank) == ("Ada", 1, 1) and not seat.state.unsaved_best
    before = await services.hall.rows(None)
    clock.advance(60)
    assert await seat.save("Ada") == saved and await services.hall.rows(None) == before

    await seat.start()
    with refused("nothing-to-save"):
        await seat.save("Ada")
    await win_match(seat, engine)
    await seat.save("Ada")
    (row,) = await services.hall.rows(None)
    assert (row.streak, row.run_id) == (2, before[0].run_id)
    assert [record.match for record in await services.archive.matches_of(row.run_id)] == [1, 2]


async def test_a_loss_ends_the_run_and_cannot_be_saved(services, engine):
    seat = await services.streak()
    for _ in range(2):
        await win_match(seat, engine)
    await lose_match(seat, engine)
    assert seat.state.record.streak == 0
    with refused("nothing-to-save"):
        await seat.save("Ada")
    assert (await services.streak()).state.record.winner == 1
    await seat.start()
    assert seat.state.record.match == 1 and await services.hall.rows(None) == []
    seat.close()


async def test_reset_starts_from_zero_and_a_line_meant_for_the_old_match_cannot_land(services, engine):
    seat = await services.streak()
    await win_match(seat, engine)
    await seat.start()
    await seat.settled()
    old = seat.state
    await seat.reset()
    assert (seat.state.record.streak, seat.state.record.turn, seat.state.game.lines) == (0, None, ())
    await seat.start()
    await seat.settled()
    with refused("stale"):
        await seat.play(seat.state.game.empty_slots[0], old.revision)


@on_both_databases
async def test_two_windows_share_one_run_and_the_ai_replies_once(connect):
    first, second = await asyncio.gather(*[(await connect("key")).streak() for _ in range(2)])
    await first.start()
    for seat in (first, second, first):
        await until(lambda seat=seat: seat.state.your_turn and first.state == second.state)
        await seat.play(
            next(filter(seat.state.game.is_safe, seat.state.game.empty_slots)), seat.state.revision
        )
    await until(lambda: first.state.your_turn and first.state == second.state)
    assert first.state.game.movers.count(2) == 3
    assert first.state.revision == len(first.state.game.lines) + 1


async def test_leaving_mid_reply_is_no_way_out(connect):
    services = await connect("key")
    services.instant = False
    seat = await services.streak()
    await seat.start()
    seat.close()
    again = await (await connect("key")).streak()
    await again.settled()
    assert (again.state.record.id, len(again.state.game.lines)) == (seat.state.record.id, 1)


async def test_one_line_from_a_bot_moves_the_whole_run_among_bots_for_good(connect, engine):
    person, script = await connect("key"), await connect("key")
    script.bot = True
    seat = await person.streak()
    await win_match(seat, engine)
    await seat.save("Ada")
    await seat.start()
    await seat.settled()
    scripted = await script.streak()
    values = (await engine.line_values(scripted.state.game, ms=None)).values
    await scripted.play(max(values, key=values.get), scripted.state.revision)
    scripted.close()
    assert [(row.streak, row.bot) for row in await person.hall.rows(None)] == [(1, True)]
    await win_match(seat, engine)
    assert (await seat.save("Ada")).bot


async def test_a_match_is_not_public_until_it_ends(services, engine):
    seat = await services.streak()
    with refused("game-in-progress"):
        await services.archive.game(seat.state.record.id)
    await win_match(seat, engine)
    assert (await services.archive.game(seat.state.record.id)).game == seat.state.game
