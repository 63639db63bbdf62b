"""Pages by name. Each is imported only when it is opened, so that the first frame comes quickly."""

from importlib import import_module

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
    "review": "learn.review.ReviewScreen",
    "board": "learn.analysis.AnalysisScreen",
    "studies": "learn.studies.StudiesScreen",
    "study": "learn.analysis.stored_study",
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
