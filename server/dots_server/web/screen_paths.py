"""Every page's path. To add one, add a line to `PATHS`, and any new placeholder to `WORDS`."""

from collections.abc import Callable
from functools import partial
from typing import Any

from aiohttp import web

from dots_server.web.page_path import PagePath, Word
from dots_tui.destination import Destination
from dots_tui.engine import LEVELS
from dots_tui.errors import Refused
from dots_tui.games.records import parse_id
from dots_tui.learn import puzzles
from dots_tui.learn.lessons import LESSONS
from dots_tui.learn.setting_up import playable, start_of
from dots_tui.learn.studies.records import parse_study_id
from dots_tui.notation import parse_start, start_name
from dots_tui.online.records import OfferKind
from dots_tui.online.terms import Terms, parse_room_code, parse_terms
from dots_tui.rules import Game, Start
from dots_tui.tournaments.plan import parse_code
from dots_tui.ui.app import DotsApp
from dots_tui.ui.cards.name import once_named
from dots_tui.ui.screens.account import AccountScreen
from dots_tui.ui.screens.classic import ClassicScreen
from dots_tui.ui.screens.hall import HallScreen
from dots_tui.ui.screens.help import TABS, HelpScreen
from dots_tui.ui.screens.learn.analysis import AnalysisScreen
from dots_tui.ui.screens.learn.endings import BestPlayScreen, EndingsScreen
from dots_tui.ui.screens.learn.games import GamesScreen, RunScreen
from dots_tui.ui.screens.learn.lessons import LessonScreen, LessonsScreen
from dots_tui.ui.screens.learn.mistakes import MistakeScreen
from dots_tui.ui.screens.learn.practice import PracticeScreen
from dots_tui.ui.screens.learn.progress import ProgressScreen
from dots_tui.ui.screens.learn.puzzles import PuzzleScreen, PuzzlesScreen
from dots_tui.ui.screens.learn.replay import ReplayScreen
from dots_tui.ui.screens.learn.review import ReviewScreen
from dots_tui.ui.screens.learn.rush import RushScreen
from dots_tui.ui.screens.learn.set_up import SetUpScreen
from dots_tui.ui.screens.learn.studies import StudiesScreen
from dots_tui.ui.screens.online.blocked import BlockedScreen
from dots_tui.ui.screens.online.live import LiveScreen
from dots_tui.ui.screens.online.lobby import LobbyScreen
from dots_tui.ui.screens.online.offers import OffersScreen
from dots_tui.ui.screens.online.player import PlayerScreen
from dots_tui.ui.screens.online.waiting import WaitingScreen, arrive_in_room, seek
from dots_tui.ui.screens.page import Page
from dots_tui.ui.screens.settings import SettingsScreen
from dots_tui.ui.screens.streak import StreakScreen
from dots_tui.ui.screens.tournaments.board import TournamentBoard
from dots_tui.ui.screens.tournaments.listing import TournamentsScreen
from dots_tui.ui.screens.tournaments.tournament import TournamentScreen

# From a page to its words.


def _position(game: Game) -> list[str] | None:
    return None if game.over else [start_name(start_of(game))]


def _offered(kind: OfferKind, page: WaitingScreen) -> list[str] | None:
    """Only what a visit to the path would offer again."""
    offer = page.offer
    if not offer or offer.kind != kind or (offer.terms.correspondence and not offer.room):
        return None
    return [*filter(None, [offer.room]), str(offer.terms).replace(" ", "/")]


def _usual_room(page: WaitingScreen) -> list[str] | None:
    offer = page.offer
    return [offer.room] if offer and offer.room and offer.terms == Terms() else None


# From words to an open page.


def _terms(text: str) -> Terms:
    size, _, clock = text.rpartition("/")
    return parse_terms(f"{size} {clock}")


def _puzzle(text: str) -> puzzles.Puzzle:
    if not 1 <= int(text) <= len(puzzles.all_puzzles()):
        raise web.HTTPNotFound
    return puzzles.all_puzzles()[int(text) - 1]


async def _finished_game(kind: Callable[..., Page], app: DotsApp, game_id: int, *others: object) -> None:
    record = await app.services.archive.game(game_id)
    app.open(kind(record, *others) if record.game.seats == 2 else ReplayScreen(record))


async def _numbered_puzzle(app: DotsApp, puzzle: puzzles.Puzzle) -> None:
    app.open(PuzzleScreen(first=puzzle))


async def _analyse(app: DotsApp, start: Start | None = None) -> None:
    app.open(AnalysisScreen(Game.of(start) if start else None))


async def _study(app: DotsApp, study_id: int) -> None:
    app.open(AnalysisScreen(study_id=study_id))


async def _set_up(app: DotsApp, start: Start) -> None:
    app.open(SetUpScreen(start, lambda game: app.open(AnalysisScreen(game))))


async def _practise(app: DotsApp, level: str, start: Start) -> None:
    await app.services.check_may_analyse(game := playable(start))
    sit = partial(app.services.practice, game, level=level)
    app.open(PracticeScreen(f"Against {level.capitalize()}", sit))


async def _run(app: DotsApp, run_id: int) -> None:
    hall, me = app.services.hall, app.services.profile.id
    rows = [*await hall.rows(me), *await hall.rows(me, this_week=True)]
    if not (row := next((row for row in rows if row.run_id == run_id), None)):
        raise Refused("no-such-game", "That streak is not in the Hall of Fame.")
    app.open(RunScreen(row))


async def _room(app: DotsApp, code: str, terms: Terms | None = None) -> None:
    await arrive_in_room(app, code, str(terms or ""))


