"""Talk, takebacks, the bell, and the other things around a game between people."""

from dataclasses import replace

import pytest

from dots_server.live_play import LivePlay
from dots_server.settings import Settings
from dots_tui.destination import Destination
from dots_tui.online.referee import start_game
from dots_tui.online.terms import parse_terms
from dots_tui.tournaments.plan import parse_plan
from dots_tui.ui.screens.online import alerts, live
from tests.online.cluster import Cluster
from tests.online.games import meet, quick_play, seats_of
from tests.support.play import draw, play_out
from tests.support.waiting import until
from tests.tournaments.club import Club
from tests.ui.driving import playing

SIZES = pytest.mark.parametrize("size", [(80, 24), (40, 20)])


@pytest.fixture
async def live_play(database, backend, request):
    started = LivePlay(backend, Settings(chat=getattr(request, "param", "free")))
    await started.start()
    yield started
    await started.stop()


@pytest.fixture
def stopped_clock(clock):
    clock.advance(0)
    return clock


def rings(user):
    return "".join(user.terminal.written).count("\a")


async def by_days(first, second, room):
    await first.online.room(room, parse_terms("3x3 3d"))
    return await second.online.seat((await second.online.room(room, parse_terms("3x3 3d"))).game_id)


@SIZES
async def test_talk_by_tap_and_by_typing_and_mute(ada, bo, size):
    _, blue = await meet(ada, bo, "5x5 none")
    async with playing(ada, size=size) as user:
        await user.tap("Talk")
        await user.tap("Good luck")
        assert user.card is None
        await user.press(*"tquit", "enter")
        assert [one.text for one in blue.company.remarks] == ["Good luck", "quit"]
        await blue.say("[b]hi[/] [@click=x]")
        await user.sees("Bo: [b]hi[/] [@click=x]")
        await user.tap("Talk")
        await user.tap("Mute")
        await blue.say("rude")
        await user.painted()
        assert user.shows("Unmute") and not user.shows("Bo: ")


async def test_what_was_said_before_the_page_opened_shows(ada, bo):
    _, blue = await meet(ada, bo, "3x3 none")
    await blue.say("Good luck")
    async with playing(ada) as user:
        assert user.shows("Bo: Good luck")


@pytest.mark.parametrize("live_play", ["phrases"], indirect=True)
async def test_good_game_is_two_keys_from_the_result(ada, bo):
    _, blue = await meet(ada, bo, "3x3 none")
    async with playing(ada) as user:
        await blue.abort()
        await user.sees("Void game")
        await user.press("t", "8")
        await user.sees("Ada: Good game")
        assert user.shows("Rematch") and blue.company.remarks


@pytest.mark.parametrize("live_play", ["off"], indirect=True)
async def test_without_talk_a_phone_still_has_the_lines_and_takeback(ada, bo):
    red, blue = await meet(ada, bo, "3x3 none")
    await draw(red, "f7")
    async with playing(ada, size=(40, 20)) as user:
        await user.tap("More")
        assert user.shows("f7") and not user.shows("Hello") and not user.shows("Mute")
        await user.tap("Takeback")
        await until(lambda: blue.state.takeback_to_answer)


@SIZES
async def test_a_takeback_is_answered_on_the_board(ada, bo, size):
    red, _ = await meet(ada, bo, "3x3 none")
    async with playing(bo, size=size) as user:
        await draw(red, "b1")
        await red.ask_takeback()
        await user.sees("Red asks for a takeback.")
        await user.tap("Deny")
        assert red.state.game.lines and not user.shows("asks")
        await red.ask_takeback()
        await user.tap("Allow")
        assert not red.state.game.lines and user.shows("Red's turn")


