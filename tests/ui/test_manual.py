"""The examples of docs/screens.md work."""

import re
from pathlib import Path

import pytest

from dots_tui.destination import Destination
from dots_tui.rules import Board
from dots_tui.ui.screens import game, game_parts, page, top_bar
from dots_tui.ui.widgets import stage
from tests.ui.driving import playing, show


@pytest.fixture
def examples():
    manual = (Path(__file__).parents[2] / "docs/screens.md").read_text(encoding="utf-8")
    names = {
        name: one for module in (game, game_parts, page, top_bar, stage) for name, one in vars(module).items()
    }
    for code in re.findall(r"```python\n(.*?)```", manual, re.S):
        exec(code, names)
    return names


async def test_the_page(services, examples):
    async with playing(services) as user:
        await show(user, examples["GreetingScreen"]())
        assert user.shows(f"Hello, {services.account.profile.name}")
        await user.tap("Call me Ada")
        await user.sees("Hello, Ada")
        assert not user.shows("Call me")


async def test_the_game(services, examples):
    async with playing(services, Destination("classic", Board(2, 2), "friend")) as user:
        await show(user, examples["PlainScreen"]())
        await user.tap("First slot")
        assert user.shows("11 slots left") and user.shows("Blue's turn")
        await user.press(*"f" * 11)
        await user.sees("Review")
        await user.press("u")
        assert user.card is None and user.shows("slots left")
