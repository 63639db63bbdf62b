"""A tournament from start to finish, with players who come and go and a server that fails."""

import json

import pytest

from dots_tui import belongings
from dots_tui.accounts.queries import Players
from dots_tui.games.queries import Games
from dots_tui.online.outages import resume_elsewhere
from dots_tui.online.terms import parse_terms
from dots_tui.storage import Database
from dots_tui.storage.upkeep.replacing import replace_data
from dots_tui.text.tournament_reports import tournament_reply
from dots_tui.tournaments import plan
from dots_tui.tournaments import requests as registry
from dots_tui.tournaments.plan import parse_plan
from dots_tui.tournaments.requests import allowed
from dots_tui.tournaments.timekeeper import allow_for
from dots_tui.tournaments.wording import why_over
from tests.support.play import refused


async def test_a_swiss_with_more_rounds_than_opponents_ends_when_all_have_met(club):
    await club.start("swiss 9 2x2 1+0", "Ada Bo Cy")
    over = await club.play_out()
    assert (over.summary.round, len(over.games), {row.byes for row in over.rows}) == (3, 3, {1})
    assert sum(row.points for row in over.rows) == 6 and sum(row.boxes for row in over.rows) == 12
    assert len(over.podium) == 3
    why = "It ended after 3 of 9 rounds: no new pairings were left."
    reply = tournament_reply(over)
    assert why in reply.render(as_json=False)
    assert {"ending": "no-pairings", "why": why}.items() <= json.loads(reply.render(as_json=True)).items()


@pytest.mark.parametrize("plan", ["swiss 3", "robin 1", "arena 1"])
async def test_one_that_runs_its_course_has_nothing_to_explain(club, plan):
    await club.start(f"{plan} 2x2 none", "Ada Bo Cy Di")
    summary = (await club.play_out()).summary
    assert (summary.ending, why_over(summary)) == (None, "")


async def test_a_swiss_that_its_players_leave_says_so(club):
    await club.start("swiss 3 2x2 none", "Ada Bo")
    await club.player("Bo").leave("cup")
    assert (
        why_over((await club.play_out()).summary)
        == "It ended after 1 of 3 rounds: too few players were left."
    )


async def test_games_begin_from_the_position_after_a_countdown(club):
    (game,) = (await club.start("robin 1 3x3/swedish 1+0", "Ada Bo")).games
    record = await club.process.database.read(lambda tx: Games(tx).get(game.id))
    assert len(record.game.empty_slots) == 12 and not record.live.rated
    assert record.live.clocks.since == club.cluster.clock() + plan.COUNTDOWN_SECONDS


@pytest.mark.parametrize("clock", ["none", "10+0"])
async def test_a_no_show_forfeits_and_is_paused_until_they_return(club, clock):
    await club.open(f"swiss 3 2x2 {clock}", "Ada Bo Cy Di")
    await club.drop("Bo")
    await club.organiser.start("cup")
    await club.resign("Di")
    claim_at = (await club.players["Ada"].online.seat(1)).state.claim_at
    assert claim_at == club.cluster.clock() + 30
    assert len((await club.wait(29.5)).in_play) == 1
    assert not (await club.wait(0.5)).in_play
    second = await club.wait()
    assert (second.games[0].winner, second.games[0].reason) == (1, "abandoned")
    assert await club.playing() == [{"Ada", "Cy"}] and (await club.states())["Bo"] == "paused"
    await club.arrive("Bo")
    await club.finish_games()
    assert (await club.wait()).summary.round == 3 and "Bo" in set().union(*await club.playing())


async def test_a_connected_player_has_a_minute_from_their_turn_for_a_first_line(club):
    await club.start("robin 2 2x2 none", "Ada Bo")
    await club.wait(50)
    await club.draw_line("Ada")
    await club.wait()
    assert (await club.wait(55)).in_play
    await club.wait(7.5)
    await club.wait()
    assert await club.states() == {"Ada": "active", "Bo": "paused"} and not await club.playing()
    await club.player("Bo").join("cup")
    assert (await club.wait()).summary.round == 2


async def test_two_no_shows_score_nothing_and_the_tournament_ends_without_them(club):
    await club.open("robin 2 2x2 none", "Ada Bo")
    for name in ("Ada", "Bo"):
        await club.drop(name)
    await club.organiser.start("cup")
    await club.wait(37.5)
    assert (await club.wait()).summary.status == "running"
    over = await club.wait(62.5)
    assert (over.summary.status, over.games, over.podium) == ("over", (), ())
    assert await club.rows("points") == {"Ada": (0,), "Bo": (0,)}


