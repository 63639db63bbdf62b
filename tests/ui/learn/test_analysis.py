"""The review's explanations and the analysis board, through a terminal emulator."""

import pytest

from dots_tui.destination import Destination
from dots_tui.engine import Analysis
from dots_tui.learn import analyst, explorer
from dots_tui.learn.lessons import lesson_named
from dots_tui.learn.queries import Reviews
from dots_tui.notation import line_name, parse_start
from dots_tui.online.terms import Terms
from dots_tui.rules import Board, Game
from dots_tui.ui.screens.learn import analysis
from dots_tui.ui.screens.learn.analysis import AnalysisScreen
from dots_tui.ui.screens.learn.replay import ReplayScreen
from dots_tui.ui.screens.learn.review import ReviewScreen
from dots_tui.ui.terminal.reader import MAX_PASTE
from tests.support.games import THROWN, game_of, stored
from tests.support.pictures import svg
from tests.support.waiting import until
from tests.ui.driving import playing, typed
from tests.ui.test_snapshots import Picture

PHONE = (40, 20)
CROSS = "3x3/d1f1b3b5d5f5b7d7f7a2e2a4c4g4a6c6/2-0"
"""Red wins 7-2 by g6, and loses by e6."""


@pytest.fixture(autouse=True)
def quickly(monkeypatch):
    monkeypatch.setattr(analysis, "LEAST_SECONDS_A_LINE", 0)
    for module, name in (analyst, "QUICK_MS"), (analyst, "DEEP_MS"), (explorer, "SUGGESTION_MS"):
        monkeypatch.setattr(module, name, 1)


async def opened(user, page):
    user.app.open(page)
    await user.until(lambda: page.is_mounted)
    await settled(user)
    return page


async def settled(user):
    await user.painted()
    await user.until(
        lambda: not any(worker.group in ("engine", "analysis", "endings") for worker in user.app.workers)
    )
    await user.painted()


async def paste(user, text):
    await user.burst(typed(f"\x1b[200~{text}\x1b[201~"))


def on_board(word=CROSS):
    return AnalysisScreen(Game.of(parse_start(word)))


@pytest.mark.parametrize("size", [PHONE, (80, 24), (160, 48)], ids=["phone", "usual", "large"])
async def test_looks(services, snapshot, size):
    async def looks(name, *keys):
        await user.press(*keys)
        await settled(user)
        assert svg(user.terminal.screen) == snapshot(name=name, extension_class=Picture), user.text

    async with playing(services, size=size, depth="256") as user:
        await opened(user, ReviewScreen(await stored(services, game_of(THROWN))))
        await looks("review", "c")
        await user.press("a")
        await settled(user)
        await user.draw("g6")
        await user.press("p")
        await user.sees("wins 7-2")
        await looks("board", "w")
        if size == PHONE:
            await looks("more", "o")
            await looks("set-up", "escape", "s")


async def test_a_review_says_why_and_leads_to_the_better_line_and_the_lesson_by_taps(services):
    async with playing(services, size=PHONE) as user:
        page = await opened(user, ReviewScreen(await stored(services, game_of(THROWN))))
        assert user.shows("You went for the last 2 boxes")
        board = page.stage.board.position
        assert {line_name(board.game.board, slot) for slot in board.labels} == {"e6", "g6"}
        await user.tap("More")
        await user.tap("All values")
        assert set(page.stage.board.position.labels) == set(board.game.empty_slots)
        await user.tap("Better")
        await user.tap("End")
        await user.sees("Player wins 7-2")
        await user.tap("‹")
        await user.tap("More")
        await user.tap("Lesson")
        await user.sees("The double-cross")


async def test_a_line_is_doubted_until_thinking_deeper_solves_it(services):
    record = await stored(services, game_of(THROWN))
    values = dict.fromkeys(record.game.after(16).empty_slots, 1)
    estimate = Analysis(values, False, 0.62, dict.fromkeys(values, 0.62))
    await services.backend.database.write(lambda tx: Reviews(tx).store_review(record.id, 16, estimate))
    async with playing(services) as user:
        page = await opened(user, ReviewScreen(record))
        page.go(16)
        await user.sees("Estimate: Player wins 62%")
        await user.sees("e6?! is doubtful")
        assert user.shows("1% drawn") and user.shows("62% better"), user.text
        await user.tap("Deeper")
        await user.sees("Solved. Best play: Player by 5.")
        await user.sees("No double-cross")


async def test_parity_that_points_at_the_loser_is_said_to(services):
    async with playing(services) as user:
        await opened(user, on_board("3x3/b1d1f1b3d3f3b5d5f5b7d7f7"))
        await user.press("c")
        assert user.shows("Best play: Blue by 1") and user.shows("Parity favours Blue")
        await paste(user, "3x3/b1d1f1b3d3f3b5d5f5b7d7f7a2c2e2g2a4c4e4g4/6-0")
        await user.sees("Best play: Red by 3")
        assert user.shows("Parity says Blue, wrongly")


async def test_parity_that_a_safe_line_can_still_turn_is_not_called_wrong(services):
    async with playing(services) as user:
        await opened(user, AnalysisScreen(lesson_named("change").steps[0].game))
        await user.press("c")
        await user.sees("Parity says Red, for now")


