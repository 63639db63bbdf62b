import re

import pytest
from sqlalchemy import event

from dots_tui import belongings
from dots_tui.accounts.queries import Players
from dots_tui.belongings import prune_guests
from dots_tui.errors import Refused
from dots_tui.games.clocks import DAY_MS, clock_face, parse_clock
from dots_tui.games.queries import Games
from dots_tui.games.records import MAX_CORRESPONDENCE_GAMES
from dots_tui.notation import parse_size, play_named
from dots_tui.online import views
from dots_tui.online.correspondence import OFFER_DAYS, withdraw_stale_offers
from dots_tui.online.queries.offers import Offers
from dots_tui.online.queries.presence import Presence
from dots_tui.online.queries.table import Talk
from dots_tui.online.records import Waiting
from dots_tui.online.terms import parse_terms
from dots_tui.rules import Game
from tests.online.games import ending, meet
from tests.support.play import play_out
from tests.support.waiting import until

DAY = 86_400
SLOW = parse_terms("3x3 3d")


async def begin(first, second, terms=SLOW, room="post"):
    assert isinstance(await first.online.room(room, terms), Waiting)
    game_id = (await second.online.room(room, terms)).game_id
    return [await player.online.seat(game_id) for player in (first, second)]


async def draw(seats, *slots):
    for slot in slots:
        await until(lambda: len({seat.state.revision for seat in seats}) == 1)
        seat = next(seat for seat in seats if seat.state.your_turn)
        await seat.play(slot, seat.state.revision)


async def serve_for(cluster, process, seconds):
    """Days pass on a server that never stops."""
    cluster.clock.advance(seconds)
    await process.database.write(lambda tx: Presence(tx).shift_beats(seconds))
    await process.live_play.process.tick()


async def refusal(request):
    with pytest.raises(Refused) as refused:
        await request
    return refused.value.code


@pytest.mark.parametrize(("typed", "days"), [("1d", 1), (" 3 D ", 3), ("14 days", 14)])
def test_days_are_read(typed, days):
    assert (parse_clock(typed).days, str(parse_clock(typed))) == (days, f"{days}d")


@pytest.mark.parametrize("typed", ["0d", "15d", "1.5d", "3d+2", "d", "1440"])
def test_other_days_are_refused(typed):
    with pytest.raises(Refused, match="like 3d"):
        parse_clock(typed)


def test_long_times_read_in_days_and_hours():
    faces = [clock_face(ms) for ms in (3 * DAY_MS, DAY_MS - 60_000, 180 * 60_000)]
    assert faces == ["3d 0h", "23h 59m", "180:00"]


async def test_an_offer_outlives_its_maker_and_the_server_and_is_made_once(cluster, process, ada):
    for _ in range(2):
        assert isinstance(await ada.online.seek(SLOW), Waiting)
    await ada.close()
    await cluster.kill(process)
    cluster.clock.advance(600)
    process = await cluster.start()
    bo = await process.visit("bo", "Bo")
    assert [(one.name, one.terms) for one in (await bo.online.lobby()).offers] == [("Ada", SLOW)]
    game_id = (await bo.online.seek(SLOW)).game_id
    ada = await process.visit("ada")
    assert [one.listed.id for one in ada.online.inbox.correspondence] == [game_id]
    assert sorted([ada.online.inbox.turns, bo.online.inbox.turns]) == [[], [game_id]]
    assert not (ada.online.inbox.playing or (await bo.online.lobby()).offers)


async def test_each_turn_has_its_days_and_a_capture_adds_none(cluster, process, ada, bo):
    seats = red, blue = await begin(ada, bo, parse_terms("2x2 3d"))
    board = red.state.game.board
    *sides, last = (slot for slot in range(board.slot_count) if 0 in board.slot_boxes[slot])
    await serve_for(cluster, process, DAY)
    assert red.state.clocks_ms(cluster.clock.now) == (2 * DAY_MS, 3 * DAY_MS)
    await draw(seats, *sides)
    assert red.state.clocks_ms(cluster.clock.now) == (3 * DAY_MS, 3 * DAY_MS)
    await until(lambda: bo.online.inbox.turns and not ada.online.inbox.turns)
    await serve_for(cluster, process, DAY)
    await draw(seats, last)
    assert blue.state.clocks_ms(cluster.clock.now) == (3 * DAY_MS, 2 * DAY_MS)


