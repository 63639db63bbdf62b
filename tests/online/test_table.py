"""Talk, spectators, takebacks and series."""

from dataclasses import replace

import pytest

from dots_tui.online.queries import table as talk
from dots_tui.online.referee import start_game
from dots_tui.online.seats import IN_SECONDS, MOST_REMARKS
from dots_tui.online.terms import parse_terms
from tests.online.games import ending, meet, quick_play, seats_of
from tests.support.admin import admin, contents
from tests.support.play import draw, play_out, refused
from tests.support.waiting import until


def heard(seat):
    return [f"{one.name}: {one.text}" for one in seat.company.remarks]


@pytest.fixture
async def elsewhere(cluster, process):
    """Another process, where the database allows one."""
    return await cluster.start() if process.database.location.postgres_url else process


async def watch(process, seat, name="Cy"):
    return await (await process.visit(name.lower(), name)).online.seat(seat.state.record.id)


async def drawn(seats, *names):
    for name in names:
        await draw(next(seat for seat in seats if seat.state.your_turn), name)


async def rematch(*players):
    await until(lambda: not any(player.online.inbox.playing for player in players))
    for player in players:
        await player.online.rematch()
    return await seats_of(*players)


async def test_spectators_hear_everyone_and_players_only_each_other(ada, bo, elsewhere):
    red, blue = await meet(ada, bo)
    cy, di, adas_other = [await watch(elsewhere, red, name) for name in ("Cy", "Di", "Ada")]
    told = []
    blue.companies.add(told.append)
    await cy.say("oops")
    await red.resign()
    await cy.say("gg")
    await red.say("thanks")
    await until(lambda: heard(blue) and heard(adas_other) and len(heard(di)) == 3)
    assert heard(di) == ["Cy: Oops", "Cy: Good game", "Ada: Thanks"]
    assert heard(red) == heard(blue) == heard(adas_other) == ["Ada: Thanks"]
    assert {one.name for company in told for one in company.remarks} == {"Ada"}
    assert blue.company.watching == 2


async def test_a_spectator_who_turns_out_to_be_a_player_hears_no_more_spectators(process, bo):
    guest, window = await process.visit(), await process.visit()
    red, _ = await meet(guest, bo)
    cy, seat = await watch(process, red), await window.online.seat(red.state.record.id)
    await cy.say("hello")
    assert heard(seat) == ["Cy: Hello"]
    await window.account.resume(guest.account.resume_code)
    await cy.say("oops")
    assert heard(seat) == []


async def test_the_rate_limit_holds_across_connections_and_ends(cluster, ada, bo, elsewhere):
    red, blue = await meet(ada, bo)
    again = await watch(elsewhere, red, "Ada")
    for _ in range(MOST_REMARKS):
        await red.say("hello")
    with refused("rate-limited"):
        await again.say("hello")
    await blue.say("hello")
    cluster.clock.advance(IN_SECONDS + 1)
    await again.say("hello")


async def test_only_the_latest_remarks_are_kept_and_not_for_ever(cluster, process, ada, bo, monkeypatch):
    monkeypatch.setattr(talk, "KEPT_PER_GAME", 2)
    red, _ = await meet(ada, bo)
    cy = await watch(process, red)
    await red.say("hello")
    for phrase in ("oops", "thanks", "gg"):
        await cy.say(phrase)
    assert heard(cy) == ["Ada: Hello", "Cy: Thanks", "Cy: Good game"]
    cluster.clock.advance(talk.KEPT_SECONDS)
    await red.say("oops")
    assert heard(red) == ["Ada: Oops"]


async def test_mute_hides_others_only(ada, bo):
    red, blue = await meet(ada, bo)
    await ada.account.set_settings(replace(ada.account.profile.settings, talk=False))
    await blue.say("oops")
    await red.say("hello")
    assert heard(red) == ["Ada: Hello"] and len(heard(blue)) == 2


async def test_people_are_counted_while_they_watch(process, ada, bo, elsewhere):
    red, _ = await meet(ada, bo)
    first, second = await watch(elsewhere, red), await watch(process, red)
    di = await elsewhere.visit("di")
    await di.online.seat(red.state.record.id)
    await until(lambda: red.company.watching == 2)
    first.close()
    await di.close()
    await until(lambda: red.company.watching == 1)
    second.close()
    await until(lambda: red.company.watching == 0)


async def test_a_restore_brings_the_talk_but_no_spectators(process, ada, bo, database_url, tmp_path):
    red, _ = await meet(ada, bo)
    await watch(process, red)
    await red.say("hello")
    await admin(database_url, "backup", tmp_path / "backup.db")
    await admin(tmp_path / "new.db", "restore", tmp_path / "backup.db")
    tables = contents(tmp_path / "new.db", but=())
    assert [row["text"] for row in tables["remark"]] == ["Hello"] and not tables["spectator"]