async def test_setting_up_or_pasting_the_same_position_keeps_the_variations(services):
    async with playing(services, Destination("board", game=game_of("2x2 b1 d1"))) as user:
        await user.sees("2. d1")
        await user.press("u")
        await user.draw("a2")
        await user.tap("Set up")
        await user.draw("e2", "e2")
        await user.tap("Done")
        await paste(user, "2x2/b1a2")
        await user.sees("(2.a2)")
        await user.tap("Set up")
        await user.tap("Turn")
        await user.tap("Done")
        await user.until(lambda: user.page.title == "Analysis" and not user.page.variations.root.children)


@pytest.mark.slow
async def test_an_estimated_hint_says_what_its_chance_means_in_the_smallest_window(services):
    async with playing(services, Destination("classic", Board(5, 5), "friend"), size=PHONE) as user:
        await user.press("i")
        await user.sees("With best play from here,")
        assert user.shows("%.")


async def test_variations_from_a_replay(services):
    async with playing(services) as user:
        await opened(user, ReplayScreen(await stored(services, game_of(THROWN))))
        await user.press("pagedown", *["right"] * 6)
        await user.tap("Board")
        await user.sees("Best g6 e6")
        await user.draw("g6")
        await user.sees("(17.g6)")
        await user.tap("Next")
        await user.sees("(17.g6 e6)")
        await user.tap("e6??")
        await user.sees("No double-cross")
        await user.press("w", "x", "end")
        await user.sees("Hard wins 5-4")
        assert not user.shows("(17")


async def test_a_position_is_set_up_by_taps_and_shared(visit):
    ada = await visit("ada")
    ada.web_url = "https://dots.example"
    async with playing(ada, size=PHONE) as user:
        await opened(user, on_board("2x2/b1d1"))
        await user.tap("Set up")
        await user.draw("d1", "a2", "c2", "b3")
        for button in "Blue +1", "Turn", "Done", "More", "Share":
            await user.tap(button)
        await user.tap("Copy link")
        assert user.app.clipboard == "https://dots.example/board/2x2/b1b3a2c2/0-1/blue"
        await user.tap("y Copy")
        assert user.app.clipboard == "2x2/b1b3a2c2/0-1/blue"


async def test_a_paste_opens_and_a_wrong_one_changes_nothing(services):
    async with playing(services, Destination("board", game=game_of("2x2 b1"))) as user:
        await user.sees("1. b1")
        await user.press("i")
        await paste(user, "Red: [bold]\r3x3 b1\rb1")
        await user.sees("already drawn")
        await paste(user, THROWN + " " * MAX_PASTE)
        await user.sees("A paste must be under")
        assert user.page.game == game_of("2x2 b1")
        await paste(user, f"Red: Ada\r{THROWN}")
        await user.sees("Blue wins 5-4")
        await user.press("i", *"2x3/swedish", "enter")
        await user.sees("Red to draw")
        assert user.page.game == Game.of(parse_start("2x3/swedish"))


async def test_a_position_is_played_against_a_chosen_level(services, engine, monkeypatch):
    levels, move = [], engine.move
    monkeypatch.setattr(
        engine, "move", lambda game, level, **how: levels.append(level) or move(game, level, **how)
    )
    async with playing(services, size=PHONE) as user:
        await opened(user, on_board())
        for button in "More", "Play the AI", "Medium":
            await user.tap(button)
        await user.press("p")
        await user.sees("Your turn")
        await user.draw("g6")
        await user.until(lambda: user.page.state.game.score == (2, 2) and user.page.state.your_turn)
        assert set(levels) == {"medium"} and user.page.state.record.names[1] == "Medium"


@pytest.mark.slow
async def test_a_position_is_sent_to_a_friend_and_then_not_analysed(ada, bo):
    async with playing(ada) as user:
        await opened(user, on_board())
        await user.press("f")
        await user.tap("Make the room")
        await until(lambda: ada.online.inbox.offer)
        await bo.online.room(ada.online.inbox.offer.room, Terms(parse_start(CROSS)))
        await user.sees("Game 1")
        assert user.page.state.game.start == parse_start(CROSS)
        page = await opened(user, on_board())
        assert user.shows("There are no hints") and not page.stage.board.position.labels


async def test_the_board_survives_any_window_in_ascii(services):
    async with playing(services, depth="none", unicode=False) as user:
        await opened(user, AnalysisScreen(Game.of(Board(6, 6), range(9))))
        await user.press("c")
        for size in (10, 4), (32, 24), (66, 20), (48, 43):
            await user.resize(*size)
            assert user.shows("Too small") or user.shows("Set up")
        assert user.shows("Estimate") and "".join(user.terminal.written).isascii()


async def test_a_hint_says_who_wins_and_what_is_wrong_with_the_tempting_line(services):
    async with playing(services, Destination("classic", Board(3, 3), "friend")) as user:
        await user.draw(*THROWN.split()[1:17])
        await user.press("i")
        await user.sees("Hint: g6")
        panel = user.page.stage.plan.panel
        shown = " ".join(" ".join(row[panel.x :] for row in user.rows).split())
        assert "you win 7-2. e6 goes for the last 2 boxes, and so has to open the chain of 5." in shown
        assert {7, 8} < set(user.page.stage.board.position.marks)


async def test_the_word_and_the_link_each_have_a_key_that_copies_them(services):
    services.web_url = "https://dots.example"
    async with playing(services, Destination("board", game=game_of("2x2 b1")), (40, 20)) as user:
        await user.press("y", "y")
        assert user.app.clipboard == "2x2/b1/blue" and user.shows("l Link")
        await user.press("l")
        assert user.app.clipboard == "https://dots.example/board/2x2/b1/blue"
