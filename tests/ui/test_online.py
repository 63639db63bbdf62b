import re
from dataclasses import replace

import pytest
from textual import events

from dots_tui.destination import Destination
from dots_tui.games import state
from dots_tui.games.clocks import parse_clock
from dots_tui.online.terms import Terms
from dots_tui.rules import Board, Start
from dots_tui.ui import input_queue
from tests.support.play import play_out, win_match
from tests.ui.driving import playing

ROOM = Destination("room", room="attic")
SIZES = pytest.mark.parametrize("size", [(80, 24), (40, 20)])


async def meet(user, rival):
    """The rival joins the room that the user waits in."""
    await user.sees("Waiting in room")
    seat = await rival.online.seat((await rival.online.room("attic", Terms())).game_id)
    await user.sees("Your turn")
    return seat


async def test_a_room_gives_its_command_then_a_game_a_spectator_and_a_rematch(ada, bo, visit):
    async with playing(ada, ROOM) as red:
        await red.sees("ssh -t HOST room attic")
        async with playing(bo, ROOM, (40, 20)) as blue, playing(await visit(), ROOM) as third:
            await red.sees("Your turn")
            await third.sees("Watching")
            await blue.sees("Red's turn")
            assert re.search(r"Ada +You", blue.text)
            await third.press("enter", "x")
            await blue.press("enter")
            assert blue.shows("It is not your turn") and not red.shows("Hint") and not red.shows("Undo")
            await red.draw("b1")
            await blue.sees("Your turn")
            assert not blue.shows("It is not your turn")
            await blue.draw("d1")
            await blue.tap("Resign")
            await blue.tap("Yes, resign")
            await red.sees("Bo resigned.")
            await third.sees("Ada wins")
            assert len(third.page.state.game.lines) == 2
            await red.press("m")
            await blue.sees("Ada wants a rematch.")
            await blue.tap("Accept")
            await blue.sees("Your turn")
            await red.sees("Red's turn")
            assert len(red.app.screen_stack) == 2


async def test_leaving_the_result_withdraws_a_rematch(ada, bo):
    async with playing(ada, ROOM) as user:
        await (await meet(user, bo)).resign()
        await user.tap("Rematch")
        assert user.shows("Rematch offered")
        await user.tap("Back")
        assert ada.online.inbox.offer is None and user.shows("Classic")


async def test_the_offer_stays_open_while_playing_the_computer(ada, bo):
    async with playing(ada) as user:
        await user.press("o", "enter")
        assert user.shows("Looking for an opponent")
        await user.press("c", "enter")
        assert user.shows("Classic") and user.shows("offer open")
        await bo.online.seek(Terms(clock=parse_clock("5+3")))
        await user.sees("rated")
        assert user.shows("Bo") and user.shows("5:00")


async def test_leaving_the_waiting_screen_keeps_the_room(ada):
    async with playing(ada, ROOM) as user:
        await user.press("escape")
        assert ada.online.inbox.offer.room == "attic" and user.shows("Your offer is open.")


@pytest.mark.slow
@SIZES
async def test_the_lobby_updates_and_an_offer_is_one_tap(ada, bo, size):
    async with playing(ada, size=size) as user:
        await user.press("o")
        await bo.online.seek(Terms(Start(Board(3, 3))))
        await user.tap("3×3 · no clock")
        await user.sees("Abort")
        assert bo.online.inbox.playing


@pytest.mark.slow
async def test_a_challenge_reaches_any_screen_and_a_stray_enter_does_not_answer_it(ada, bo):
    async with playing(ada, Destination("classic")) as user, playing(bo) as rival:
        await rival.press("o", "c", *"ada", "enter")
        await user.sees("Bo challenges you")
        await user.press("enter", "?")
        await user.sees("Bo challenges you")
        await user.tap("Decline")
        await rival.sees("declined")
        await rival.press("enter", "c", *"Ada", "enter")
        await user.tap("Accept")
        await rival.sees("Abort")
        await user.sees("Abort")


