"""A picture of every screen and card, in 256 colours. After a change, run with --snapshot-update, and look."""

from datetime import date
from random import Random
from types import SimpleNamespace

import pytest
from syrupy.extensions.single_file import SingleFileSnapshotExtension, WriteMode

from dots_tui.accounts.profile import Settings
from dots_tui.destination import Destination
from dots_tui.engine.levels import simple_line
from dots_tui.games.clocks import parse_clock
from dots_tui.learn import puzzles
from dots_tui.online import matchmaker as pairing
from dots_tui.online.terms import Terms
from dots_tui.rules import Board
from dots_tui.ui.palettes import PALETTES
from dots_tui.ui.screens.online import lobby
from tests.support.games import THROWN, game_of, stored
from tests.support.history import ended_classic
from tests.support.pictures import svg
from tests.support.play import play_out, win_match
from tests.support.waiting import until
from tests.ui.driving import playing
from tests.ui.test_menus import save_streak

SIZES = {"phone": (40, 20), "usual": (80, 24), "large": (160, 48)}
every_size = pytest.mark.parametrize("size", SIZES.values(), ids=SIZES)
small_sizes = pytest.mark.parametrize("size", [SIZES["phone"], SIZES["usual"]], ids=["phone", "usual"])
FRIENDS = Destination("classic", Board(3, 3), "friend")


class Picture(SingleFileSnapshotExtension):
    file_extension = "svg"
    _write_mode = WriteMode.TEXT


@pytest.fixture(autouse=True)
def nothing_left_to_chance(monkeypatch, clock, engine):
    async def move(game, *_, **__):
        return simple_line(game, "easy", Random(game.drawn))

    clock.now = 1_780_000_000
    monkeypatch.setattr(engine, "move", move)
    monkeypatch.setattr(puzzles, "today", lambda: date(2026, 5, 28))
    monkeypatch.setattr(pairing, "secrets", SimpleNamespace(randbits=lambda _: 0))
    monkeypatch.setattr(lobby, "new_code", lambda _: "attic")


@pytest.fixture
def looks(snapshot, local_stylesheet):
    async def check(user, name, *keys):
        await user.press(*keys)
        assert svg(user.terminal.screen) == snapshot(name=name, extension_class=Picture), user.text

    return check


@small_sizes
async def test_menus(services, looks, size):
    async with playing(services, size=size, depth="256") as user:
        await user.sees("New here?")
        await looks(user, "home")
        await looks(user, "settings", "t")
        await looks(user, "profile", "escape", "a")
        await looks(user, "hosting", "escape", "o")
        await looks(user, "rules", "?")
        await looks(user, "keys", "e")


async def test_home_in_a_large_window(services, looks, engine):
    await ended_classic(services, "club+ club+ club+")
    await save_streak(services, engine, "Ada")
    async with playing(services, size=SIZES["large"], depth="256") as user:
        await user.sees("Best streaks this week")
        await looks(user, "home")


@pytest.mark.slow
@every_size
async def test_four_seats(services, looks, size):
    four = Destination("classic", Board(3, 3), "friend", seats=("Gran", "Ann", "Adam", "Bo"))
    async with playing(services, four, size, "256") as user:
        await user.draw(*THROWN.split()[1:20])
        await looks(user, "playing")
        await user.draw(*THROWN.split()[20:])
        await user.sees("1 win")
        await looks(user, "result")


@every_size
async def test_classic(services, looks, size):
    async with playing(services, FRIENDS, size, "256") as user:
        await looks(user, "first")
        await user.draw(*THROWN.split()[1:16])
        await looks(user, "chains", "c", "right")
        await looks(user, "options", "o")
        await looks(user, "question", "escape", "n")
        await looks(user, "line", "escape", ":", "e")


@every_size
async def test_levels(services, looks, size):
    await ended_classic(services, "club+ club+ club+")
    async with playing(services, Destination("classic"), size, "256") as user:
        await looks(user, "suggestion")
        await looks(user, "options", "o")


@every_size
async def test_streak(services, engine, looks, size):
    async with playing(services, Destination("streak"), size, "256") as user:
        await looks(user, "start")
        await win_match(user.page.seat, engine)
        await user.sees("Save score")
        await looks(user, "result")
        await looks(user, "prompt", "s")
        await user.press("enter", "escape", "escape", "f")
        await user.sees("won" if size == SIZES["large"] else "Player")
        await looks(user, "hall")


@every_size
async def test_learning(services, looks, size):
    await stored(services, game_of(THROWN))
    async with playing(services, size=size, depth="256") as user:
        await looks(user, "games", "m")
        await looks(user, "replay", "enter", "pagedown")
        await user.press("r")
        await user.until(lambda: user.page.review.complete and not user.shows("Analysing"))
        await looks(user, "review")
        await looks(user, "practice", "t")


@small_sizes
async def test_online(arrive, looks, size, monkeypatch):
    ada, bo = await arrive("Ada"), await arrive("Bo")
    await bo.online.seek(Terms(clock=parse_clock("5+3")))

    async def code():
        return "abcd-efgh-jkmn"

    monkeypatch.setattr(ada.account, "link_code", code)
    async with playing(ada, size=size, depth="256") as user:
        await user.sees("1 waiting")
        await looks(user, "home")
        await looks(user, "code", "a", "g")
        await looks(user, "lobby", "escape", "escape", "o")
        await looks(user, "terms", "r")
        await looks(user, "waiting", "enter")
        await user.press("escape")
        await user.press(*["down"] * (2 + (size == SIZES["phone"])), "enter")
        await user.sees("Abort")
        await until(lambda: bo.online.inbox.playing)
        seat = await bo.online.seat(bo.online.inbox.game_id)
        await play_out([user.page.seat, seat], 36)
        await seat.say("Nice move")
        await user.sees("Nice move")
        await looks(user, "live")
        await looks(user, "talk", "t")
        await user.press("escape")
        await seat.resign()
        await user.sees("Bo resigned.")
        await looks(user, "result")
        await looks(user, "player", "v", "escape", "a", "r")
        await bo.online.challenge("Ada", Terms())
        await user.sees("no clock · casual")
        await looks(user, "challenge")


@pytest.mark.parametrize(
    ("theme", "depth", "ascii_only"),
    [
        *((theme, "256", False) for theme in PALETTES),
        ("dark", "16", False),
        ("dark", "none", False),
        ("light", "16", True),
    ],
)
async def test_looks(services, looks, theme, depth, ascii_only):
    await services.account.set_settings(Settings(theme, ascii_only))
    async with playing(services, FRIENDS, depth=depth) as user:
        await user.draw(*THROWN.split()[1:16])
        await looks(user, "board", "c", "right")