async def test_a_player_who_drops_from_a_game_without_a_clock_holds_nobody_up(club):
    await club.start("swiss 1 2x2 none", "Ada Bo")
    for name in ("Ada", "Bo"):
        await club.draw_line(name)
    await club.drop("Bo")
    assert (await club.wait(100)).in_play
    assert (await club.wait(30)).games[0].winner == 1


async def test_people_join_late_and_leave_and_a_round_robin_stays_fair(club):
    await club.start("robin 1 2x2 none", "Ada Bo Cy Di")
    await club.player("Di").leave("cup")
    await (await club.arrive("Ed")).join("cup")
    over = await club.play_out()
    chances = {row.entrant.name: len(row.form) for row in over.rows}
    assert chances.pop("Di") == 1 and len(set(chances.values())) == 1 and len(over.games) == 7


async def test_an_arena_pairs_whoever_is_free_until_its_time_is_up(club):
    await club.start("arena 1 2x2 none", "Ada Bo Cy Di Ed")
    (waiting,) = {"Ada", "Bo", "Cy", "Di", "Ed"}.difference(*await club.playing())
    await club.resign(min((await club.playing())[0]))
    await club.wait()
    assert len(playing := await club.playing()) == 2 and waiting in playing[1]
    await club.finish_games()
    await club.wait(55)
    last = await club.wait(5)
    assert last.summary.status == "running" and len(last.in_play) == 2
    assert len((await club.play_out()).games) == len(last.games)


async def test_nobody_is_taken_from_another_game_or_tournament(club):
    await club.open("swiss 1 2x2 none", "Ada Bo Cy Di")
    await club.start("swiss 1 2x2 none", "Ada Ed", code="plate")
    for name in ("Bo", "Cy"):
        await club.players[name].online.room("attic", parse_terms("2x2 none"))
    assert (await club.organiser.start("cup")).summary.round == 0
    await club.resign("Bo", "Ed")
    await club.wait()
    assert len(await club.playing()) == 2


async def test_downtime_costs_no_forfeit_and_none_of_an_arenas_time(club, database_url):
    ends_at = (await club.start("arena 5 2x2 none", "Ada Bo")).summary.ends_at
    await club.restart(down_for=1000)
    back = await club.wait(100)
    assert back.in_play and back.summary.ends_at == ends_at + 1000
    await club.arrive("Ada")
    assert (await club.wait(60)).games[0].reason == "abandoned"


async def test_after_a_restart_the_next_round_waits_for_its_players(club, database_url):
    await club.start("robin 2 2x2 0.1+0", "Ada Bo")
    await club.finish_games()
    await club.restart(down_for=1000)
    await club.arrive("Ada")
    assert (await club.wait(60)).summary.round == 1
    await club.arrive("Bo")
    assert (await club.wait()).summary.round == 2


async def test_a_clock_that_is_set_back_does_not_lengthen_an_arena(club):
    ends_at = (await club.start("arena 5 2x2 none", "Ada Bo")).summary.ends_at
    club.cluster.clock.advance(-3600)
    assert (await club.wait()).summary.ends_at == pytest.approx(ends_at - 3600, abs=3)


async def test_the_organiser_removes_a_player_and_stops(club):
    await club.start("swiss 3 2x2 none", "Ada Bo Cy Di")
    for request in (
        club.player("Ada").stop("cup"),
        club.player("Ada").start("cup"),
        club.player("Ada").remove("cup", "Bo"),
    ):
        with refused("not-organiser"):
            await request
    await club.organiser.remove("cup", "ada")
    with refused("removed"):
        await club.player("Ada").join("cup")
    over = await club.organiser.stop("cup")
    assert [(game.winner, game.reason) for game in over.games] == [(2, "abandoned")]
    assert [row.entrant.name for row in over.rows] == ["Bo", "Cy", "Di", "Ada"]
    assert await club.process.database.read(lambda tx: Games(tx).live()) == []
    with refused("tournament-over"):
        await club.player("Bo").join("cup")


