"""Pictures of the training screens. After a change, run with --snapshot-update, and look."""

from datetime import date
from functools import partial
from random import Random

import pytest

from dots_tui.play.learn import puzzles
from dots_tui.play.learn.records import DAY_SECONDS
from dots_tui.play.learn.rush import Rush
from dots_tui.play.learn.trainer import standing_of
from dots_tui.ui.screens.learn import drill, rush
from dots_tui.ui.screens.learn.lessons import LessonScreen
from tests.support.games import THROWN, game_of
from tests.support.history import ended_classic
from tests.support.training import reviewed, tried
from tests.ui.driving import playing
from tests.ui.test_snapshots import every_size, looks  # noqa: F401


@pytest.fixture(autouse=True)
def nothing_left_to_chance(monkeypatch, clock):
    clock.now = 1_780_000_000 - 3 * DAY_SECONDS
    monkeypatch.setattr(puzzles, "today", lambda: date(2026, 5, 28))
    monkeypatch.setattr(rush, "Rush", partial(Rush, random=Random(1)))
    monkeypatch.setattr(drill, "_LEAST_SECONDS", 3600)


@every_size
async def test_training(services, clock, looks, size):  # noqa: F811
    await ended_classic(services, "easy+ easy+ medium- medium+ medium+ hard+ club-")
    await reviewed(services, game_of(THROWN))
    for day in "solve miss miss", "solve solve miss solve", "solve solve solve miss solve":
        clock.advance(DAY_SECONDS)
        for step in day.split():
            await tried(services, (await standing_of(services)).choose(puzzles.all_puzzles()), step)
    async with playing(services, size=size, depth="256") as user:
        await looks(user, "puzzles", "p")
        await user.press("enter")
        await user.draw(user.page.puzzle.wins.split()[0])
        await looks(user, "puzzle")
        await looks(user, "rush", "escape", "down", "down", "enter", "enter")
        await looks(user, "mistake", "escape", "down", "enter")
        await looks(user, "progress", "escape", "down", "enter")
        await looks(user, "lessons", "escape", "escape", "e")
        await user.tap("Loops")
        await looks(user, "lesson")
        user.app.open(LessonScreen("parity"))
        await user.sees("Why the rule holds")
        await looks(user, "why")
