import asyncio
import re

import pytest

from dots_tui.destination import Destination
from dots_tui.notation import line_name, parse_start
from dots_tui.rules import Board, Start
from dots_tui.solo.classic import Suggestion
from dots_tui.solo.setup import Setup
from dots_tui.ui.board.slot import Slot
from tests.support.games import THROWN
from tests.support.history import ended_classic
from tests.support.play import play_out
from tests.ui.driving import click, playing, typed

FRIENDS = Destination("classic", Board(3, 3), "friend")


def lines(user):
    game = user.page.state.game
    return [line_name(game.board, slot) for slot in game.lines]


async def test_two_keys_draw_the_first_line(services):
    async with playing(services) as user:
        await user.pilot.press("c", "enter")
        await user.until(lambda: user.shows("Red 0 · Blue 0") and len(lines(user)) == 2)
        assert lines(user)[0] == "f5"


async def test_each_slot_is_a_widget_that_can_be_clicked(services):
    async with playing(services, FRIENDS) as user:
        await user.until(lambda: sum(bool(slot.region) for slot in user.page.query(Slot)) == 24)
        slot = next(slot for slot in user.page.query(Slot) if slot.name == "c4")
        await user.tap_at(*slot.region.offset)
        assert lines(user) == ["c4"]


async def test_arrows_hjkl_taps_and_typing_all_draw(services):
    async with playing(services, FRIENDS) as user:
        await user.press("right", "enter", "j", " ", "k", "h", "h", "enter")
        await user.draw("g6")
        await user.type(": B1 ")
        await user.press("enter")
        assert lines(user) == ["e4", "e6", "c2", "g6", "b1"]


async def test_the_fourth_side_wins_the_box_and_another_line(services):
    async with playing(services, FRIENDS) as user:
        await user.draw("b1", "a2", "b3", "c2")
        x, y = user.square("b2")
        assert user.rows[y][x] == "B"
        assert user.shows("Red 0 · Blue 1   Blue again!")


@pytest.mark.parametrize(
    ("entered", "reason"),
    [
        ("z9", "off the board"),
        ("-1", "not a line"),
        ("a1", "is a dot"),
        ("b2", "is a box"),
        ("b1", "already drawn"),
        ("", "Blue's turn"),
    ],
)
async def test_a_bad_typed_line_changes_nothing(services, entered, reason):
    async with playing(services, FRIENDS) as user:
        await user.draw("b1")
        await user.press(":", *entered, "enter")
        assert user.shows(reason)
        assert lines(user) == ["b1"]


@pytest.mark.parametrize("size", [(80, 24), (40, 20), (32, 12)])
async def test_dots_and_middles_draw_nothing_and_a_double_tap_draws_once(services, size):
    async with playing(services, Destination("classic", Board(2, 2), "friend"), size) as user:
        for square in ("a1", "c3", "b2", "d4"):
            await user.tap_at(*user.square(square))
        await user.tap_at(*user.square("b3"), times=2)
        assert lines(user) == ["b3"]


async def test_undo_while_the_computer_thinks_leaves_no_late_reply(services):
    services.pace = lambda: 3600
    async with playing(services, Destination("classic")) as user:
        await user.press("enter")
        assert user.shows("Blue's turn")
        await user.press("u")
        await user.page.seat.settled()
        await user.press("u")
        assert user.shows("no line of yours to take back")
        assert lines(user) == []


async def test_thinking_shows_after_a_delay(services, engine, monkeypatch):
    monkeypatch.setattr(engine, "move", lambda *_, **__: asyncio.Event().wait())
    async with playing(services, Destination("classic")) as user:
        await user.press("enter")
        await user.sees("Blue is thinking...")


@pytest.mark.parametrize("size", [(80, 24), (40, 20)])
async def test_a_hint_is_marked_and_explained_but_not_played(services, size):
    async with playing(services, Destination("classic", Board(2, 2), "friend"), size) as user:
        await user.draw("b1", "a2", "b3")
        await user.tap("Hint")
        await user.sees("Certain." if size[0] == 80 else "With best")
        name = line_name(Board(2, 2), user.page.stage.board.position.hint)
        x, y = user.square(name)
        assert user.shows(f"Hint: {name}") and user.rows[y][x] == "?"
        assert len(lines(user)) == 3 and user.shows("‹") and user.shows("Quit")
        await user.draw(name)
        assert not user.shows("Hint: ")


