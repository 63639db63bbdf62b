from contextlib import AsyncExitStack
from functools import partial

import pytest

from dots_tui.accounts.account import Account
from dots_tui.destination import Destination
from dots_tui.online import views
from dots_tui.online.terms import parse_terms
from dots_tui.tournaments.plan import parse_plan
from dots_tui.ui.screens.online.live import LiveScreen
from dots_tui.ui.surface import Scroller
from tests.support.play import draw, play_out
from tests.support.waiting import until
from tests.ui.driving import playing

SIZES = pytest.mark.parametrize("size", [(80, 24), (40, 20)])
SLOW = parse_terms("3x3 3d")


async def test_an_offer_by_days_stays_when_its_maker_goes_back_and_is_withdrawn_from_the_lobby(
    ada, monkeypatch
):
    monkeypatch.setattr(views, "LISTED", 0)  # Even when other offers have filled the list.
    async with playing(ada) as user:
        await user.press("o", "o")
        await user.tap(" 14 ")
        await user.tap("Find an opponent")
        await user.sees("stays open after you leave")
        await user.press("escape")
        await user.tap("5×5 · 14 days")
        await user.tap("Withdraw")
        assert not ada.online.inbox.standing_offers


@pytest.mark.slow
async def test_whoever_still_waits_is_taken_to_the_game(ada, bo):
    await ada.online.room("post", SLOW)
    async with playing(ada) as user:
        await user.press("o")
        await user.tap("Room post")
        await user.sees("ssh -t HOST room post")
        await bo.online.room("post", SLOW)
        await user.sees("Your turn")
        await user.draw("b1")
        await until(lambda: bo.online.inbox.turns)


@SIZES
async def test_home_counts_my_turns_and_one_key_goes_to_the_most_urgent(ada, bo, size):
    games = []
    for terms in ("3x3 7d", "2x2 1d"):
        await ada.online.room(terms[:3], parse_terms(terms))
        games.append((await bo.online.room(terms[:3], SLOW)).game_id)
    async with playing(ada, size=size) as user:
        await user.sees("Your turn in 2 games")
        await user.press("n")
        await user.sees(f"Game {games[1]}")


@pytest.mark.slow
@SIZES
async def test_while_i_wait_i_can_take_an_offer_on_another_clock(ada, bo, size):
    async with playing(ada, size=size) as user:
        await user.press("o", "p")
        await bo.online.seek(parse_terms("4x4 3+2"))
        await user.tap("4×4 · 3+2")
        await user.sees("3:00")
        assert ada.online.inbox.offer is None and ada.online.inbox.playing


@pytest.mark.slow
@SIZES
async def test_a_recent_game_replays_and_its_absent_player_is_challenged_from_a_list(ada, bo, arrive, size):
    await arrive("Cy [b]")
    await ada.online.room("r", parse_terms("2x2 none"))
    game_id = (await bo.online.room("r", SLOW)).game_id
    await play_out([await player.online.seat(game_id) for player in (ada, bo)])
    await bo.close()
    async with playing(ada, size=size) as user:
        await user.press("o")
        await user.tap("Ada v Bo")
        await user.sees("Replay")
        await user.press("escape", "c")
        await user.sees("Cy [b]")
        await user.tap("away")
        await user.press("enter")
        await user.sees("Waiting for Bo")
        assert ada.online.inbox.standing_offers[0].terms == parse_terms("5x5 3d")


@pytest.mark.slow
async def test_a_challenge_by_days_waits_in_the_lobby_for_its_answer(ada, bo):
    await bo.online.challenge("Ada", SLOW)
    async with playing(ada) as user:
        await user.sees("1 challenge for you")
        await user.press("o")
        await user.tap("reply")
        await user.press("escape")
        await user.tap("reply")
        await user.tap("Accept")
        await user.sees("Game 1")
        assert len(ada.online.inbox.correspondence) == 1


@pytest.mark.slow
@SIZES
async def test_an_open_tournament_is_listed(ada, bo, size):
    async with playing(ada, size=size) as user:
        await user.press("o")
        await bo.tournaments.create("autumn", parse_plan("swiss 3 3x3 3+2"))
        await user.tap("autumn")
        await user.sees("Join")


@SIZES
async def test_home_shows_the_whole_message_of_the_day_as_text(ada, size):
    ada.motd = "[b]Finals[/b] " + "are on Friday " * 12 + "at noon."
    async with playing(ada, size=size) as user:
        await user.sees("Today's puzzle")
        assert all(map(user.shows, ("[b]Finals[/b]", "noon.", "Settings")))


async def test_a_turn_by_days_is_mentioned_on_any_page(ada, bo):
    await bo.online.room("post", SLOW)
    seat = await bo.online.seat((await ada.online.room("post", SLOW)).game_id)
    async with playing(ada) as user:
        await user.press("f")
        await draw(seat, "b1")
        await user.sees("It is your turn in game 1.")


