"""Sharing in the app, and the page that says what is stored."""

import re
from pathlib import Path

import pytest

from dots_server.settings import Settings
from dots_server.web.cookies import LASTING_SECONDS
from dots_tui.accounts.privacy import PRIVACY
from dots_tui.belongings import DAYS_IF_ANYTHING
from dots_tui.destination import Destination
from dots_tui.online.queries.presence import ADDRESS_DAYS, ADDRESSES_KEPT
from dots_tui.online.queries.table import KEPT_SECONDS
from dots_tui.tournaments.requests import UNPLAYED_DAYS
from dots_tui.ui.screens.learn.games import GamesScreen
from dots_tui.ui.screens.learn.replay import ReplayScreen
from tests.support.history import ended_classic
from tests.support.play import refused, win_match
from tests.text.test_session import script
from tests.ui.driving import playing, show

SIZES = [(80, 24), (40, 20)]


def test_the_manual_has_the_words_of_help():
    manual = (Path(__file__).parents[2] / "docs/privacy.md").read_text(encoding="utf-8")
    _, *parts = (" ".join(part.split()) for part in re.split(r"^## (.*)$", manual, flags=re.M))
    assert parts == [" ".join(part.split()) for section in PRIVACY.items() for part in section]


async def test_text_mode_has_them_too(services):
    (reply,) = await script(services, "privacy")
    assert all(
        paragraph in reply["message"] for words in PRIVACY.values() for paragraph in words.split("\n\n")
    )


def test_its_figures_are_the_servers():
    times = PRIVACY["For how long"]
    assert (
        f"addresses are deleted after {ADDRESS_DAYS} days" in times and KEPT_SECONDS == ADDRESS_DAYS * 86_400
    )
    assert f"guest is deleted after {Settings().guest_days:g} days" in times
    assert "after a year" in times and DAYS_IF_ANYTHING == 365
    assert f"signed in for {LASTING_SECONDS // 86_400} days" in times
    assert f"over and {UNPLAYED_DAYS} days old" in times
    assert "last five" in PRIVACY["What a server stores"] and ADDRESSES_KEPT == 5


@pytest.mark.parametrize("size", SIZES)
async def test_the_card_has_share_in_place_of_a_link_that_nobody_could_open(ada, bo, size):
    ada.web_url, (record,) = "https://dots.example", await ended_classic(ada, "club+")
    async with playing(ada, Destination("classic"), size) as user:
        await user.sees("Share")
        assert not user.shows("https://")
        await user.tap("Share")
        await user.sees(f"https://dots.example/game/{record.id}")
        await user.until(lambda: user.app.clipboard.endswith(f"/game/{record.id}"))
        assert (await bo.archive.game(record.id)).game == record.game
        await user.press("?", "p")
        await user.sees("What a server stores")


@pytest.mark.slow
@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize(("site", "way"), [("https://dots.example", "/game/{}"), ("", "export {}")])
async def test_a_replay_shares_with_the_way_to_the_game_and_unshares(ada, bo, size, site, way):
    ada.web_url, (record,) = site, await ended_classic(ada, "club+")
    async with playing(ada, size=size) as user:
        await show(user, GamesScreen())
        await user.tap("Won")
        await user.tap("Share")
        await user.sees("Anyone can see")
        await user.sees(way.format(record.id))
        await bo.archive.game(record.id)
        await user.press("escape")
        await user.tap("Won")
        await user.tap("Hide" if user.page.narrow else "Unshare")
        await user.sees("yours alone")
    with refused("no-such-game"):
        await bo.archive.game(record.id)


@pytest.mark.slow
@pytest.mark.parametrize("size", SIZES)
async def test_the_key_shares_only_while_its_button_shows_and_says_that_it_has(ada, bo, size):
    (record,) = await ended_classic(ada, "club+")
    async with playing(ada, Destination("classic"), size) as user:
        await user.sees("Share")
        await user.press("escape", "y")
        await user.sees("Share")
        with refused("no-such-game"):
            await bo.archive.game(record.id)
        await user.press("y")
        await user.sees("Now public.")
        assert (await bo.archive.game(record.id)).game == record.game


@pytest.mark.slow
async def test_a_shared_match_has_no_unshare_once_its_run_is_saved(ada, engine):
    await win_match(seat := await ada.streak(), engine)
    record = await ada.archive.share(seat.state.record.id)
    await seat.save("Ada")
    async with playing(ada) as user:
        await show(user, ReplayScreen(record))
        assert user.shows("Review") and not user.shows("hare")


@pytest.mark.slow
async def test_a_local_game_has_no_share(services):
    await ended_classic(services, "club+")
    async with playing(services, Destination("classic")) as user:
        await user.sees("Review")
        assert not user.shows("Share")
