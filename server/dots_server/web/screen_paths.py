"""Paths and the app's screens, each from the other, so that a reload returns to the same place."""

from typing import Any

from aiohttp import web
from textual.screen import Screen

from dots_tui.destination import Destination
from dots_tui.games.records import parse_id
from dots_tui.learn.setting_up import start_of
from dots_tui.notation import parse_start, start_name
from dots_tui.online.terms import Terms, parse_room_code, parse_terms
from dots_tui.rules import Game
from dots_tui.tournaments.plan import parse_code
from dots_tui.ui.screens.classic import ClassicScreen
from dots_tui.ui.screens.learn.analysis import AnalysisScreen
from dots_tui.ui.screens.learn.puzzles import PuzzleScreen
from dots_tui.ui.screens.learn.replay import ReplayScreen
from dots_tui.ui.screens.online.live import LiveScreen
from dots_tui.ui.screens.online.waiting import WaitingScreen
from dots_tui.ui.screens.streak import StreakScreen
from dots_tui.ui.screens.tournaments.tournament import TournamentScreen

AT_GAME = "/{screen:watch|replay}/{id}"
PATHS = (
    "/",
    "/{screen:streak|classic|puzzle|board}",
    "/{screen:board}/{position:.*}",
    "/{screen:room}/{code}",
    "/{screen:room}/{code}/{size:.+}/{clock}",
    "/{screen:tournament}/{tournament}",
    AT_GAME,
)
_PLAIN = {StreakScreen: "/streak", ClassicScreen: "/classic", PuzzleScreen: "/puzzle"}


def destination_of(request: web.Request) -> Destination:
    given: dict[str, Any] = request.match_info
    return Destination(
        given.get("screen", "home"),
        room=parse_room_code(given["code"]) if "code" in given else None,
        game_id=parse_id(given["id"]) if "id" in given else None,
        tournament=parse_code(given["tournament"]) if "tournament" in given else None,
        terms=str(parse_terms(f"{given['size']} {given['clock']}")) if "size" in given else "",
        game=Game.of(parse_start(given["position"])) if given.get("position") else None,
    )


def path_of(screens: list[Screen[Any]]) -> str:
    """The lowest that has a path is what the player came for. A game with a person comes before that."""
    for screen in reversed(screens):
        if isinstance(screen, TournamentScreen):  # A player is taken on to their game from there.
            return f"/tournament/{screen.code}"
    for screen in reversed(screens):
        if isinstance(screen, LiveScreen):
            return f"/watch/{screen.game_id}"
    for screen in screens:
        if isinstance(screen, WaitingScreen):
            if (offer := screen.offer) and offer.room:
                terms = "" if offer.terms == Terms() else f" {offer.terms}"
                return f"/room/{offer.room}{terms}".replace(" ", "/")
        elif isinstance(screen, ReplayScreen):
            return f"/replay/{screen.record.id}"
        elif isinstance(screen, AnalysisScreen):
            return "/board" if screen.game.over else f"/board/{start_name(start_of(screen.game))}"
        elif path := _PLAIN.get(type(screen)):
            return path
    return "/"