@pytest.mark.slow
@pytest.mark.parametrize("size", [(80, 24), (40, 20)])
async def test_a_hint_leads_to_its_lesson_and_is_played_out_beside_the_game(services, size):
    async with playing(services, Destination("classic", Board(3, 3), "friend"), size) as user:
        classic = user.page
        await user.draw(*THROWN.split()[1:17])
        assert not user.shows("Lesson")
        await user.press("i")
        await user.sees("Hint: g6")
        await user.tap("Lesson")
        await user.sees("The double-cross")
        await user.press("escape")
        await user.tap("p Play")
        await user.until(lambda: user.page is not classic and user.page.game.over)
        assert line_name(Board(3, 3), user.page.game.lines[16]) == "g6" and user.page.game.score == (7, 2)
        await user.press("escape")
        assert len(lines(user)) == 16
        await user.draw("g6")
        assert user.shows("New game") and not user.shows("Lesson")


@pytest.mark.slow
@pytest.mark.parametrize("size", [(80, 24), (40, 20)])
async def test_a_hint_that_waits_for_the_engine_to_start_says_so(services, held_start, size):
    async with playing(services, Destination("classic", Board(2, 2), "friend"), size) as user:
        await user.press("i")
        await user.sees("Preparing the engine...")
        held_start()
        await user.sees("Hint: ")
        assert not user.shows("Preparing")


@pytest.mark.parametrize("size", [(80, 24), (40, 20)])
async def test_the_third_loss_in_a_row_suggests_the_level_below_and_a_tap_takes_it(services, size):
    await ended_classic(services, "veteran- veteran-")
    await services.classic(Setup(Start(Board(3, 3)), "veteran"))
    async with playing(services, Destination("classic"), size) as user:
        seat = user.page.seat
        while not seat.state.record.over:
            values = (await services.backend.engine.line_values(seat.state.game, ms=None)).values
            await seat.play(min(values, key=values.get), seat.state.revision)
            await seat.settled()
        await user.sees("Try Club?")
        assert not user.shows("Harder")
        await user.tap("Easier")
        assert Setup.of(user.page.state) == Setup(Start(Board(3, 3)), "club") and user.card is None


@pytest.mark.parametrize(
    ("history", "level"), [("hard+ " * 3, "club"), ("hard- " * 3, "medium"), ("hard+ " * 2, "hard")]
)
async def test_one_key_takes_the_suggestion_if_there_is_one(services, history, level):
    await ended_classic(services, history)
    async with playing(services, Destination("classic")) as user:
        await user.press("escape", "t")
        assert user.page.state.record.opponent == level
        await user.press("t")
        assert user.page.state.record.opponent == level


async def test_chains_can_be_shown_and_hidden(services):
    async with playing(services, FRIENDS) as user:
        await user.draw("b1", "d1", "f1", "b3", "d3", "f3")
        await user.press("c")
        assert user.shows("1 long") and len(user.page.stage.board.position.marks) == 3
        await user.press("c")
        assert not user.page.stage.board.position.marks


async def test_new_game_asks_only_when_one_is_under_way(services):
    async with playing(services, FRIENDS) as user:
        await user.press("n")
        assert not user.shows("Start a new game?")
        await user.press("enter", "n", "enter")
        assert lines(user) == ["d3"]
        await user.press("n", "y")
        assert lines(user) == []


async def test_options_keep_the_game_for_a_level_and_ask_for_a_size(services):
    async with playing(services, Destination("classic")) as user:
        await user.press("enter", "o")
        await user.tap("Expert")
        await user.tap("Play")
        assert user.shows("5×5 Expert") and lines(user)[0] == "f5"
        await user.press("o")
        await user.tap("Friend")
        assert not user.shows("Difficulty")
        await user.tap("   9  ")
        assert user.shows("5×9 boxes, 6×10 dots")
        await user.tap("Play")
        await user.tap("Yes, new game")
        assert Setup.of(user.page.state) == Setup(Start(Board(5, 9)), "friend")


