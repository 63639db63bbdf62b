from random import Random

import pytest

from dots_tui.play.destination import Destination
from dots_tui.rules import Board
from dots_tui.ui.screens.page import Page
from tests.ui.driving import playing


@pytest.mark.parametrize("size", [(80, 24), (40, 20)])
async def test_painting_only_the_board_after_a_step_gives_the_whole_picture(services, size):
    random = Random(1)
    async with playing(services, Destination("classic", Board(5, 5), "friend"), size) as user:
        await user.sees("Red's turn")
        for _ in range(60):
            await user.press(*random.choice([["enter"], ["enter", "enter"], []]))  # The second is refused.
            await user.press(random.choice(["up", "down", "left", "right"]))
            quick = user.page.canvas
            assert Page.painted(user.page, quick.theme).changes_since(quick) == ""