async def test_a_spectator_follows_the_series(process, ada, bo, elsewhere):
    seats = await meet(ada, bo)
    cy, first_id = await watch(elsewhere, seats[0]), seats[0].state.record.id
    assert cy.state.series is None
    await play_out(seats, 2)
    await seats[1].resign()
    seats = await rematch(ada, bo)
    await until(lambda: cy.state.record.id == seats[0].state.record.id and seats[0].company.watching == 1)
    assert (cy.state.record.names, cy.state.series) == (("Bo", "Ada"), (0, 1))
    await seats[0].abort()
    seats = await rematch(ada, bo)
    await play_out(seats, 2)
    await seats[1].resign()
    await until(lambda: cy.state.series == (2, 0))
    late = await watch(process, cy, "Di")
    past = await (await process.visit()).online.seat(first_id)
    seats = await rematch(ada, bo)
    await until(lambda: late.state.record.id == cy.state.record.id == seats[0].state.record.id)
    assert seats[0].state.series == (0, 2) and past.state.record.id == first_id


async def test_a_takeback_undoes_a_whole_turn_and_the_reply(cluster, ada, bo):
    red, blue = seats = await meet(ada, bo, "3x3 1+0")
    await drawn(seats, "b1", "a2", "c2", "b3", "f7", "g6")
    assert blue.state.game.score == (0, 1)
    revision = red.state.revision
    await blue.ask_takeback()
    assert red.state.takeback_to_answer and red.state.revision == revision
    with refused("no-such-offer"):
        await blue.answer_takeback(True)
    with refused("no-takeback"):
        await red.ask_takeback()
    await cluster.wait(2)
    await red.answer_takeback(True)
    state = blue.state
    assert (len(state.game.lines), state.game.score, state.your_turn) == (3, (0, 0), True)
    assert state.takeback_by is None and state.clocks_ms(cluster.clock()) == (60_000, 58_000)
    with refused("stale"):
        await blue.play(state.game.empty_slots[0], revision)


async def test_a_takeback_takes_its_increments_back(cluster, ada, bo):
    red, blue = seats = await meet(ada, bo, "3x3 1+30")
    for _ in range(3):
        await drawn(seats, "b1", "d1")
        await red.ask_takeback()
        await blue.answer_takeback(True)
    assert blue.state.clocks_ms(cluster.clock()) == (60_000, 60_000)


@pytest.mark.parametrize(
    ("lines", "asker", "clocks"),
    [
        ("b1 a2", 2, (90, 60)),  # With no reply.
        ("b1 a2 c2 b3", 2, (120, 90)),  # In mid-turn: a box earned nothing.
        ("b1 a2 c2 b3 f7", 2, (120, 90)),
        ("b1 a2 c2 b3", 1, (90, 90)),  # The reply has not passed the turn yet.
        ("b1 a2 c2 b3 f7", 1, (90, 90)),
    ],
)
async def test_only_a_turn_that_passed_has_an_increment_to_take_back(cluster, ada, bo, lines, asker, clocks):
    seats = await meet(ada, bo, "3x3 1+30")
    await drawn(seats, *lines.split())
    await seats[asker - 1].ask_takeback()
    await seats[2 - asker].answer_takeback(True)
    assert seats[0].state.clocks_ms(cluster.clock()) == tuple(1000 * seconds for seconds in clocks)


async def test_taking_back_an_increment_that_is_spent_does_not_lose_the_game(cluster, ada, bo):
    red, blue = seats = await meet(ada, bo, "3x3 0.1+30")
    await drawn(seats, "b1", "d1")
    await cluster.wait(20)
    await red.ask_takeback()
    await blue.answer_takeback(True)
    assert blue.state.clocks_ms(cluster.clock()) == (5000, 6000)


async def test_a_request_ends_with_a_no_or_a_line_and_cannot_be_repeated_without_end(ada, bo):
    red, blue = await meet(ada, bo)
    with refused("no-takeback"):
        await red.ask_takeback()
    await draw(red, "b1")
    await red.ask_takeback()
    await blue.answer_takeback(False)
    assert red.state.takeback_by is None
    await red.ask_takeback()
    await draw(blue, "d1")
    with refused("no-such-offer"):
        await blue.answer_takeback(True)
    assert len(red.state.game.lines) == 2
    with refused("rate-limited"):
        for _ in range(5):
            await red.ask_takeback()


async def test_a_rated_game_has_no_takeback_and_an_abort_never_loses(ada, bo):
    red, _ = seats = await quick_play(ada, bo)
    await play_out(seats, 2)
    with refused("no-takeback"):
        await red.ask_takeback()
    with refused("too-late"):
        await red.abort()
    assert not red.state.record.over


async def test_a_tournament_game_has_neither(process, ada, bo):
    players = ada.account.profile.id, bo.account.profile.id
    await process.database.write(lambda tx: start_game(tx, players, parse_terms("3x3 1+0"), tournament="cup"))
    red, _ = await seats_of(ada, bo)
    await draw(red, "b1")
    with refused("no-takeback"):
        await red.ask_takeback()
    with refused("too-late"):
        await red.abort()


async def test_an_abort_voids_the_game(ada, bo):
    red, blue = await meet(ada, bo)
    await draw(red, "b1")
    await blue.abort()
    assert await ending(red) == (0, "void")
