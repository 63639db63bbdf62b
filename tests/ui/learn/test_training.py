"""Lessons, puzzles, the rush, the player's own mistakes and their progress, through a terminal emulator."""

import re

import pytest

from dots_tui.accounts.profile import Settings
from dots_tui.destination import Destination
from dots_tui.learn import progress
from dots_tui.learn.ideas import IDEAS
from dots_tui.learn.lessons import BASICS, LESSONS, lesson_named
from dots_tui.learn.puzzles import today
from dots_tui.learn.rush import SECONDS
from dots_tui.learn.trainer import puzzle_progress
from dots_tui.notation import line_name
from dots_tui.ui.screens.learn import drill, rush
from dots_tui.ui.screens.learn.lessons import LessonScreen, LessonsScreen
from dots_tui.ui.screens.learn.mistakes import MistakeScreen
from dots_tui.ui.screens.learn.progress import ProgressScreen
from dots_tui.ui.screens.learn.puzzles import PuzzleScreen, PuzzlesScreen
from dots_tui.ui.screens.learn.rush import RushScreen
from tests.support.games import THROWN, game_of
from tests.support.history import ended_classic
from tests.support.training import reviewed
from tests.ui.driving import playing, show, typed

PHONE = (40, 20)
both_sizes = pytest.mark.parametrize("size", [(80, 24), PHONE], ids=str)


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(drill, "_LEAST_SECONDS", 0)
    monkeypatch.setattr(rush, "RIGHT_SECONDS", 0)
    monkeypatch.setattr(rush, "WRONG_SECONDS", 0)


def reads(user, sentence):
    """Whether every word is on the screen, however the sentence is wrapped."""
    return set(sentence.split()) <= set(user.text.replace("|", " ").replace("│", " ").split())


async def draw_best(user):
    await user.press("i")
    await user.sees("Hint again")
    await user.press("i")
    await user.until(lambda: user.page.stage.board.position.hint is not None)
    await user.draw(line_name(user.page.drill.game.board, user.page.stage.board.position.hint))


@pytest.mark.slow
@both_sizes
async def test_every_lesson_can_be_read_and_finished_and_they_lead_to_a_game(services, size, monkeypatch):
    monkeypatch.setattr(drill, "_LEAST_SECONDS", 3600)  # Nobody has to wait for an ending.
    await services.account.set_settings(Settings(ascii=True))
    async with playing(services, size=size) as user:
        await user.tap("Lessons")
        await user.tap("Safe lines")
        for lesson in LESSONS:
            if lesson.why:
                await user.sees("OK")
                assert reads(user, lesson.why), user.text
                await user.tap("OK")
            for step in lesson.steps:
                assert reads(user, step.task), user.text
                while not user.page.drill.solved:
                    await user.draw(line_name(step.game.board, await user.page.drill.hint()))
                assert reads(user, step.moral), user.text
                await user.press("enter")
            if lesson is BASICS[-1]:
                await user.sees("The basics are done!")
                await user.press("escape", "enter")
        await user.tap("Play Medium")
        await user.sees("Options")
        assert user.page.state.record.opponent == "medium"
        await user.press("escape")
        await user.sees(f"{len(LESSONS)} of {len(LESSONS)} done")
        assert user.shows("Play Medium") and "".join(user.terminal.written).isascii()


async def test_the_last_lesson_alone_leads_back(services):
    async with playing(services) as user:
        await show(user, LessonScreen(LESSONS[-1].key))
        await user.tap("OK")
        for _ in LESSONS[-1].steps:
            await draw_best(user)
            await user.press("n")
        await user.sees("Hall of Fame")


