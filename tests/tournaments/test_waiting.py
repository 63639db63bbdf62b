"""Nobody can keep a tournament waiting for ever."""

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


@pytest.mark.parametrize("plan", ["swiss 1", "robin 1", "arena 1"])
async def test_without_a_clock_a_line_may_take_three_minutes_and_the_last_seconds_are_told(club, plan):
    await club.start(f"{plan} 2x2 none", "Ada Bo")
    for name in ("Ada", "Bo", "Ada"):
        await club.draw_line(name)
        await club.wait(10)
        assert not (await club.wait(25)).in_play[0].late
    (game,) = (await club.wait(125)).in_play
    assert game.late.due_at == club.cluster.clock() + 30
    await club.draw_line("Bo")
    assert not (await club.show()).in_play[0].late
    await club.wait(30)
    assert (await club.wait(179)).in_play
    await club.wait(1)
    over = await club.wait()
    assert (over.summary.status, over.games[0].winner, over.games[0].reason) == ("over", 2, "time")


async def test_with_a_clock_only_the_clock_counts(club):
    await club.start("swiss 1 2x2 10+0", "Ada Bo")
    for name in ("Ada", "Bo"):
        await club.draw_line(name)
        await club.wait()
    (game,) = (await club.wait(300)).in_play
    assert not game.late


async def test_downtime_is_not_taken_for_stalling(club):
    await club.start("swiss 1 2x2 none", "Ada Bo")
    for name in ("Ada", "Bo"):
        await club.draw_line(name)
    await club.wait(10)
    await club.wait(170)
    await club.restart(down_for=1000)
    for name in ("Ada", "Bo"):
        await club.arrive(name)
    await club.wait()
    assert (await club.wait(170)).in_play
    assert not (await club.wait(15)).in_play


async def test_a_game_stored_without_a_deadline_gets_one(club):
    await club.start("swiss 1 2x2 none", "Ada Bo")
    for name in ("Ada", "Bo"):
        await club.draw_line(name)
    as_migrated = meeting.update().values(revision=None, line_seconds=None, awaited=0, awaited_since=0)
    await club.process.database.write(lambda tx: tx.connection.execute(as_migrated).rowcount)
    assert (await club.wait()).in_play
    assert not (await club.wait(180)).in_play


async def test_a_no_shows_countdown_is_not_restarted_by_the_opponents_line(club):
    await club.open("swiss 1 2x2 none", "Ada Bo")
    await club.drop("Bo")
    await club.organiser.start("cup")
    await club.wait(20)
    await club.draw_line("Ada")
    assert (await club.wait(9)).in_play
    assert (await club.wait(1)).games[0].winner == 1
