"""Pages by name. Each is imported only when it is opened, so that the first frame comes quickly."""

from importlib import import_module
from typing import TYPE_CHECKING

from dots_tui.destination import Destination
from dots_tui.ui.screens.page import Page

if TYPE_CHECKING:
    from dots_tui.ui.app import DotsApp

_PAGES = {
    "streak": "streak.StreakScreen",
    "classic": "classic.ClassicScreen",
    "lobby": "online.lobby.LobbyScreen",
    "hosting": "online.hosting.HostingScreen",
    "puzzles": "learn.puzzles.PuzzlesScreen",
    "puzzle": "learn.puzzles.PuzzleScreen",
    "lessons": "learn.lessons.LessonsScreen",
    "games": "learn.games.GamesScreen",
    "replay": "learn.replay.ReplayScreen",
    "review": "learn.review.ReviewScreen",
    "board": "learn.analysis.AnalysisScreen",
    "hall": "hall.HallScreen",
    "profile": "account.AccountScreen",
    "help": "help.HelpScreen",
    "settings": "settings.SettingsScreen",
    "watch": "online.live.LiveScreen",
    "tournaments": "tournaments.listing.TournamentsScreen",
    "tournament": "tournaments.tournament.TournamentScreen",
}


def page(name: str, *args: object) -> Page:
    module, _, kind = _PAGES[name].rpartition(".")
    made = getattr(import_module(f"{__package__}.{module}"), kind)(*args)
    assert isinstance(made, Page)
    return made


async def go(host: "DotsApp", to: Destination) -> None:
    """Opens what a command line or a link asks for."""
    arguments = {"watch": to.game_id, "tournament": to.tournament, "board": to.game, "classic": to}
    if to.screen in ("room", "watch", "tournament") and host.services.online is None:
        host.open(page("hosting"))
    elif to.screen == "room":
        from dots_tui.ui.screens.online.waiting import arrive_in_room

        await arrive_in_room(host, to.room or "", to.terms)
    elif to.screen == "replay":
        host.open(page("replay", await host.services.archive.game(to.game_id or 0)))
    elif to.screen != "home":
        host.open(page(to.screen, arguments[to.screen]) if to.screen in arguments else page(to.screen))