async def test_a_wrong_line_and_the_right_one_are_both_played_out(services):
    start = lesson_named("double-cross").steps[0].game
    async with playing(services, size=PHONE) as user:
        page = await show(user, LessonScreen("double-cross"))
        await user.press("left", "j")
        await user.burst(typed(":e2\r\r"))  # The second Enter must not skip the verdict.
        await user.sees("You (Red) 4 · Blue 5")
        assert reads(user, "Not e2. you must draw again. you lose 4-5.")
        await user.tap("Try again")
        assert page.stage.board.position.game == start
        await user.draw("g2")
        await user.sees("You (Red) 7 · Blue 2")
        assert page.stage.board.position.game.over and reads(user, "You win 7-2.")
        await user.tap("Again")
        assert page.stage.board.position.game == start and page.stage.board.position.playable
    assert await progress.completed(services) == set()


TAUGHT_IN = {
    "chain": "chains",
    "long": "double-cross",
    "double-cross": "double-cross",
    "control": "double-cross",
    "loop": "loops",
    "parity": "parity",
    "favours": "parity",
}


@pytest.mark.parametrize("size", [(48, 42), (80, 24)], ids=str)
async def test_no_lesson_uses_a_term_before_it_is_taught_or_doubts_its_own_rule(services, size):
    async with playing(services, size=size) as user:
        page = await show(user, LessonScreen(LESSONS[0].key))
        for lesson in LESSONS:
            untaught = [term for term, key in TAUGHT_IN.items() if not lesson.has_reached(key)]
            page.lesson, page.chains = lesson, True
            for page._step, step in enumerate(lesson.steps):
                page.action_again()
                await user.until(lambda: reads(user, step.task))  # noqa: B023
                words = f"{user.text} {step.moral}".replace("Chains", "").lower()  # That is a button.
                assert not [one for one in [*untaught, "misleads", "wrongly", "may turn"] if one in words], (
                    words
                )


async def test_the_loop_lesson_marks_its_loop(services):
    async with playing(services, depth="none") as user:
        await show(user, LessonScreen("loops"))
        assert user.text.count("(4)") == 4


@both_sizes
async def test_the_daily_puzzle_is_solved_played_on_and_remembered(services, size):
    async with playing(services, Destination("puzzle"), size=size) as user:
        await user.sees("Today's puzzle")
        page = user.page
        await user.draw(page.puzzle.wins.split()[-1])
        await user.sees("Right!")
        rating = (await puzzle_progress(services)).rating
        assert user.shows(f"{rating} +{rating.points - 1200}")
        await user.tap("Play on")
        while not page.drill.game.over:
            await user.until(lambda: page.drill.asking or page.drill.game.over)
            if page.drill.asking:
                await user.draw(line_name(page.drill.game.board, await page.drill.hint()))
        await user.sees("You win!")
        await user.press("escape")
        await user.tap("Puzzles")
        await user.sees("solved")
        assert user.shows(str(rating)) and not user.shows("0 days")


async def test_a_hint_names_its_price_then_points_then_shows_and_a_skip_costs_none(services):
    async with playing(services) as user:
        await show(user, PuzzlesScreen())
        await user.tap("Hard")
        skipped = user.page.puzzle
        await user.press("s")
        helped = user.page.puzzle
        await user.press("i")
        price = int(re.search(r"It costs (\d+) rating", user.text)[1])
        await user.press("n")
        assert not (await puzzle_progress(services)).tries and not user.page.stage.board.position.marks
        await user.press("i", "y")
        await user.sees(f"-{price}")
        assert (await puzzle_progress(services)).rating.points == 1200 - price
        (box,), board = user.page.stage.board.position.marks, helped.game.board
        assert user.page.stage.board.position.hint is None and reads(user, "the box marked *.")
        await user.press("i")
        slot = user.page.stage.board.position.hint
        assert slot in board.box_sides[box]
        await user.draw(line_name(board, slot))
        await user.sees("Right!")
        await user.press("n")
        assert len({skipped, helped, user.page.puzzle}) == 3 and user.page.puzzle.grade == "hard"
    standing = await puzzle_progress(services)
    assert (standing.completed, [first.puzzle for first in standing.tries]) == (set(), [helped.number])


