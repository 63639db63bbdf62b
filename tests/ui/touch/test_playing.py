"""What a phone does with its room, in a game."""

import pytest

from dots_tui.destination import Destination
from dots_tui.rules import Board
from tests.support.games import THROWN
from tests.ui.driving import PHONES, playing

UPRIGHT, TALL, SIDEWAYS, _ = PHONES
LINES = THROWN.split()[1:]


def friends(side):
    return Destination("classic", Board(side, side), "friend")


@pytest.mark.parametrize(("size", "touch"), [(UPRIGHT, True), ((48, 42), False)], ids=["touch", "ssh"])
async def test_a_hint_covers_no_button_and_does_not_move_the_board(services, size, touch):
    async with playing(services, friends(3), size, touch=touch) as user:
        await user.draw(*LINES[:15])
        place = user.page.stage.board.region
        await user.tap("Hint")
        await user.sees("you win 7-2")
        assert user.shows("Hint: c6") and user.shows("Options") and user.page.stage.board.region == place


@pytest.mark.parametrize(("size", "touch"), [((40, 20), False), ((90, 20), True)], ids=["narrow", "sideways"])
async def test_a_small_result_card_has_the_score_and_few_buttons_but_all_the_keys(services, size, touch):
    async with playing(services, Destination("classic", Board(3, 3), "friend"), size, touch=touch) as user:
        await user.draw(*LINES)
        assert user.shows("wins  {}–{}".format(*user.page.state.game.score))
        assert [str(one.label) for one in user.card.page_buttons if one.display] == ["Again", "Review"]
        await user.press("p")
        await user.sees("Line 0 of 24")


@pytest.mark.slow
async def test_turning_the_phone_keeps_the_board_large_and_the_players_in_sight(services):
    async with playing(services, friends(5), TALL, touch=True) as user:
        board = user.page.stage.board
        upright = board.geometry
        assert user.page.stage.plates.region.bottom <= board.region.y and user.shows(" B  Blue")
        await user.resize(*SIDEWAYS)
        await user.draw("b1")
        assert board.geometry == upright and user.shows(" B  Blue") and user.shows("Blue's turn")


@pytest.mark.slow
async def test_a_first_enter_shows_the_cursor_and_only_a_second_draws(services):
    async with playing(services, friends(3), UPRIGHT, touch=True) as user:
        await user.press("enter")
        assert user.shows("q Quit") and not user.page.state.game.lines
        await user.press("enter")
        assert len(user.page.state.game.lines) == 1


@pytest.mark.slow
async def test_help_offers_the_keys_only_to_someone_who_has_some(services):
    async with playing(services, size=UPRIGHT, touch=True) as user:
        await user.tap("Help")
        assert user.shows("Strategy") and not user.shows("Keys")
        await user.press("e")
        await user.sees("Move to an empty slot")