@SIZES
async def test_a_guest_who_plays_by_days_is_shown_the_way_back(visit, bo, size):
    guest = await visit()
    await guest.online.room("post", SLOW)
    await bo.online.room("post", SLOW)
    async with playing(guest, size=size) as user:
        await user.press("n")
        await user.sees(guest.account.resume_code)


@pytest.mark.slow
async def test_a_covered_lobby_lists_nothing_until_it_shows_again(ada, bo):
    heard = []
    async with playing(ada) as user:
        await user.press("o")
        offers = user.page.query_one("#games")
        before = offers.rows
        stop = await ada.online.follow_lobby(heard.append)
        await user.press("?")
        await bo.online.seek(SLOW)
        await until(lambda: heard[-1].offers)
        stop()
        await user.painted()
        assert offers.rows is before
        await user.press("escape")
        assert user.shows("3×3 · 3 days")


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["quick", "room", "challenge"])
async def test_back_leaves_an_offer_open_and_the_lobby_leads_to_it_again(ada, bo, kind):
    asks = {
        "quick": ada.online.seek,
        "room": partial(ada.online.room, "den"),
        "challenge": partial(ada.online.challenge, "Bo"),
    }
    offer = (await asks[kind](parse_terms("4x4 3+2"))).offer
    async with playing(ada, size=(40, 20)) as user:
        await user.sees("Your offer is open.")
        await user.press("o")
        await user.tap("yours")
        await user.sees("Your offer stays open")
        await user.press("escape")
        assert ada.online.inbox.offer == offer
        await user.tap("yours")
        await user.tap("Withdraw")
        await user.sees("None yet.")
        assert ada.online.inbox.offer is None


async def test_after_back_i_hear_of_a_refusal_and_am_fetched_to_a_game(ada, bo):
    async with playing(ada) as user:
        offer = (await ada.online.challenge("Bo", parse_terms("4x4 3+2"))).offer
        await bo.online.decline(offer.id)
        await user.sees("Your challenge to Bo is no longer open.")
        await user.press("o", "p")
        await user.sees("Looking for an opponent")
        await user.press("escape", "escape")
        await bo.online.accept(ada.online.inbox.offer.id)
        await user.until(lambda: isinstance(user.page, LiveScreen))


@pytest.mark.slow
@SIZES
async def test_an_offer_that_the_lobby_has_no_room_for_can_be_found_and_taken(ada, bo, size, monkeypatch):
    monkeypatch.setattr(views, "LISTED", 1)
    for terms in ("3x3 3d", "4x4 7d"):
        await bo.online.seek(parse_terms(terms))
    async with playing(ada, size=size) as user:
        await user.press("o")
        assert not user.shows("7 days")
        await user.tap("see all")
        await user.tap("4×4 · 7 days")
        await user.sees("Game 1")
        await user.press("escape")
        await user.until(lambda: user.shows("3×3 · 3 days") and not user.shows("7 days"))


@pytest.mark.slow
async def test_a_challenge_is_asked_about_next_however_many_another_address_has_sent(ada, live_play):
    async with playing(ada) as user, AsyncExitStack() as visitors:
        for name, address in {
            "Cy": "192.0.2.1",
            "Di": "192.0.2.1",
            "Ed": "192.0.2.1",
            "Bo": "192.0.2.2",
        }.items():
            guest = live_play.connect(Account(live_play.backend, local=False), address, "HOST")
            visitors.push_async_callback(guest.close)
            await guest.start()
            await guest.account.rename(name)
            await guest.online.challenge("Ada", parse_terms("4x4 3+2"))
        await user.until(lambda: len(ada.online.inbox.challenges) == 4)
        for name in "Cy", "Bo", "Di":
            await user.sees(f"{name} challenges")
            await user.press("x")


@pytest.mark.slow_variants
@SIZES
async def test_quick_play_is_one_press_and_other_terms_are_behind_it(ada, size):
    async with playing(ada, size=size) as user:
        await user.press("o", "p")
        assert user.shows("Looking for an opponent") and str(ada.online.inbox.offer.terms) == "5x5 5+3"
        for choice, clock in ("3+2", "3+2"), (" 14 ", "14 days"):
            for button in ("Other terms", choice, "Find an opponent"):
                await user.tap(button)
            await user.sees(f"5×5 · {clock}")
            assert user.shows("Looking for an opponent"), user.text
        assert ada.online.inbox.offer is None
        await user.press("escape")
        assert user.shows("Lobby")


@pytest.mark.slow
async def test_a_rooms_qr_code_pushes_nothing_off_a_phone(ada):
    ada.web_url = "https://dots.example.org"
    async with playing(ada, Destination("room", room="attic"), (46, 34), touch=True) as user:
        await user.sees("Share link")
        for height in range(34, 42):
            await user.resize(46, height)
            assert not user.page.query_one(Scroller).max_scroll_y
        assert user.page.query_one("#below").display