@pytest.mark.slow
async def test_a_rush_by_taps_alone(services, clock):
    clock.now = 1_000_000
    async with playing(services, size=PHONE) as user:
        await user.tap("Puzzles")
        await user.tap("Rush")
        await user.tap("Start")
        page = user.page
        for right in True, False, True:
            await user.until(lambda: page.stage.board.position.playable)
            puzzle = page.rush.puzzle
            await user.draw(puzzle.wins.split()[0] if right else puzzle.obvious)
        await user.sees("2:50")
        user.app.unseen = True
        await user.until(lambda: not any(worker.group == "clock" for worker in page.workers))
        clock.advance(SECONDS)
        user.app.unseen = False
        await user.until(lambda: any(worker.group == "clock" for worker in page.workers))
        assert page.rush.seconds_left == SECONDS - 10
        clock.advance(SECONDS)
        await user.sees("A new best! 2 solved, 1 missed.")
        assert not page.stage.board.position.playable
        await user.tap("Again")
        await user.sees("3:00")
    assert (await puzzle_progress(services)).best_rush == 2


async def test_a_mistake_is_put_right_and_leads_to_its_lesson(services):
    async with playing(services, size=PHONE) as user:
        await user.tap("Puzzles")
        await user.tap("Learn from")
        await user.sees("Nothing to put right")
        await reviewed(services, game_of(THROWN))
        await user.tap("Learn from")
        await user.sees("My mistakes")
        while user.page.drill.mistake.line_count != 16:
            await user.tap("Skip")
        assert reads(user, "Against Hard you drew e6, which cost 3 boxes and the win.")
        await user.draw("g6")
        await user.sees("You (Red) 7 · Blue 2")
        await user.tap("Why")
        await user.tap("Lesson")
        await user.sees("The double-cross")
    assert (await puzzle_progress(services)).days == 1


async def test_the_profile_leads_to_progress_and_that_to_a_lesson_and_a_level(services):
    await ended_classic(services, "medium+ easy+")
    await reviewed(services, game_of(THROWN))
    async with playing(services) as user:
        await user.tap("Profile")
        await user.sees("Medium")
        await user.tap("See progress")
        await user.sees("Try a puzzle")
        assert any("Hard" in row and "0-1-0" in row for row in user.rows)
        await user.tap(IDEAS["double-cross"].title)
        await user.sees("Lesson 4")
        await user.press("escape")
        await user.tap("Club")
        await user.sees("Options")
        assert user.page.state.record.opponent == "club"


@pytest.mark.slow
async def test_every_screen_survives_any_window(services):
    await reviewed(services, game_of(THROWN))
    pages = LessonsScreen, PuzzlesScreen, PuzzleScreen, RushScreen, MistakeScreen, ProgressScreen
    async with playing(services) as user:
        for page in (*(make() for make in pages), LessonScreen("loops")):
            await show(user, page)
            for size in (10, 4), (32, 12), (80, 24):
                await user.resize(*size)
                assert user.shows("Too small") or user.shows("Quit")
            assert not user.shows("Too small")
            await user.press("escape")


async def test_only_todays_puzzle_gives_a_line_to_share_once_it_is_solved(services):
    services.web_url = "https://d.example"
    async with playing(services, Destination("puzzle"), PHONE) as user:
        puzzle = user.page.puzzle
        assert not user.shows("Share")
        await user.draw(puzzle.wins.split()[-1])
        await user.tap("Share")
        await user.tap("Copy")
        assert user.app.clipboard == (
            f"I solved the Dots and Boxes puzzle of {today()} ({puzzle.grade}), at the first try. "
            "Can you? https://d.example/puzzle"
        )
        await user.press("escape", "n")
        assert not user.shows("Share")


async def test_whoever_finished_the_basics_keeps_their_first_opponent(services):
    for lesson in BASICS:
        await progress.complete(services, lesson.item)
    async with playing(services) as user:
        await user.tap("Lessons")
        await user.sees("8 of 12 done")
        assert user.shows("Play Medium")
        await user.press("enter")
        await user.sees("each loop: its length - 8")
