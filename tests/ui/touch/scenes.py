"""Every page and card, as on a phone. A new one needs a scene, unless it is a page without arguments."""

from dots_tui.accounts.ways_back import WayBack
from dots_tui.destination import Destination
from dots_tui.online.terms import Terms, parse_terms
from dots_tui.rules import Board, Start
from dots_tui.solo.setup import Setup
from dots_tui.ui.cards import (
    code,
    conduct,
    my_data,
    name,
    position,
    question,
    seat,
    seating,
    share_line,
    signing_in,
    study,
    terms,
    tournament,
)
from dots_tui.ui.screens import routes
from dots_tui.ui.screens.learn.lessons import LessonScreen
from dots_tui.ui.screens.learn.mistakes import MistakeScreen
from dots_tui.ui.screens.learn.progress import ProgressScreen
from dots_tui.ui.screens.learn.set_up import SetUpScreen
from dots_tui.ui.screens.online.player import PlayerScreen
from tests.support.games import THROWN, game_of, stored
from tests.support.history import ended_classic
from tests.support.play import play_out, win_match
from tests.support.training import reviewed
from tests.ui.learn.test_endings import DEAR_CONTROL

SCENES = {}
"""By name: the class that ends up on top, and how to get there. Each takes the user, who is Mina, and the club."""
START, LINES = Start(Board(3, 3)), THROWN.split()[1:]


def scene(kind):
    def add(reach):
        SCENES[reach.__name__] = kind, reach
        return reach

    return add


async def go(user, page, *taps):
    """Opens a page, or one by its name, and taps those words."""
    user.app.open(routes.page(page) if isinstance(page, str) else page)
    await user.painted()
    for words in taps:
        await user.tap(words)


def by_taps(kind, page, *taps):
    SCENES["-".join([page, *taps])] = kind, lambda user, _: go(user, page, *taps)


def by_hand(kind, *arguments):
    """For a card that needs nothing of the page behind it."""

    async def push(user, _):
        await user.app.push_screen(kind(*arguments))

    SCENES[kind.__name__] = kind.__name__, push


by_taps("SetupCard", "classic", "Options")
by_taps("Prompt", "settings", "Change")
by_taps("SecretCard", "profile", "Get a link code")
by_taps("HelpScreen", "help", "Strategy")
by_taps("TermsCard", "lobby", "Room")
by_taps("OpponentCard", "lobby", "Challenge")
by_taps("NewTournamentCard", "tournaments", "New tournament")
by_taps("MenuCard", "board", "More")
by_taps("AnalysisScreen", "board")
by_taps("AtomCard", "profile", "News feed")
by_taps("AccountScreen", "profile")
by_taps("StudyCard", "board", "More", "This study")
by_taps("ExportCard", "board", "More", "This study", "Export")
by_taps("RushScreen", "puzzles", "Rush", "Start")
by_hand(question.Note, "Note", "Some news.", "Go", print)
by_hand(question.Question, "Resign?", "Your opponent will win this game.", "Yes, resign", print)
by_hand(code.CodeCard, "Code", "abcd-efgh-jkmn", "Keep it.")
by_hand(position.ImportCard, print)
by_hand(position.LevelCard, 1, print)
by_hand(position.FriendCard, START, print)
by_hand(position.SizeCard, START, print)
by_hand(signing_in.CodePrompt, "Resume", "Your code:", "Resume")
by_hand(
    signing_in.LeavingCard, "Sign out?", "", WayBack("Keep this code.", "abcd-efgh"), "Yes, sign out", print
)
by_hand(conduct.ConductCard, 99, "Bo")
by_hand(conduct.ReportCard, "Bo")
by_hand(conduct.WhomCard, {98: "Ada", 99: "Bo"})
by_hand(my_data.DownloadCard)
by_hand(seating.SeatingCard, 1, "Red", ["Gran", "Maximilian Grey", "Bo"], print)
by_hand(share_line.ShareLineCard, "I won 3 in a row at Dots: https://dots.example/streak")
by_hand(study.CommentCard, "Comment", "", print)
by_hand(terms.QuickPlayCard, print)


@scene("HomeScreen")
async def home(user, club):
    await user.sees("New here?")


@scene("NameCard")
async def first_name(user, club):
    await user.app.push_screen(name.NameCard(user.app.services))


@scene("ShareCard")
async def shared_position(user, club):
    await user.app.push_screen(position.ShareCard(user.app.services, START))


async def classic(user, side, lines):
    await go(user, routes.page("classic", Destination("classic", Board(side, side), "friend")))
    await user.draw(*lines)


@scene("ClassicScreen")
async def hint(user, club):
    await classic(user, 3, LINES[:15])
    await user.tap("Chains")
    await user.tap("Hint")
    await user.sees("Hint:")


@scene("ClassicScreen")
async def largest_board(user, club):
    await classic(user, 9, ["b1"])