@pytest.mark.slow
async def test_ratings_the_series_and_a_spectator_who_stays(ada, bo, visit):
    seats = await quick_play(ada, bo)
    await play_out(seats, 10)
    watch = Destination("watch", game_id=seats[0].state.record.id)
    async with playing(ada) as user, playing(await visit(), watch) as third:
        await user.sees("1 watching")
        assert not user.shows("Takeback") and user.shows("b1") and user.shows("j1")
        await next(seat for seat in seats if seat.state.record.names[seat.state.you - 1] == "Bo").resign()
        await user.sees("Rating +105, now 1605?")
        await third.sees("Ada wins")
        await user.press("m")
        await bo.online.rematch()
        await user.sees("You lead the series 1-0")
        await third.sees("leads the series 1-0")
        assert third.card is None and third.page.game_id == ada.online.inbox.game_id
        assert user.shows("Ada 1605?") and user.shows("Bo 1395?")


async def test_the_list_keeps_up_with_lines_and_takebacks(ada, bo):
    red, blue = seats = await meet(ada, bo, "5x5 none")
    async with playing(ada) as user:
        for _ in range(7):
            await play_out(seats, 1)
            await user.painted()
        assert user.shows("1 b1   d1   f1   h1   j1") and user.shows("6 b3   d3")
        await user.tap("Takeback")
        await blue.answer_takeback(True)
        await user.sees("Your turn")
        assert user.shows("6 b3") and not user.shows("d3") and len(red.state.game.lines) == 6


async def test_abort_gives_way_to_resign_and_never_loses(ada, bo):
    red, blue = await meet(ada, bo, "3x3 none")
    await draw(red, "b1")
    async with playing(ada) as user:
        await user.tap("Abort")
        assert user.shows("Abort?")
        await draw(blue, "d1")
        await user.sees("x Resign")
        assert not user.shows("Abort")


@pytest.mark.parametrize("keys", [("q",), ("y",), ("n", "ctrl+c")])
async def test_q_warns_during_a_game(ada, bo, keys):
    await meet(ada, bo)
    async with playing(ada) as user:
        await user.press("q")
        assert user.shows("your clock runs") and user.app.return_code is None
        await user.press(*keys)
        await user.until(lambda: user.app.return_code == 0)


async def test_the_warning_gives_way_to_the_result(ada, bo):
    _, blue = await meet(ada, bo)
    async with playing(ada) as user:
        await user.press("q")
        await blue.abort()
        await user.sees("Rematch")


async def test_two_questions_both_give_way_to_the_result(ada, bo):
    _, blue = await meet(ada, bo, "3x3 none")
    async with playing(ada) as user:
        await user.press("x")
        await user.tap("Back")
        assert user.shows("Leave the board?")
        await blue.abort()
        await user.sees("Rematch")
        assert not user.shows("Abort?")


async def test_what_is_said_after_the_end_reaches_the_result_of_a_covered_game(ada, bo):
    _, blue = await meet(ada, bo, "3x3 none")
    async with playing(ada, size=(40, 20)) as user:
        seat = user.page.seat
        await user.press("?")
        await blue.say("Hello")
        await blue.abort()
        await until(lambda: seat.state.record.over)
        await blue.say("Sorry")
        await until(lambda: len(seat.company.remarks) == 2)
        await user.press("escape")
        assert "Bo: Sorry" in user.card.words.render().plain


async def test_the_bell_rings_after_a_long_wait_unless_it_is_off(ada, bo, stopped_clock):
    _, blue = await meet(ada, bo, "3x3 none")

    async def rings_after(seconds, mine, theirs):
        await user.draw(mine)
        before = rings(user)
        stopped_clock.advance(seconds)
        await draw(blue, theirs)
        await user.sees("Your turn")
        return rings(user) - before

    async with playing(ada) as user:
        assert await rings_after(alerts.LONG_WAIT_SECONDS - 1, "b1", "d1") == 0
        assert await rings_after(alerts.LONG_WAIT_SECONDS, "f1", "b7") == 1
        await ada.account.set_settings(replace(ada.account.profile.settings, bell=False))
        assert await rings_after(alerts.LONG_WAIT_SECONDS, "d7", "f7") == 0