async def _seek(app: DotsApp, terms: Terms) -> None:
    await once_named(app, partial(seek, app, terms))


async def _own_offer(app: DotsApp, offer_id: int) -> None:
    offer = next((one for one in app.services.need_online().inbox.own_offers if one.id == offer_id), None)
    if offer is None:
        app.notify("That offer is no longer open.")
    app.open(WaitingScreen(offer) if offer else LobbyScreen())


async def _tournament_board(app: DotsApp, code: str, game_id: int) -> None:
    if not (isinstance(app.screen, TournamentScreen) and app.screen.code == code):
        app.open(TournamentScreen(code))
    app.open(TournamentBoard(code, game_id))


WORDS = {
    "id": Word(parse_id),
    "study": Word(parse_study_id, "[^/.]+"),
    "name": Word(),
    "code": Word(parse_room_code),
    "tournament": Word(parse_code),
    "terms": Word(_terms, ".+/[^/]+"),
    "position": Word(parse_start, ".+"),
    "puzzle": Word(_puzzle, "[0-9][0-9]?[0-9]?[0-9]?"),
    "line": Word(int, "[0-9][0-9]?[0-9]?"),
    "which": Word(pattern="drawn|better"),
    "lesson": Word(pattern="|".join(lesson.key for lesson in LESSONS)),
    "level": Word(pattern="|".join(LEVELS)),
    "help": Word(pattern="|".join(TABS)),
    "list": Word(pattern="week|ratings"),
}

# A page has the first path of its class whose words are not None.
PATHS: list[PagePath[Any]] = [
    PagePath("/streak", StreakScreen),
    PagePath("/classic", ClassicScreen),
    PagePath("/profile", AccountScreen),
    PagePath("/settings", SettingsScreen),
    PagePath("/help/{help}", HelpScreen, lambda page: [page.tab] if page.tab != "rules" else None),
    PagePath("/help", HelpScreen),
    PagePath("/fame/{list}", HallScreen, lambda page: [page.tab] if page.tab != "all" else None),
    PagePath("/fame", HallScreen),
    PagePath("/fame/run/{id}", RunScreen, lambda page: [page.row.run_id], _run),
    PagePath("/lessons", LessonsScreen),
    PagePath("/lessons/{lesson}", LessonScreen, lambda page: [page.lesson.key]),
    PagePath("/puzzles", PuzzlesScreen),
    PagePath("/puzzle", PuzzleScreen, lambda page: () if page.todays else None),
    PagePath("/puzzle/{puzzle}", PuzzleScreen, lambda page: [page.puzzle.number], _numbered_puzzle),
    PagePath("/rush", RushScreen),
    PagePath("/mistakes", MistakeScreen),
    PagePath("/progress", ProgressScreen),
    PagePath("/games", GamesScreen),
    PagePath(
        "/replay/{id}", ReplayScreen, lambda page: [page.record.id], partial(_finished_game, ReplayScreen)
    ),
    PagePath(
        "/review/{id}", ReviewScreen, lambda page: [page.record.id], partial(_finished_game, ReviewScreen)
    ),
    PagePath(
        "/review/{id}/{line}",
        EndingsScreen,
        lambda page: [page.record.id, page.line],
        partial(_finished_game, EndingsScreen),
    ),
    PagePath(
        "/review/{id}/{line}/{which}",
        BestPlayScreen,
        lambda page: [page.record.id, page.line, page.which],
        partial(_finished_game, BestPlayScreen),
    ),
    PagePath("/studies", StudiesScreen),
    PagePath(
        "/study/{study}", AnalysisScreen, lambda page: page.work.stored and [page.work.stored.id], _study
    ),
    PagePath("/board/{position}", AnalysisScreen, lambda page: _position(page.game), _analyse),
    PagePath("/board", AnalysisScreen),
    PagePath("/board/", AnalysisScreen),
    PagePath("/setup/{position}", SetUpScreen, lambda page: [start_name(page.start)], _set_up),
    PagePath(
        "/practice/{level}/{position}",
        PracticeScreen,
        lambda page: [page.state.record.opponent, start_name(start_of(page.began))],
        _practise,
    ),
    PagePath("/lobby", LobbyScreen),
    PagePath("/offers", OffersScreen),
    PagePath("/blocked", BlockedScreen),
    PagePath("/player/{name}", PlayerScreen, lambda page: [page.player_name]),
    PagePath("/room/{code}", WaitingScreen, _usual_room, _room),
    PagePath("/room/{code}/{terms}", WaitingScreen, partial(_offered, "room"), _room),
    PagePath("/quick/{terms}", WaitingScreen, partial(_offered, "quick"), _seek),
    PagePath("/offer/{id}", WaitingScreen, lambda page: [(page.offer or page.first_offer).id], _own_offer),
    PagePath("/watch/{id}", LiveScreen, lambda page: [page.game_id]),
    PagePath("/tournaments", TournamentsScreen),
    PagePath("/tournament/{tournament}", TournamentScreen, lambda page: [page.code]),
    PagePath(
        "/tournament/{tournament}/{id}",
        TournamentBoard,
        lambda page: [page.code, page.game_id],
        _tournament_board,
    ),
]
PATTERNS = ["/", *(path.pattern(WORDS) for path in PATHS)]
AT_GAME = ("/watch/", "/replay/", "/review/")
"""The paths that are not found for a game that the visitor may not see."""


def destination_of(path: str) -> Destination:
    if path == "/":
        return Destination()
    for one in PATHS:
        if found := one.destination(path, WORDS):
            return found
    raise web.HTTPNotFound


def path_of(page: Page) -> str:
    return next(filter(None, (one.of(page) for one in PATHS if type(page) is one.kind)), "/")
