"""Tournaments in the app. After a change of looks, run with --snapshot-update, and look."""

import pytest
from syrupy.extensions.single_file import SingleFileSnapshotExtension, WriteMode

from dots_tui.destination import Destination
from dots_tui.online.terms import parse_terms
from dots_tui.tournaments import connection, director
from dots_tui.ui.cards import tournament
from dots_tui.ui.screens import routes
from dots_tui.ui.screens.tournaments import listing
from dots_tui.ui.screens.tournaments.board import TournamentBoard
from tests.online.cluster import Cluster
from tests.support.pictures import svg
from tests.tournaments.club import Club
from tests.ui.driving import playing

CUP = Destination("tournament", tournament="cup")
SIZES = {"phone": (40, 20), "usual": (80, 24), "large": (160, 48)}


class Picture(SingleFileSnapshotExtension):
    file_extension = "svg"
    _write_mode = WriteMode.TEXT


@pytest.fixture
async def club(sqlite_url, engine, monkeypatch):
    monkeypatch.setattr(connection, "REFRESH_SECONDS", 0)
    monkeypatch.setattr(listing, "new_code", lambda _: "k7qm")
    made = Club(Cluster(sqlite_url, engine))
    await made.restart()
    yield made
    await made.cluster.close()


@pytest.fixture
def looks(snapshot):
    async def check(user, name, text):
        await user.sees(text)
        assert svg(user.terminal.screen) == snapshot(name=name, extension_class=Picture), user.text

    return check


@pytest.fixture
def countdown_stands_still(monkeypatch):
    monkeypatch.setattr(tournament, "TICK_SECONDS", 3600)


@pytest.mark.parametrize("size", SIZES.values(), ids=SIZES)
async def test_an_organiser_goes_from_a_few_taps_to_the_podium(club, looks, size):
    organiser, code = club.players["Org"], "cup-k7qm"
    organiser.web_url = "https://dots.example"
    await club.start("arena 30 5x5 5+3", "Gil Hal")
    async with playing(organiser, size=size, depth="256") as user:
        user.app.open(routes.page("tournaments"))
        await looks(user, "list", "Playing now")
        await user.tap("New tournament")
        for choice in ("Round robin", "2×2"):
            await user.tap(choice)
        await looks(user, "new", "Everyone plays everyone")
        await user.tap("Create")
        await user.sees("Start it once")
        for name in ("Ada", "Bo", "Zoë", "[b]=1+1", "Maximilian Grey"):
            await (await club.arrive(name)).join(code, bot=name == "Bo")
        await looks(user, "open", "5 players")
        await user.tap("s Start")
        for round_number in range(2, 7):
            games = (await club.show(code)).in_play
            await club.resign(max(player.name for player in games[0].players))
            if round_number == 4:
                await user.sees("In progress" if size == SIZES["large"] else "Round 3")
                await looks(user, "running", "Round 3 · 1 game in play")
            await club.finish_games(code)
            await club.wait()
        await looks(user, "over", "Finished")


@pytest.mark.slow
async def test_a_player_joins_is_counted_down_to_each_game_and_comes_back(club, countdown_stands_still):
    await club.open("robin 2 2x2 10+0", "Bo")
    guest = await club.process.visit()
    async with playing(guest, CUP, (40, 20), depth="256") as user:
        await user.tap("p Join")
        await user.type("Ada")
        await user.press("enter")
        await user.sees("You are in")
        await user.press("escape", "t")
        await club.organiser.start("cup")
        await user.sees("You are Blue")
        for next_words in ("You are Red", "You came 1st of 2"):
            await user.press("enter")
            await user.sees("Resign")
            assert [type(page).__name__ for page in user.app.screen_stack[1:]] == [
                "TournamentScreen",
                "TournamentBoard",
            ]
            await club.resign("Bo")
            await user.sees("resigned")
            await club.wait()
            await user.sees(next_words)


async def test_an_arenas_time_runs_down_by_itself_even_after_another_page(club):
    await club.start("arena 30 5x5 5+3", "Gil Hal")
    async with playing(club.players["Org"], CUP) as user:
        await user.press("?")
        club.cluster.clock.advance(60)
        await user.press("escape")
        assert user.shows("29:00")
        club.cluster.clock.advance(30)
        await user.sees("28:30")


async def test_the_countdown_ends_at_the_board_by_itself(club, monkeypatch):
    monkeypatch.setattr(director, "COUNTDOWN_SECONDS", 1)
    await club.open("swiss 1 2x2 10+0", "Ada Bo")
    async with playing(club.players["Ada"]) as user:
        await club.organiser.start("cup")
        await user.sees("Your turn")


async def test_the_board_is_ready_under_the_countdown(club, countdown_stands_still):
    await club.open("swiss 1 2x2 10+0", "Ada Bo")
    async with playing(club.players["Ada"]) as user:
        await club.organiser.start("cup")
        await user.sees("You have 60 s for your first line")
        assert isinstance(user.app.screen_stack[-2], TournamentBoard)