async def test_the_bell_rings_once_for_low_time(ada, bo, stopped_clock):
    red, _ = await meet(ada, bo, "3x3 0.25+0")
    async with playing(bo) as user:
        before = rings(user)
        await draw(red, "b1")
        await user.until(lambda: rings(user) == before + 1)
        await user.draw("d1")
        await draw(red, "f1")
        await user.sees("Your turn")
        await user.draw("b7")
        assert rings(user) == before + 1


@pytest.mark.slow
@SIZES
async def test_correspondence_games_are_gone_through_with_one_key(ada, bo, size, stopped_clock):
    first, second = [await by_days(ada, bo, room) for room in "ab"]
    async with playing(ada, Destination("watch", game_id=first.state.record.id), size) as user:
        assert user.shows("3d 0h")
        await user.draw("b1")
        await user.tap("Next game")
        assert user.page.game_id == second.state.record.id and len(user.app.screen_stack) == 2
        assert not user.shows("Next game")
        await user.press("escape")
        assert user.shows("Your turn in 1 game")


@pytest.mark.parametrize("asks_first", [True, False])
async def test_a_correspondence_rematch_opens(ada, bo, asks_first):
    blue = await by_days(ada, bo, "a")
    game_id = blue.state.record.id
    async with playing(ada, Destination("watch", game_id=game_id)) as user:
        await blue.abort()
        if asks_first:
            await user.tap("Rematch")
            assert user.shows("Rematch offered")
        await bo.online.rematch(game_id)
        if not asks_first:
            await user.tap("Accept")
        await user.sees("Red's turn")
        assert user.page.game_id != game_id and len(user.app.screen_stack) == 2


async def test_leaving_just_as_a_correspondence_rematch_begins_goes_home(ada, bo):
    blue = await by_days(ada, bo, "a")
    game_id = blue.state.record.id
    async with playing(ada, Destination("watch", game_id=game_id)) as user:
        await blue.abort()
        await user.tap("Rematch")
        page = user.page
        page.watch(page, "inbox", lambda: user.app.close(page), init=False)
        await bo.online.rematch(game_id)
        await user.sees("Classic")
        assert len(user.app.screen_stack) == 1


@pytest.mark.slow
async def test_a_tournament_game_counts_down_and_has_no_rematch(ada, bo, database, stopped_clock):
    players, terms = (ada.account.profile.id, bo.account.profile.id), parse_terms("3x3 1+0")
    await ada.tournaments.create("cup", parse_plan("swiss 1"))
    await database.write(lambda tx: start_game(tx, players, terms, tournament="cup", delay=2.5))
    _, blue = await seats_of(ada, bo)
    async with playing(ada) as user:
        await user.sees("Clocks start in 3")
        stopped_clock.advance(1)
        await user.sees("Clocks start in 2")
        assert user.shows("Resign") and not user.shows("Takeback")
        await blue.resign()
        await user.sees("Standings")
        assert not user.shows("Rematch")


@pytest.fixture
async def club(sqlite_url, engine):
    made = Club(Cluster(sqlite_url, engine))
    await made.restart()
    yield made
    await made.cluster.close()


async def test_standings_goes_back_to_the_tournament_or_opens_it(club):
    await club.start("robin 2 2x2 10+0", "Ada Bo")
    (game,) = (await club.show("cup")).in_play
    watch, cup = Destination("watch", game_id=game.id), Destination("tournament", tournament="cup")
    async with (
        playing(club.players["Org"], cup) as user,
        playing(await club.process.visit(), watch) as other,
    ):
        standings = user.page
        user.app.open(live.LiveScreen(game.id))
        await user.sees("Watching")
        await club.resign("Bo")
        for spectator in (user, other):
            await spectator.tap("Standings")
        assert user.page is standings and len(user.app.screen_stack) == 2
        assert (type(other.page), other.page.code) == (type(standings), "cup")
