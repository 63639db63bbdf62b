"""The pages that Home leads to. Each is imported only when it is opened, so that the first frame comes quickly."""

from importlib import import_module

from dots_tui.play.destination import Destination
from dots_tui.ui.host import Host
from dots_tui.ui.screens.page import Page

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
    "board": "learn.analysis.AnalysisScreen",
    "hall": "hall.HallScreen",
    "profile": "account.AccountScreen",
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


async def go(host: Host, destination: Destination) -> None:
    online = host.services.online
    if destination.screen in ("room", "watch", "tournament") and online is None:
        host.open(page("hosting"))
    elif destination.screen == "room":
        from dots_tui.ui.screens.online.waiting import arrive_in_room

        await arrive_in_room(host, destination.room or "", destination.terms)
    elif destination.screen == "watch":
        host.open(page("watch", destination.game_id))
    elif destination.screen == "tournament":
        host.open(page("tournament", destination.tournament))
    elif destination.screen == "replay":
        host.open(page("replay", await host.services.archive.game(destination.game_id or 0)))
    elif destination.screen == "board":
        host.open(page("board", destination.game))
    elif destination.screen == "classic":
        host.open(page("classic", destination))
    elif destination.screen != "home":
        host.open(page(destination.screen))
