"""Two to four seats at one keyboard, on screen."""

import pytest

from dots_tui.destination import Destination
from dots_tui.notation import gamefile
from dots_tui.rules import Board
from dots_tui.solo.setup import Setup
from dots_tui.ui.screens import routes
from tests.ui.driving import playing, show

TIE = "b1 d1 a2 e2 b3 d3 c2 b5 d5 a4 e4 c4".split()  # noqa: SIM905
"""Among three, the first two take two boxes each."""
WINDOWS = [((80, 24), False), ((40, 20), False), ((46, 40), True), ((83, 22), True)]


def among(*seats):
    return Destination("classic", Board(2, 2), "friend", seats=seats)


async def push(user, label):
    """Taps the card's button, although the page behind it may show the same word."""
    await user.until(lambda: user.card)
    await user.painted()
    button = next(
        one for one in user.card.query("FlatButton") if str(one.label).startswith(label) and one.region
    )
    button.scroll_visible(animate=False, immediate=True)
    await user.painted()
    await user.tap_at(button.region.x + 1, button.region.y)


@pytest.mark.parametrize(("size", "touch"), WINDOWS)
async def test_seats_are_picked_or_typed_and_offered_again(services, size, touch):
    await services.account.switch("Gran")
    async with playing(services, Destination("classic"), size, touch=touch) as user:
        await user.tap("Options")
        for label in ("Friend", "4", "Red", "Gran", "Green", "Hard", "Blue"):
            await push(user, label)
        await user.press(*"GRAN", "enter")
        assert str(user.card.focused.label) == "GRAN"
        await push(user, "Play")
        await user.sees("GRAN has a seat already")
        await push(user, "GRAN")
        await user.press(*"[b]Bo, Jr", "enter")
        await push(user, "Play")
        await user.sees("Gran's turn")
        assert user.shows("[b]Bo, Jr") and user.page.state.record.seats == (
            "Gran",
            "[b]Bo, Jr",
            "hard",
            "Purple",
        )
        await user.draw("b1")
        await user.page.seat.new_game(Setup(opponent="friend", seats=("Gran", "Bo", "easy")))
        while not user.page.seat.state.record.over:
            seat = user.page.seat
            await seat.play(seat.state.game.empty_slots[0], seat.state.revision)
            await seat.settled()
        await user.page.seat.new_game(Setup())
        await user.sees("Your turn")
        await user.tap("Options")
        for label in ("Friend", "Last time: Gran, Bo, Easy", "Play"):
            await push(user, label)
        await user.until(lambda: user.page.state.record.seats == ("Gran", "Bo", "easy"))


@pytest.mark.parametrize(("size", "touch"), WINDOWS)
async def test_the_result_ranks_everyone_and_again_passes_the_opening_line(services, size, touch):
    async with playing(services, among("Ann", "李雷", "Abe"), size, touch=touch) as user:
        await user.draw(*TIE)
        await user.sees("0 wins")
        words = " ".join(user.text.split())
        assert all(row in words for row in ("1 An Ann 2 1 win", "1 李 李雷 2 1 win", "3 Ab Abe 0 0 wins"))
        assert user.shows("Shared first place") and not user.shows("Review")
        await push(user, "Again")
        await user.sees("李雷's turn")
        await user.draw(*TIE)
        await user.sees("2 wins")
        await push(user, "Replay")
        await user.sees("Line 0 of 12")
        await user.press("end")
        await user.sees("李雷 and Abe tied 2-2-0")


async def test_plain_friends_keep_a_tally_and_take_turns_to_open(services):
    async with playing(services, among()) as user:
        await user.draw(*TIE)
        await user.sees("Wins: Red 1 · Blue 0")
        await user.press("a")
        await user.sees("Blue's turn")
        assert user.shows("2×2 Friend")
        await user.draw("b1")
        await user.press("o", "p")
        assert user.card is None and len(user.page.state.game.lines) == 1


async def test_hint_review_and_analysis_say_that_they_are_for_two(services):
    async with playing(services, among("Ann", "Bo", "Cy")) as user:
        await user.press("i")
        await user.sees("Hints are for two players.")
        await user.draw(*TIE)
        await user.sees("0 wins")
        await user.press("r")
        await user.sees("Review is for two players.")
        await show(user, routes.page("games"))
        await user.tap("Ann, Bo, Cy")
        await user.sees("Line 0 of 12")
        await user.press("r", "a")
        assert user.shows("Review and analysis are for two players.") and user.shows("Line 0 of 12")


@pytest.mark.parametrize("unicode", [True, False])
async def test_without_colour_each_seats_boxes_have_their_own_texture(services, unicode):
    players = "".join(f"Player {seat}:\n" for seat in range(1, 5))
    file = gamefile.parse(f"{players}2x2/b1a2b3c2d1e2d3b5a4c4/0-1-1-1/purple d5 e4")
    async with playing(
        services, Destination("board", game=file.game, file=file), depth="none", unicode=unicode
    ) as user:
        await user.sees("Line 0 of 2")
        await user.press("end")
        await user.sees("1-1-1-1")
        beside = [user.rows[y][x + 1] for x, y in map(user.square, ("b2", "d2", "b4", "d4"))]
        assert len(set(beside)) == 4 and not user.shows("export")