@scene("ResultCard")
async def suggestion(user, club):
    await ended_classic(user.app.services, "club+ club+ club+")
    await go(user, "classic")


async def among_four(user):
    await go(user, "classic")
    await user.page.seat.new_game(Setup(START, "friend", seats=("Gran", "Maximilian Grey", "Bo", "Cy")))
    await user.sees("Gran's turn")


@scene("SetupCard")
async def four_seats(user, club):
    await among_four(user)
    await user.tap("Options")


@scene("ClassicScreen")
async def four_playing(user, club):
    await among_four(user)
    await user.draw(*LINES[:18])


@scene("ResultCard")
async def four_ranked(user, club):
    await among_four(user)
    await user.draw(*LINES)


async def won_match(user):
    await go(user, "streak")
    await win_match(user.page.seat, user.app.services.backend.engine)
    await user.sees("Save score")


@scene("ResultCard")
async def streak_result(user, club):
    await won_match(user)


@scene("HallScreen")
async def hall(user, club):
    await won_match(user)
    await user.page.seat.save("Mina")
    await go(user, "hall")


@scene("RunScreen")
async def run(user, club):
    await hall(user, club)
    await user.tap("Mina")


@scene("LessonScreen")
async def lesson(user, club):
    await go(user, LessonScreen("double-cross"))


@scene("MistakeScreen")
async def mistake(user, club):
    await reviewed(user.app.services, game_of(THROWN))
    await go(user, MistakeScreen())


@scene("ProgressScreen")
async def progress(user, club):
    await reviewed(user.app.services, game_of(THROWN))
    await go(user, ProgressScreen())


@scene("SetUpScreen")
async def set_up(user, club):
    await go(user, SetUpScreen(START, print))


@scene("ReplayScreen")
async def replay(user, club):
    await go(user, routes.page("replay", await stored(user.app.services, game_of(THROWN))), "→")


@scene("ReviewScreen")
async def review(user, club):
    await go(user, routes.page("review", await stored(user.app.services, game_of(THROWN))))
    await user.until(lambda: user.page.review.complete and not user.shows("Analysing"))


@scene("EndingsScreen")
async def endings(user, club):
    await go(user, routes.page("review", await reviewed(user.app.services, game_of(DEAR_CONTROL))), "Why")


@scene("BestPlayScreen")
async def better(user, club):
    await review(user, club)
    await user.tap("Better")


@scene("PracticeScreen")
async def practice(user, club):
    await review(user, club)
    await user.page.run_action("try_again")


async def bo_of(club):
    await club.arrive("Bo")
    return club.players["Bo"].online


@scene("PlayerScreen")
async def player(user, club):
    await ended_classic(user.app.services, "club+ hard- easy=")
    await go(user, PlayerScreen("Mina"))


@scene("LobbyScreen")
async def lobby(user, club):
    await (await bo_of(club)).seek(Terms())
    await go(user, "lobby")


@scene("WaitingScreen")
async def waiting(user, club):
    await go(user, "lobby", "Room", "Enter the room")


@scene("ChallengeCard")
async def challenged(user, club):
    await (await bo_of(club)).challenge("Mina", Terms())
    await user.sees("casual")


@scene("LiveScreen")
async def live(user, club):
    bo = await bo_of(club)
    await bo.room("attic", parse_terms("5x5 5+3"))
    started = await user.app.services.online.room("attic", Terms())
    await user.sees("Abort")
    rival = await bo.seat(started.game_id)
    await play_out([user.page.seat, rival], 30)
    await rival.say("Nice move")
    await user.sees("Nice move")
    return rival


@scene("TalkCard")
async def talk(user, club):
    await live(user, club)
    await user.tap("Talk")


@scene("ResultCard")
async def live_result(user, club):
    await (await live(user, club)).resign()
    await user.sees("Bo resigned.")


@scene("SeatCard")
async def empty_seat(user, club):
    rival = await live(user, club)
    await user.app.push_screen(seat.SeatCard(rival.state, True))


@scene("TournamentScreen")
async def tournament_open(user, club):
    await club.open("robin 1 3x3 5+3", "Ada Bo Cy")
    await go(user, routes.page("tournament", "cup"))


@scene("TournamentScreen")
async def tournament_running(user, club):
    await club.start("robin 1 3x3 5+3", "Ada Bo Cy Di")
    await go(user, routes.page("tournament", "cup"))


@scene("TournamentScreen")
async def tournament_over(user, club):
    await club.start("robin 1 2x2 5+3", "Ada Bo")
    await club.finish_games("cup")
    await club.wait()
    await go(user, routes.page("tournament", "cup"))


@scene("CountdownCard")
async def countdown(user, club):
    await club.start("robin 1 3x3 5+3", "Mina Bo")
    await user.until(lambda: isinstance(user.card, tournament.CountdownCard))


@scene("TournamentBoard")
async def tournament_game(user, club):
    await countdown(user, club)
    await user.tap("To the board")
