"""Every page has a path, which opens it and which it then has."""

import importlib
import pkgutil

import pytest

from dots_server.web.screen_paths import PATHS
from dots_tui.ui import screens
from dots_tui.ui.screens.home import HomeScreen
from dots_tui.ui.screens.online.hosting import HostingScreen
from dots_tui.ui.screens.page import Page
from tests.support.games import THROWN, game_of, stored
from tests.support.waiting import until

PAGES = {
    "/streak": "Streak",
    "/classic": "Classic",
    "/profile": "Sign out",
    "/settings": "Theme",
    "/help": "The game",
    "/help/privacy": "Privacy",
    "/fame": "Hall of Fame",
    "/fame/ratings": "Hall of Fame",
    "/lessons": "Learn on the board",
    "/lessons/safe": "Lesson 1 of",
    "/puzzles": "Next puzzle",
    "/puzzle": "Today's puzzle",
    "/rush": "Solve all you can",
    "/progress": "Against the computer",
    "/games": "No finished games",
    "/board/2x2/b1a2": "Red to draw",
    "/setup/3x3": "Set up",
    "/practice/easy/3x3": "Against Easy",
    "/offers": "Open offers",
    "/tournaments": "Tournaments",
}


def kinds_of(kind):
    """Those that nothing is built on."""
    own = [one for one in kind.__subclasses__() if one.__module__.startswith("dots_tui.")]
    return {leaf for one in own for leaf in kinds_of(one)} or {kind}


def test_no_page_lacks_a_path():
    for module in pkgutil.walk_packages(screens.__path__, f"{screens.__name__}."):
        importlib.import_module(module.name)
    # Home is `/`, and a browser always has a server.
    assert kinds_of(Page) - {path.kind for path in PATHS} == {HomeScreen, HostingScreen}


async def at(socket, path):
    await until(lambda: socket.told.get("path") == path, lambda: (socket.told, socket.text))


@pytest.mark.slow
async def test_a_path_opens_its_page_and_stays(serve):
    _, visit = await serve(connections_per_minute=1000)
    browser = await visit()
    for path, words in PAGES.items():
        assert (await browser.get(path))[0] == 200, path
        socket = await browser.socket(path)
        await socket.sees(words)
        await at(socket, path)
        await socket.socket.close()


@pytest.mark.slow
async def test_paths_that_name_something(serve):
    _, visit = await serve()
    browser = await visit()
    await (await browser.profile()).rename("Zoë B")
    socket = await browser.socket("/player/Zo%C3%AB%20B")
    await socket.sees("Recent games")
    await at(socket, "/player/Zo%C3%AB%20B")
    socket = await browser.socket("/quick/3x3/5+3")
    await socket.sees("Looking for an opponent")
    await at(socket, "/quick/3x3/5+3")
    socket = await browser.socket("/offer/999")
    await at(socket, "/lobby")
    socket = await browser.socket("/puzzle")
    await socket.tap_on("Skip")
    path = await until(lambda: socket.told.get("path", "").startswith("/puzzle/") and socket.told["path"])
    await (await browser.socket(path)).sees(f"Puzzle {path.removeprefix('/puzzle/')} ")


@pytest.mark.slow
async def test_a_mistakes_endings_and_best_play_have_paths(serve, connect):
    _, visit = await serve()
    owner, browser = await connect("key"), await visit()
    record = await stored(owner, game_of(THROWN))
    assert (await browser.get(f"/review/{record.id}/17"))[0] == 404
    await owner.archive.share(record.id)
    for path, words in ("17", "Control:"), ("17/better", "After g6"), ("17/drawn", "After e6"):
        socket = await browser.socket(f"/review/{record.id}/{path}")
        await socket.sees(words)
        await at(socket, f"/review/{record.id}/{path}")


async def test_a_path_to_nothing_is_not_found(serve):
    _, visit = await serve()
    reader = await visit()
    for path in [
        "/lessons/none",
        "/help/me",
        "/puzzle/0",
        "/puzzle/9999",
        "/streak/1",
        "/review/1",
        "/quick/3x3/soon",
    ]:
        assert (await reader.get(path))[0] == 404, path
