"""A tournament does not wait for ever for a player who is elsewhere."""

import pytest

from dots_tui.online.terms import parse_terms
from dots_tui.storage.tables.tournaments import meeting


async def sit_elsewhere(club, *names):
    for name in names:
        if name not in club.players:
            await club.arrive(name)
        await club.players[name].online.room("attic", parse_terms("2x2 none"))


async def test_a_round_robin_waits_a_minute_for_someone_in_another_game(club):
    await club.open("robin 1 2x2 none", "Ada Bo Cy")
    await sit_elsewhere(club, "Cy", "Stranger")
    await club.organiser.start("cup")
    await club.resign("Bo")
    await club.wait()
    assert (await club.wait(57.5)).summary.status == "running"
    over = await club.wait()
    assert (over.summary.status, over.summary.ending) == ("over", "players-missing")
    assert await club.rows("form") == {"Ada": ("W",), "Bo": ("L",), "Cy": ("",)}


async def test_whoever_is_free_in_time_makes_up_their_games(club):
    await club.open("robin 1 2x2 none", "Ada Bo Cy")
    await sit_elsewhere(club, "Cy", "Stranger")
    await club.organiser.start("cup")
    await club.resign("Bo")
    await club.wait()
    await club.wait(50)
    await club.resign("Cy")
    over = await club.play_out()
    assert (len(over.games), over.summary.ending) == (3, None)


@pytest.mark.parametrize("plan", ["swiss 2", "robin 1", "arena 1"])
async def test_one_that_can_never_begin_is_called_off(club, plan):
    await club.open(f"{plan} 2x2 none", "Ada Bo")
    await sit_elsewhere(club, "Ada", "Bo")
    await club.organiser.start("cup")
    assert (await club.wait(60)).summary.status == "over"


async def test_the_last_seconds_for_a_first_line_are_told(club):
    await club.start("swiss 1 2x2 none", "Ada Bo")
    await club.draw_line("Ada")
    assert not (await club.wait(10)).in_play[0].late
    (game,) = (await club.wait(30)).in_play
    assert game.late.due_at == club.cluster.clock() + 30
    await club.draw_line("Bo")
    assert not (await club.show()).in_play[0].late


@pytest.mark.parametrize("clock", ["none", "10+0"])
async def test_after_their_first_line_only_a_clock_hurries_a_player(club, clock):
    await club.start(f"swiss 1 2x2 {clock}", "Ada Bo")
    for name in ("Ada", "Bo"):
        await club.draw_line(name)
        await club.wait()
    (game,) = (await club.wait(500)).in_play
    assert not game.late


async def test_a_first_line_stored_without_a_deadline_gets_one(club):
    await club.start("swiss 1 2x2 none", "Ada Bo")
    as_migrated = meeting.update().values(revision=None, line_seconds=None)
    await club.process.database.write(lambda tx: tx.connection.execute(as_migrated).rowcount)
    assert (await club.wait()).in_play
    assert not (await club.wait(70)).in_play


async def test_a_no_shows_countdown_is_not_restarted_by_the_opponents_line(club):
    await club.open("swiss 1 2x2 none", "Ada Bo")
    await club.drop("Bo")
    await club.organiser.start("cup")
    await club.wait(20)
    await club.draw_line("Ada")
    assert (await club.wait(9)).in_play
    assert (await club.wait(1)).games[0].winner == 1
