"""The screens' text, cell for cell. After a deliberate change, run with --snapshot-update."""

import pytest

from dots_tui.play.destination import Destination
from dots_tui.rules import Board
from tests.ui.driving import playing

pytestmark = pytest.mark.parametrize("size", [(80, 24), (40, 20)], ids=["80x24", "40x20"])


async def test_home(services, size, snapshot):
    async with playing(services, size=size) as user:
        await user.sees("Player")
        assert user.text == snapshot


async def test_streak_before_start(services, size, snapshot):
    async with playing(services, Destination("streak"), size) as user:
        await user.sees("Start")
        assert user.text == snapshot


async def test_classic_and_its_result(services, size, snapshot):
    async with playing(services, Destination("classic", Board(2, 2), "friend"), size, "none") as user:
        await user.draw("b1", "d1", "b3", "d3", "b5", "d5", "a2", "e2", "a4", "c2")
        assert user.text == snapshot
        await user.draw("e4", "c4")
        assert user.text == snapshot
