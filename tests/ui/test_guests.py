"""A first game with a person, and coming back to it without a key."""

import pytest

from dots_tui.destination import Destination
from dots_tui.online.terms import Terms
from dots_tui.rules import Board, Start
from tests.ui.driving import playing

ROOM = Destination("room", room="attic")
SIZES = pytest.mark.parametrize("size", [(80, 24), (40, 20)])


@pytest.fixture
async def gus(visit):
    services = await visit()
    await services.account.rename("[b]Gus")
    return services


async def begin(first, second, terms=Terms()):  # noqa: B008
    await first.online.room("attic", terms)
    return (await second.online.room("attic", terms)).game_id


@SIZES
async def test_the_name_is_asked_before_the_clock_starts(ada, visit, size):
    guest = await visit(user_name="ADA2")
    await ada.online.room("attic", Terms())
    async with playing(guest, ROOM, size) as user:
        assert user.shows("Your name") and user.shows("ADA2") and not ada.online.inbox.playing
        await user.press("end", "backspace")
        await user.tap("Continue")
        assert user.shows("belongs to") and not ada.online.inbox.playing
        await user.press("2", "enter")
        await user.sees("Red's turn")
        assert user.page.state.record.names == ("Ada", "ADA2")


async def test_only_a_user_name_that_could_be_mine_is_offered(ada, visit):
    unfit = "root", "Ubuntu", "guest-12", "admin", "ADA", "abcd-efgh-jkmn", "a\x1b[2J", "x" * 17, ""
    offered = {name: (await visit(user_name=name)).account.offered_name for name in (*unfit, "josé")}
    assert offered == dict.fromkeys(unfit, "") | {"josé": "josé"}
    named = await visit("key", "bo")
    await named.account.rename("Bea")
    code = (await visit()).account.resume_code
    for services in named, await visit("key", "bo"), await visit(user_name=code):
        assert services.account.offered_name == ""


@pytest.mark.slow
@pytest.mark.parametrize("skip", ["escape", "enter", "tap"])
async def test_the_name_can_be_skipped_and_is_asked_once(visit, skip):
    keyed = await visit("key", "root")
    async with playing(keyed) as user:
        await user.press("o")
        await user.sees("Your name")
        await (user.tap("Skip") if skip == "tap" else user.press(skip))
        assert user.card is None and user.shows("Quick play")
    async with playing(await visit("key"), ROOM) as user:
        await user.sees("Waiting in room")
    assert keyed.account.profile.name.startswith("player-")


@pytest.mark.slow
async def test_accepting_a_challenge_asks_for_the_name_first(ada, visit):
    guest = await visit()
    async with playing(guest) as user:
        await ada.online.challenge(guest.account.profile.name, Terms())
        await user.tap("Accept")
        await user.type("Gus")
        await user.press("enter")
        await user.sees("If you drop")
        assert "Gus" in user.page.state.record.names and user.card is None


async def test_a_room_that_refuses_after_the_name_leaves_home_usable(visit):
    await (await visit("key")).online.room("attic", Terms())
    async with playing(await visit("key"), ROOM) as user:
        await user.press("escape")
        await user.sees("You cannot play yourself")
        assert user.card is None and user.shows("Classic")


@SIZES
@pytest.mark.parametrize("side", [5, 7])
async def test_the_way_back_shows_in_a_first_game_and_takes_no_key(ada, gus, size, side):
    game_id = await begin(gus, ada, Terms(Start(Board(side, side))))
    async with playing(gus, size=size) as user:
        await user.sees(gus.account.resume_code)
        await user.press("enter")
        assert len(user.page.state.game.lines) == 1
        seat = await ada.online.seat(game_id)
        await seat.play(0, seat.state.revision)
        await seat.resign()
        await user.sees("Ada resigned")
        await begin(gus, ada)
        await user.sees("Your turn")
        assert not user.shows("If you drop")


@pytest.mark.slow
@SIZES
async def test_the_code_gives_the_seat_and_the_profile(ada, gus, visit, size):
    code = gus.account.resume_code
    await begin(gus, ada)
    await gus.close()
    async with playing(again := await visit(), ROOM, size) as user:
        await user.sees("[b]Gus has dropped")
        await user.press("c", "x", "enter")
        assert user.shows("No guest has that code")
        await user.press("backspace")
        await user.type(f"ssh {code}@HOST")
        await user.press("enter")
        await user.sees("Your turn")
        assert again.account.profile.name == "[b]Gus" and len(user.app.screen_stack) == 2


@pytest.mark.slow
@SIZES
async def test_the_opponent_answers_without_losing_the_board(ada, gus, visit, size):
    await begin(ada, gus)
    await gus.close()
    again = await visit()
    async with playing(ada, size=size) as red, playing(again, ROOM, size) as blue:
        await blue.tap("a Ask")
        await red.sees(f"Let {again.account.profile.name} play Blue?")
        await red.press("enter")
        assert len(red.page.state.game.lines) == 1 and not again.online.inbox.playing
        await red.press("n")
        await blue.sees("Not let in")
        await blue.press("s", "a")
        await red.tap("Let in")
        await blue.sees("Your turn")
        await blue.sees(again.account.resume_code)
        await blue.draw("b1")
        await red.sees("Your turn")


@pytest.mark.slow
async def test_an_opponent_who_has_left_the_board_is_asked_on_a_card(ada, gus, visit):
    game_id = await begin(ada, gus)
    await gus.close()
    async with playing(ada) as user:
        await user.press("escape", "y")
        await (await visit()).online.ask_for_seat(game_id)
        await user.sees("Empty seat")
        await user.press("y")
        await user.until(lambda: user.card is None)
    assert (await ada.online.seat(game_id)).state.claim_at is None


async def test_the_question_waits_until_the_drop_is_noticed_and_spares_onlookers(ada, gus, visit):
    game_id = await begin(gus, ada)
    seat = await gus.online.seat(game_id)
    async with playing(await visit(), ROOM) as onlooker:
        await seat.play(0, seat.state.revision)
        async with playing(await visit(), ROOM) as again:
            assert again.card is None and again.shows("My seat")
            await gus.close()
            await again.sees("Is this your seat?")
            await onlooker.sees("disconnected")
            assert onlooker.card is None
            await ada.close()
            await again.sees("were playing")
            assert again.shows("c Code") and not again.shows("a Ask")