async def test_input_meant_for_the_board_does_not_answer_a_challenge(ada, bo, monkeypatch):
    async with playing(ada, Destination("classic")) as user:
        monkeypatch.setattr(input_queue, "REACTION_SECONDS", 600)
        await bo.online.challenge("Ada", Terms())
        await user.sees("Bo challenges you")
        for key in ("escape", "y"):
            await user.app.on_event(events.Key(key, None))
        assert user.app.inputs.idle
        monkeypatch.setattr(input_queue, "REACTION_SECONDS", 0)
        user.app.inputs.interrupt()
        await user.press(*":d1", "enter", " ")
        assert user.shows("Bo challenges you") and ada.online.inbox.challenges
        await user.press("x")
        assert not ada.online.inbox.challenges


async def test_a_key_meant_for_the_computer_draws_nothing_in_the_game_that_interrupts(ada, bo, monkeypatch):
    async with playing(ada, ROOM) as user:
        await user.press("c")
        monkeypatch.setattr(input_queue, "REACTION_SECONDS", 600)
        await bo.online.room("attic", Terms())
        await user.sees("Abort")
        await user.app.on_event(events.Key("enter", None))
        await user.until(lambda: user.app.inputs.idle)
        assert user.shows("Your turn") and not user.page.state.game.lines


@pytest.mark.slow
@SIZES
async def test_quick_play_says_whether_it_is_rated(ada, visit, size):
    async with playing(ada, size=size) as user, playing(await visit(), size=size) as guest:
        await user.press("o", "p")
        assert user.shows("Usually rated: not against guests")
        await user.tap("Other terms")
        await user.tap("none")
        assert user.shows("Casual: rated is 5×5 with a clock.")
        await guest.press("o", "escape", "o")
        assert guest.shows("Casual: rated games need an SSH key.")


@SIZES
async def test_running_out_of_time_loses(ada, bo, size, clock):
    clock.advance(0)  # Stops it.
    await ada.online.room("attic", Terms(clock=parse_clock("0.01+0")))
    seat = await bo.online.seat((await bo.online.room("attic", Terms())).game_id)
    async with playing(ada, size=size) as user:
        await user.sees("Your turn")
        await play_out([user.page.seat, seat], 2)
        clock.advance(1)
        await user.draw("j11")
        await user.sees("You ran out of time.")
        assert user.shows("You lose") and user.shows("Rematch")
        assert len(user.page.state.game.lines) == 2
    seat.close()


@pytest.mark.slow
async def test_ratings_are_read_again_on_coming_back_to_them(ada, bo, visit):
    rivals = [bo, await visit("cy")]
    async with playing(ada) as user:
        await user.press("f", "r")
        assert user.shows("Nobody is here yet.")
        await user.press("?")
        for rival in rivals:
            await rival.online.seek(Terms(clock=parse_clock("5+3")))
        await user.until(lambda: bo.online.inbox.playing)
        seats = [await rival.online.seat(bo.online.inbox.game_id) for rival in rivals]
        await play_out(seats, 2)
        await seats[0].resign()
        await user.press("escape")
        await user.sees("Bo")
        await user.press("enter")
        assert user.shows("Recent games")


async def test_challenges_can_be_turned_off(ada, bo):
    async with playing(ada) as user, playing(bo) as rival:
        await user.press("t")
        await user.tap("Off")
        await rival.press("o", "c", *"Ada", "enter")
        await rival.sees("Ada has turned challenges off.")
        assert rival.page.title == "Lobby"
        assert not ada.account.profile.settings.challenges and ada.online.inbox.challenges == ()


@pytest.mark.slow
async def test_the_clock_ticks_with_no_key_pressed(ada, bo):
    await ada.online.room("attic", Terms(clock=parse_clock("10+0")))
    await bo.online.room("attic", Terms())
    async with playing(ada) as user:
        faces = set()
        await user.until(lambda: faces.update(re.findall(r"9:\d\d  you", user.text)) or len(faces) > 1)
        assert user.shows("10:00")