async def test_time_runs_out_with_nobody_connected_but_not_while_the_server_is_down(
    cluster, process, ada, bo
):
    seats = await begin(ada, bo)
    await draw(seats, 0, 1)
    game_id = seats[0].state.record.id
    await serve_for(cluster, process, DAY)
    await cluster.kill(process)
    cluster.clock.advance(30 * DAY)
    process = await cluster.start()
    await cluster.wait(10)  # The dead process's connections are unlisted.
    await serve_for(cluster, process, 2 * DAY - 11)
    assert not (await process.database.read(lambda tx: Games(tx).get(game_id))).over
    await serve_for(cluster, process, 2)
    record = await process.database.read(lambda tx: Games(tx).get(game_id))
    assert (record.winner, record.reason) == (2, "time")


async def test_leaving_loses_nothing_and_gives_no_seat_away(cluster, process, ada):
    guest, third = await process.visit(), await process.visit()
    red, _ = seats = await begin(ada, guest)
    await draw(seats, 0, 1)
    await guest.close()
    await serve_for(cluster, process, DAY)
    assert await refusal(red.claim()) == "too-soon"
    assert await refusal(third.online.ask_for_seat(red.state.record.id)) == "no-seat"
    assert await refusal(belongings.delete(ada.account)) == "in-live-game"
    await process.database.write(lambda tx: Games(tx).shift_correspondence(400 * DAY))
    await serve_for(cluster, process, 400 * DAY)
    await prune_guests(process.database, days=30)
    assert await process.database.read(lambda tx: Players(tx).get(guest.account.profile.id))


async def test_twenty_games_stand_beside_one_live_game(process, ada, bo):
    cy = await process.visit("cy", "Cy")
    await meet(ada, bo)
    await ada.online.seek(parse_terms("4x4 1d"))
    for number in range(MAX_CORRESPONDENCE_GAMES - 1):
        await ada.online.room(f"r{number}", SLOW)
        await bo.online.room(f"r{number}", SLOW)
    assert await refusal(ada.online.seek(SLOW)) == "too-many-games"
    for player in (cy, ada):
        await player.online.room("last", SLOW)
    assert not ada.online.inbox.standing_offers
    await cy.online.seek(SLOW)
    assert await refusal(ada.online.seek(SLOW)) == "too-many-games"
    assert await refusal(cy.online.challenge("Ada", SLOW)) == "player-busy"
    assert len(await ada.online.own_games()) == MAX_CORRESPONDENCE_GAMES + 1 and ada.online.inbox.playing


async def test_a_challenge_waits_for_someone_who_is_away_and_a_rematch_swaps_sides(process, ada, bo):
    await bo.close()
    for _ in range(2):
        await ada.online.challenge("bo", SLOW)
    bo = await process.visit("bo")
    (challenge,) = bo.online.inbox.challenges
    first = await bo.online.seat((await bo.online.accept(challenge.id)).game_id)
    await first.resign()
    assert await ending(first) == (0, "void")
    assert isinstance(await ada.online.rematch(first.state.record.id), Waiting)
    second = await bo.online.seat((await bo.online.rematch(first.state.record.id)).game_id)
    assert second.state.record.correspondence and second.state.you == 3 - first.state.you


async def test_only_its_maker_withdraws_an_offer_and_an_old_one_goes_by_itself(cluster, process, ada, bo):
    await ada.online.seek(SLOW)
    await bo.online.withdraw(ada.online.inbox.standing_offers[0].id)
    await serve_for(cluster, process, DAY)
    await ada.online.room("later", SLOW)
    assert isinstance(await ada.online.room("later", parse_terms("")), Waiting)
    assert len(ada.online.inbox.standing_offers) == 2
    await serve_for(cluster, process, OFFER_DAYS * DAY - 1)
    await process.database.write(withdraw_stale_offers)
    await until(lambda: [one.room for one in ada.online.inbox.standing_offers] == ["later"])


async def test_the_engine_is_shut_for_its_positions_alone_until_it_ends(ada, bo):
    def position(names):
        return play_named(Game.of(parse_size("3x3")), names.split())

    seats = await begin(ada, bo)
    await draw(seats, *position("b1 d1 a2 c4").lines)
    for shut in ("b1 d1 a2", "c4 a2 d1 b1", "b1 d1 a2 c4 g6", "f1 d1 g2 e4"):
        assert await refusal(ada.check_may_analyse(position(shut))) == "game-in-progress"
    for other in ("", "b1", "b1 f7 a2 c4"):
        await ada.check_may_analyse(position(other))
    await seats[1].resign()
    await ada.check_may_analyse(position("b1 d1 a2 c4"))