@pytest.mark.slow
async def test_the_result_card_tells_of_a_bye_and_of_a_pause(club, countdown_stands_still):
    await club.start("swiss 3 2x2 none", "Ada Bo Cy")
    async with playing(club.players["Ada"], size=(40, 20)) as ada:
        await ada.tap("To the board")
        await club.resign("Ada")
        await club.wait()
        await ada.sees("You have a bye")
    (silent,) = [game.players[0].name for game in (await club.show()).in_play]
    async with playing(club.players[silent], size=(40, 20)) as user:
        await user.tap("To the board")
        await club.wait(66)
        await club.wait()
        await user.sees("You are paused")


@pytest.mark.slow
async def test_an_organiser_watches_removes_and_stops_on_a_phone(club):
    await club.start("swiss 3 2x2 none", "Ada Bo Cy Di")
    async with playing(club.players["Org"], CUP, (40, 20)) as user:
        await user.tap("w Games")
        await user.tap("Cy v Di")
        await user.sees("Watching")
        await user.press("escape", "r")
        await user.tap("Bo")
        await user.tap("Yes, remove")
        await user.sees("Bo removed")
        await user.press("i")
        await user.sees("ssh -t HOST tournament cup")
        await user.press("x", "y")
        await user.sees("1st")


async def test_an_unknown_code_says_so(club):
    async with playing(club.players["Org"], CUP) as user:
        await user.sees("There is no tournament 'cup'")


async def test_a_correspondence_challenge_is_mentioned_without_a_card(club):
    await club.arrive("Ada")
    async with playing(club.players["Ada"]) as user:
        await club.players["Org"].online.challenge("Ada", parse_terms("3x3 3d"))
        await user.sees("Org offers a correspondence game")
        assert user.card is None


@pytest.mark.slow
async def test_no_key_of_a_result_card_does_harm_on_the_page_beneath(club, countdown_stands_still):
    await club.start("swiss 3 2x2 none", "Org Bo Cy Di")
    async with playing(club.players["Org"]) as user:
        await user.tap("To the board")
        await club.resign("Bo")
        await user.sees("resigned")
        await user.press("v", "v", "s", "enter")
        assert user.card is None and user.shows("e Leave")
        for key in "xe":
            await user.press(key, key, "enter")
            assert user.card is None
        assert (await club.show()).summary.status == "running" and (await club.states())["Org"] == "active"
        await user.press("e")
        await user.sees("Leave the tournament?")
        await user.press("y")
        await user.sees("You can still join")
    assert (await club.states())["Org"] == "left"


@pytest.mark.slow
@pytest.mark.parametrize("size", [SIZES["phone"], SIZES["usual"]], ids=["phone", "usual"])
async def test_a_no_show_has_one_countdown(club, countdown_stands_still, size):
    await club.open("swiss 1 3x3 none", "Ada Bo")
    await club.drop("Bo")
    await club.organiser.start("cup")
    async with playing(club.players["Ada"], size=size) as user:
        await user.tap("To the board")
        await user.sees("in 30 s.")
        assert "orfeit" in user.text and not user.shows("Claim")
        await club.wait(30)
        await user.sees("did not start")


@pytest.mark.slow
@pytest.mark.parametrize("size", [SIZES["phone"], SIZES["usual"]], ids=["phone", "usual"])
async def test_the_last_seconds_for_a_line_are_counted_down(club, countdown_stands_still, size):
    await club.start("swiss 1 3x3 none", "Ada Bo")
    async with playing(club.players["Ada"], size=size) as user:
        await user.tap("To the board")
        await club.wait(40)
        club.process.backend.feeds.wake(None)
        await user.sees("forfeit in 25 s.")
        await club.draw_line("Ada")
        await user.until(lambda: not user.shows("forfeit"))
        await club.wait()
        await club.wait(50)
        club.process.backend.feeds.wake(None)
        await user.sees("Blue forfeits in 10 s.")


@pytest.mark.slow
@pytest.mark.parametrize("size", [SIZES["phone"], SIZES["usual"]], ids=["phone", "usual"])
async def test_an_opponent_who_drops_does_not_hide_your_own_forfeit(club, countdown_stands_still, size):
    await club.start("swiss 1 3x3 none", "Ada Bo")
    async with playing(club.players["Bo"], size=size) as user:
        await user.tap("To the board")
        await club.draw_line("Ada")
        await club.wait()
        await club.wait(40)
        await club.drop("Ada")
        await user.until(lambda: user.page.state.claim_at)
        club.process.backend.feeds.wake(None)
        await user.sees("Play, or forfeit in")
        assert not user.shows("in 60 s")
    assert (await club.show()).in_play[0].late


@pytest.mark.slow
@pytest.mark.parametrize("size", [SIZES["phone"], SIZES["usual"]], ids=["phone", "usual"])
async def test_a_swiss_that_runs_out_of_pairings_says_why(club, countdown_stands_still, size):
    await club.start("swiss 5 3x3 none", "Ada Bo")
    async with playing(club.players["Ada"], size=size) as user:
        await user.tap("To the board")
        await club.play_out()
        await user.sees("It ended after 1 of 5")
        await user.press("s")
        await user.sees("Finished")
        assert user.shows("after 1 of 5 rounds") and user.shows("were left")