async def test_a_clock_that_runs_out_before_any_line_voids_the_game(ada, bo):
    await ada.online.room("attic", Terms(clock=parse_clock("0.01+0")))
    game_id = (await bo.online.room("attic", Terms())).game_id
    async with playing(ada, Destination("watch", game_id=game_id)) as user:
        await user.sees("Void game")


@pytest.mark.slow
@SIZES
async def test_a_dropped_opponent_is_shown_and_the_win_can_be_claimed(ada, bo, size, monkeypatch):
    async with playing(ada, ROOM, size) as user:
        seat = await meet(user, bo)
        await play_out([user.page.seat, seat], 2)
        await bo.close()
        await user.sees("disconnected.")
        await user.press("c")
        assert user.shows(" s.") and not user.page.state.record.over
        monkeypatch.setattr(state, "CLAIM_AFTER_SECONDS", 0)
        await user.until(lambda: user.shows("Claim win") and not user.shows(" s."))
        await user.tap("Claim win")
        await user.sees("Bo did not come back.")


async def test_a_claim_before_both_have_drawn_promises_no_win(ada, bo, monkeypatch):
    monkeypatch.setattr(state, "CLAIM_AFTER_SECONDS", 0)
    async with playing(ada, ROOM) as user:
        await meet(user, bo)
        await bo.close()
        await user.sees("You can call it off.")
        assert not user.shows("win")
        await user.tap("Call off")
        await user.sees("Void game")


@pytest.mark.slow
async def test_a_key_returns_to_its_seat_on_connecting(ada, bo, visit):
    async with playing(ada, ROOM) as user:
        await meet(user, bo)
        await user.draw("b1")
    await ada.close()
    async with playing(await visit("ada")) as user:
        await user.sees("Blue's turn")
        await user.press("escape", "y")
        assert user.shows("Back to your game")
        await user.press("o")
        await user.sees("Blue's turn")


@pytest.mark.slow
async def test_a_guest_returns_to_their_seat_on_resuming(bo, visit):
    guest = await visit()
    async with playing(guest, ROOM) as user:
        await user.press("escape")
        await meet(user, bo)
    await guest.close()
    async with playing(await visit()) as user:
        await user.press("a", "e", *guest.account.resume_code, "enter")
        await user.sees("Your turn")


async def test_a_rated_game_reaches_the_leaderboard_and_the_profile(ada, bo):
    for player in (bo, ada):
        await player.online.seek(Terms(clock=parse_clock("5+3")))
    async with playing(ada) as user:
        await user.sees("Abort")
        seat = await bo.online.seat(bo.online.inbox.game_id)
        await play_out([user.page.seat, seat], 10)
        await seat.resign()
        await user.sees("Rating +")
        await user.press("v", "f", "r")
        await user.tap("Ada")
        assert user.shows("1-0-0") and user.shows("Won")


async def test_a_streak_run_can_be_watched_from_match_to_match(ada, bo, engine):
    seat = await bo.streak()
    await seat.start()
    async with playing(ada) as user:
        await user.press("o")
        await user.tap("Streak 0")
        await win_match(seat, engine)
        await user.sees("Bo wins")
        await seat.start()
        await user.until(lambda: user.card is None and user.shows("Streak 1"))
    seat.close()


async def test_watching_no_game_says_so(ada):
    async with playing(ada, replace(ROOM, screen="watch", game_id=999)) as user:
        await user.sees("There is no game 999")


@pytest.mark.parametrize(("key", "question"), [("x", "Abort?"), ("escape", "Leave the board?")])
async def test_a_question_about_the_game_gives_way_to_its_result(ada, bo, key, question):
    async with playing(ada, ROOM) as user:
        seat = await meet(user, bo)
        await user.press(key)
        assert user.shows(question)
        await seat.resign()
        await user.sees("Rematch")
        assert not user.shows(question)
