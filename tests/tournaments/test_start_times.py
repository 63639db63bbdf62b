"""Tournaments that start by themselves, and the daily arena."""

import asyncio
from datetime import datetime, time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dots_server.live_play import LivePlay
from dots_server.settings import load_settings
from dots_tui.errors import Refused
from dots_tui.tournaments import daily, requests, wording
from dots_tui.tournaments.director import Director
from dots_tui.tournaments.plan import parse_delay, parse_plan
from dots_tui.tournaments.queries import find
from tests.support.clients import TextClient
from tests.support.databases import on_both_databases
from tests.support.server import server_here

DAY = 86_400
TODAY = "daily-2027-01-15"
"""The cluster's clock begins at 08:00 on that day."""


async def open_in(club, minutes, plan, names):
    await club.organiser.create("cup", parse_plan(plan), minutes)
    for name in names.split():
        await (await club.arrive(name)).join("cup")


async def serve_daily(process, at):
    """As a process that has just started with that option."""
    await LivePlay(process.backend, load_settings(daily_arena=at)).schedule_arena()


async def listed(club):
    return {one.code: wording.progress(one, club.cluster.clock()) for one in await club.organiser.listed()}


@pytest.mark.parametrize(
    ("typed", "minutes"),
    [("swiss 4", None), ("swiss 4 in 5", 5), ("swiss 4 IN 0,5 minutes", 0.5), ("swiss 4 in 20160", 20160)],
)
def test_the_minutes_are_read(typed, minutes):
    assert parse_delay(typed) == ("swiss 4", minutes)


@pytest.mark.parametrize(
    "minutes", ["", "0", "-1", "20161", "nan", "inf", "1e3", "2 hours", "5 in 5", "9" * 99]
)
def test_bad_minutes_are_refused(minutes):
    with pytest.raises(Refused, match="minutes until it starts"):
        parse_delay(f"swiss 4 3x3 1+0 in {minutes}")


async def test_it_counts_down_and_starts_by_itself(club, database_url):
    await open_in(club, 0.5, "swiss 1 2x2 none", "Ada Bo")
    await club.wait(27.5)
    assert await listed(club) == {"cup": "Starts in 0:03"}
    await club.wait()
    assert await club.playing() == [{"Ada", "Bo"}]


async def test_with_too_few_players_a_swiss_is_called_off_but_an_arena_waits_for_more(club):
    await open_in(club, 0.1, "swiss 1 2x2 none", "Ada")
    await club.organiser.create("arena", parse_plan("arena 10"), 0.1)
    assert wording.why_over((await club.wait(7.5)).summary) == "It never began: too few players joined."
    assert await listed(club) == {"arena": "10:00 left"}


async def test_its_organiser_can_start_it_early(club):
    await open_in(club, 60, "arena 10 2x2 none", "Ada Bo")
    assert (await club.organiser.start("cup")).summary.starts_at == club.cluster.clock()
    assert await club.playing() == [{"Ada", "Bo"}]


async def test_a_start_that_fell_in_downtime_waits_for_the_players(club):
    await open_in(club, 1, "swiss 1 2x2 none", "Ada Bo")
    await club.restart(down_for=600)
    await club.arrive("Ada")
    assert (await club.wait(60)).summary.round == 0
    await club.arrive("Bo")
    await club.wait()
    assert await club.playing() == [{"Ada", "Bo"}]


async def test_one_that_is_a_fortnight_off_is_not_forgotten(club):
    await open_in(club, 20160, "swiss 1", "")
    club.cluster.clock.advance(14 * DAY + 1)
    await club.process.database.write(requests.forget_unplayed)
    assert [*await listed(club)] == ["cup"]


async def test_text_mode_gives_the_start(tmp_path):
    async with server_here(tmp_path, daily_arena="7:05") as port, await TextClient.open(port) as ada:
        assert (await ada.ask("tournament new now swiss 3"))["starts_at"] is None
        made = await ada.ask("tournament new later arena 10 3x3 1+0 in 90")
        left = datetime.fromisoformat(made["starts_at"]) - datetime.now().astimezone()
        assert (made["clock"], round(left.total_seconds() / 600)) == ("1+0", 9)
        (arena,) = [one for one in (await ada.ask("tournaments"))["tournaments"] if "daily" in one["code"]]
        assert (arena["format"], arena["length"], arena["starts_at"][10:]) == ("arena", 30, "T07:05:00+00:00")


@pytest.mark.parametrize("at", ["24:00", "19", "7pm", "19:60", "19:00:00", "19:00+02:00"])
def test_a_bad_time_of_day_is_refused(at):
    with pytest.raises(Refused, match=r"--daily-arena cannot be .* write it as 19:00"):
        load_settings(daily_arena=at)


@given(st.times(), st.floats(1e9, 3e9))
def test_the_next_daily_arena_is_the_first_that_has_not_ended(at: time, now):
    start = daily.next_start(at, now)
    assert start % DAY == at.hour * 3600 + at.minute * 60 and start + 1800 - DAY <= now < start + 1800


@on_both_databases
async def test_a_day_has_one_arena_however_many_processes_run_and_restart(club, database_url):
    cluster = club.cluster
    if cluster.url.startswith("postgres"):
        await cluster.start()
    await asyncio.gather(*(serve_daily(process, "08:01") for process in cluster.processes * 2))
    assert await listed(club) == {TODAY: "Starts in 1:00"}
    for name in "Ada", "Bo":
        await (await club.arrive(name)).join(TODAY)
    with pytest.raises(Refused, match="Only the organiser, the host"):
        await club.organiser.stop(TODAY)
    await cluster.wait(60)
    await asyncio.gather(*(process.live_play.timekeeper.tick() for process in cluster.processes))
    assert await club.playing(TODAY) == [{"Ada", "Bo"}]

    await club.restart()
    for at in "08:01", "19:00":
        await serve_daily(club.process, at)
    assert await listed(club) == {TODAY: "30:00 left"}
    cluster.clock.advance(1800)
    await serve_daily(club.process, "08:01")
    assert await listed(club) == {TODAY: "Last games", "daily-2027-01-16": "Starts in 23h 30m"}


async def test_a_new_time_moves_it_and_no_player_can_take_its_place(club, monkeypatch):
    monkeypatch.setattr(requests, "MAX_UNFINISHED", 1)
    await club.organiser.create(TODAY, parse_plan("swiss 1"))
    for at in "19:00", "08:45":
        await serve_daily(club.process, at)
    with pytest.raises(Refused, match="Try later"):
        await club.organiser.create("another", parse_plan("swiss 1"))
    assert await listed(club) == {TODAY: "Open", f"{TODAY}-2": "Starts in 45 min"}


async def test_one_that_downtime_swallowed_is_not_held_late(club):
    await serve_daily(club.process, "09:00")
    await club.restart(down_for=5 * 3600)
    await serve_daily(club.process, "09:00")
    await club.process.live_play.timekeeper.tick()
    assert await listed(club) == {"daily-2027-01-16": "Starts in 20h 00m"}


async def test_one_that_the_host_has_stopped_stays_stopped(club):
    await serve_daily(club.process, "09:00")
    await club.process.database.write(lambda tx: Director(tx, find(tx, TODAY)).finish("host-stopped"))
    with pytest.raises(Refused, match="is taken"):
        await club.organiser.create(TODAY, parse_plan("swiss 1"))
    await serve_daily(club.process, "09:00")
    assert await listed(club) == {}