async def test_a_command_line_asks_before_it_replaces_a_game(services):
    async with playing(services, FRIENDS) as user:
        await user.draw("b1")
    async with playing(services, FRIENDS) as user:
        assert user.card is None and lines(user) == ["b1"]
    async with playing(services, Destination("classic", Board(4, 4))) as user:
        await user.sees("Start a new game?")
        await user.press("enter")
        assert lines(user) == ["b1"]


async def test_a_draw_and_undo_from_its_card(services):
    async with playing(services, Destination("classic", Board(2, 2), "friend")) as user:
        await user.draw("b1", "d1", "b3", "d3", "b5", "d5", "a2", "e2", "a4", "c2", "e4", "c4")
        assert user.shows("A draw")
        await user.press("u")
        assert user.card is None and len(lines(user)) == 11


@pytest.mark.parametrize("by", ["enter", "space", "tap"])
async def test_a_double_stroke_on_the_last_line_leaves_the_result_card_alone(services, by):
    async with playing(services, Destination("classic", Board(2, 2), "friend"), (40, 20)) as user:
        await user.draw("b1", "d1", "a2", "c2", "e2", "b3", "d3", "a4", "c4", "e4", "d5")
        x, y = user.square("b5")
        await user.press("left")
        if by == "tap":  # A finger's second tap is a little off.
            await user.burst(typed(click(x, y) + click(x + 1, y - 1)))
        else:
            await user.burst(typed({"enter": "\r", "space": " "}[by] * 3))
        assert len(lines(user)) == 12 and user.card.heading == "A draw"
        await user.press("enter")
        assert lines(user) == []


async def test_keys_typed_ahead_past_the_last_line_all_count(services):
    async with playing(services, Destination("classic", Board(2, 2), "friend")) as user:
        await user.draw("b1", "d1", "a2", "c2", "e2", "b3", "d3", "a4", "c4", "e4", "d5")
        await user.burst(typed(":b5\ro\r"))  # Options, then Play.
        assert lines(user) == [] and user.card is None


async def test_resizing_keeps_the_game(services):
    async with playing(services, Destination("classic", opponent="friend")) as user:
        await play_out([user.page.seat], 40)
        for size, shown in [((40, 15), "Red "), ((10, 4), "Too small"), ((200, 60), "Red ")]:
            await user.resize(*size)
            await user.sees(shown)
            if shown == "Too small":
                await user.press("enter", "u")
        assert len(lines(user)) == 40


async def test_nine_by_nine_fits_80_by_24_and_is_no_trap_on_a_phone(services):
    async with playing(services, Destination("classic", Board(9, 9), "friend")) as user:
        await user.draw("r19", "s18", "b1")
        assert lines(user) == ["r19", "s18", "b1"]
        await user.resize(40, 20)
        await user.sees("Too small")
        await user.tap("Options")
        await user.tap(" 3 ")
        assert user.shows("9×3 boxes")


async def test_an_arrow_key_sends_only_the_two_slots(services):
    async with playing(services, Destination("classic")) as user:
        await user.press("down")
        user.terminal.written.clear()
        await user.press("right")
        cells = re.sub(r"\x1b\[[\d;]*[Hm]|\n", "", "".join(user.terminal.written))
        assert sorted(cells) == sorted("─" * 7 + " · ")  # The slot that it left, and the one that it is on.


@pytest.mark.parametrize("size", [(80, 24), (40, 20)])
async def test_the_options_have_named_boards_and_keep_a_position(services, size):
    given = parse_start("3x3/b1a2c2b3/1-0/blue")
    async with playing(services, Destination("classic", given, "friend"), size) as user:
        await user.press("o")
        assert user.shows("Position") and user.shows("Cancel")
        await user.press("p")
        assert user.page.state.game.start == given and user.shows("Blue's turn")
        await user.press("o")
        await user.tap("Icelandic")
        await user.press("p")
        await user.sees("3×3 Icelandic Friend" if size[0] == 80 else "3×3 Friend")
        await user.until(lambda: user.page.state.game.start == parse_start("3x3/icelandic"))


async def test_a_button_follows_what_changed_while_it_was_being_mounted(services):
    """As the result card's do, when a suggestion arrives a moment after the game has ended."""
    async with playing(services, FRIENDS) as user:
        (button,) = user.page.buttons("easier")
        assert not button.display
        user.page.suggestion = Suggestion(level="easy", harder=False)
        await user.page.mount(button)
        assert button.display