async def test_deleted_banned_and_merged_players(club, database_url):
    await club.start("swiss 2 2x2 none", "Ada Bo Cy Di Ed Flo")
    await club.resign("Bo", "Di", "Flo")
    await club.arrive("Edward")
    ids = {name: services.account.profile.id for name, services in club.players.items()}

    def change(tx):
        belongings.forget(tx, ids["Bo"])
        Players(tx).set_banned(ids["Cy"], True)
        belongings.merge(tx, ids["Ed"], ids["Edward"])

    await club.process.database.write(change)
    await club.wait()
    assert await club.playing() == [{"Ada", "Edward"}, {"Di", "Flo"}]
    rows = await club.rows("rank", "points")
    assert (rows["(banned)"], rows["(deleted)"][1], rows["Edward"][1]) == ((6, 1), 0, 1)


async def test_a_tournament_goes_on_after_a_restore_that_renumbers_its_players(club, tmp_path):
    await club.start("swiss 2 2x2 none", "Ada Bo Cy Di")
    await club.resign("Bo")
    before, backup = await club.rows("points"), Database(tmp_path / "backup.db", club.cluster.clock)
    await backup.open()
    live = club.process.database
    for target, source in ((backup, live), (live, backup)):

        def copy(tx, source=source):
            source._connector.run(lambda origin: replace_data(tx, origin), False, 3, 60)
            resume_elsewhere(tx, tx.now, allow_for)

        await target.write(copy)
    await backup.close()
    await club.restart()
    assert await club.rows("points") == before
    for name in before:
        await club.arrive(name)
    assert len((await club.play_out()).games) == 4


async def test_a_banned_organisers_tournament_is_not_listed(club):
    await club.open("swiss 1", "Ada")
    assert len(await club.player("Ada").listed()) == 1
    await club.process.database.write(lambda tx: Players(tx).set_banned(Players(tx).with_key("Org").id, True))
    assert await club.player("Ada").listed() == ()


async def test_limits(club, monkeypatch):
    monkeypatch.setitem(plan.MAX_PLAYERS, "swiss", 2)
    monkeypatch.setattr(registry, "MAX_UNFINISHED", 6)
    usual = parse_plan("swiss 1")
    await club.open("swiss 1", "Ada")
    with refused("too-few-players"):
        await club.organiser.start("cup")
    await (await club.arrive("Bo")).join("cup")
    with refused("tournament-full"):
        await club.organiser.join("cup")
    with refused("tournament-exists"):
        await club.player("Ada").create("cup", usual)
    for code in "abcd":
        await club.organiser.create(code, usual)
    with refused("too-many-tournaments"):
        await club.organiser.create("e", usual)
    await club.player("Ada").create("e", usual)
    with refused("too-many-tournaments"):
        await club.player("Ada").create("f", usual)
    club.cluster.clock.advance(3601)
    await club.player("Ada").create("f", usual)
    assert {one.code for one in await club.organiser.listed()} == {"cup", *"bcdef"}
    club.cluster.clock.advance(14 * 86_400 - 1)
    await club.process.database.write(registry.forget_unplayed)
    assert [one.code for one in await club.organiser.listed()] == ["f"]


async def test_players_and_live_standings_are_not_idle(club):
    await club.start("swiss 1 2x2 none", "Ada Bo Cy")
    await club.wait()
    assert club.player("Cy").waiting and not club.organiser.waiting
    stop = await club.organiser.follow("cup", lambda _: None)
    assert club.organiser.waiting and club.organiser.following_live
    stop()
    await club.play_out()
    await club.wait()
    assert not (club.player("Cy").waiting or club.organiser.following_live)


async def test_a_tournaments_game_has_no_rematch(club):
    (game, _) = (await club.start("swiss 2", "Ada Bo Cy Di")).games
    name = game.players[0].name
    await club.resign(name)
    online = club.players[name].online
    for game_id in (None, game.id):
        with refused("no-rematch"):
            await online.rematch(game_id)
    assert "rematch" not in (await online.seat(game.id)).state.actions


async def test_what_each_may_do_follows_the_tournament(club):
    async def actions(*names):
        tournament = await club.show()
        return [allowed(tournament, club.players[name].profile.id) for name in names]

    await club.open("swiss 2", "Ada Bo Cy")
    assert await actions("Org", "Ada") == [{"join", "start", "stop", "remove"}, {"leave"}]
    await club.organiser.start("cup")
    await club.organiser.remove("cup", "Bo")
    await club.player("Cy").leave("cup")
    assert await actions("Org", "Bo", "Cy") == [{"join", "stop", "remove"}, set(), {"join"}]
    await club.organiser.stop("cup")
    assert await actions("Org", "Ada") == [set(), set()]