async def test_no_table_of_games_is_read_through(process, ada, bo):
    if process.database.location.postgres_url:
        pytest.skip("PostgreSQL rightly reads small tables through.")
    await begin(ada, bo)

    def steps(tx):
        asked = []
        event.listen(tx.connection, "before_cursor_execute", lambda *call: asked.append(call[2:4]))
        views.lobby(tx), views.inbox(ada.account.profile.id, tx), views.card("Ada", tx)
        Games(tx).due(), Games(tx).next_due(), Games(tx).live_in_room("post")
        explain = tx.connection.exec_driver_sql
        return [row[3] for query, given in [*asked] for row in explain(f"EXPLAIN QUERY PLAN {query}", given)]

    scans = [step for step in await process.database.read(steps) if step.startswith("SCAN")]
    assert not [step for step in scans if re.search("game|side|mine|theirs", step)]


async def test_a_ban_takes_a_players_offers_words_and_recent_games_out_of_sight(process, ada, bo):
    seats = await meet(ada, bo, "2x2 none")
    await seats[0].say("oops")
    await play_out(seats)
    await ada.online.seek(SLOW)
    await ada.online.room("post", SLOW)
    await ada.online.challenge("Bo", SLOW)
    await bo.online.challenge("Ada", parse_terms("2x2 1d"))
    lobby = await bo.online.lobby()
    assert len(lobby.offers) == len(lobby.recent) == 1
    await ada.close()
    await process.database.write(lambda tx: Players(tx).set_banned(ada.account.profile.id, True))

    assert await refusal(bo.online.accept(lobby.offers[0].id)) == "no-such-offer"
    assert isinstance(await bo.online.room("post", SLOW), Waiting)
    lobby, inbox = await bo.online.lobby(), bo.online.inbox
    assert (lobby.offers, lobby.recent, inbox.challenges) == ((), (), ())
    assert [one.room for one in inbox.standing_offers] == ["post"]
    company = await process.database.read(lambda tx: Talk(tx).company(seats[0].state.record.id))
    assert company.remarks == ()


async def test_an_offer_that_is_taken_before_its_maker_has_seen_it_gives_its_game(
    process, ada, bo, monkeypatch
):
    write, taken = process.live_play.process.write, []

    async def write_and_lose_the_race(work):
        monkeypatch.undo()
        result = await write(work)
        taken.append((await bo.online.seek(SLOW)).game_id)
        return result

    monkeypatch.setattr(process.live_play.process, "write", write_and_lose_the_race)
    assert [(await ada.online.seek(SLOW)).game_id] == taken == [1]


async def test_each_of_two_like_games_has_its_own_rematch(ada, bo):
    for room in ("one", "two"):
        await (await begin(ada, bo, room=room))[0].resign()
    assert [(await ada.online.rematch(game_id)).offer.rematch_of for game_id in (1, 2)] == [1, 2]
    seat = await bo.online.seat((await bo.online.rematch(2)).game_id)
    assert seat.state.record.live.rematch_of == 2
    assert [one.rematch_of for one in bo.online.inbox.challenges] == [1]


async def test_an_inbox_never_holds_an_offer_beside_its_game(process, ada, bo, monkeypatch):
    await ada.online.seek(SLOW)
    stale = [[*ada.online.inbox.standing_offers]]
    await bo.online.seek(SLOW)

    def read(tx):
        def first_too_early(offers, player_id, concerning=Offers.concerning):
            return stale.pop() if stale and offers._tx is tx else concerning(offers, player_id)

        monkeypatch.setattr(Offers, "concerning", first_too_early)
        return views.inbox(ada.account.profile.id, tx)

    inbox = await process.database.read(read)
    assert (stale, inbox.standing_offers, len(inbox.correspondence)) == ([], (), 1)


async def test_one_player_cannot_fill_anothers_list_of_challenges(ada, bo):
    for days in (1, 2, 3):
        await ada.online.challenge("Bo", parse_terms(f"3x3 {days}d"))
    assert await refusal(ada.online.challenge("Bo", parse_terms("3x3 4d"))) == "player-busy"


async def test_linking_a_key_brings_its_games_along(process, ada, bo):
    laptop = await process.visit("laptop")
    red, _ = await begin(laptop, bo)
    await belongings.link(laptop.account, await ada.account.link_code())
    await until(lambda: ada.online.inbox.turns == [red.state.record.id])
