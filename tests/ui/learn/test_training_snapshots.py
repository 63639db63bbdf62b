"""Pictures of the training screens. After a change, run with --snapshot-update, and look."""

from datetime import date
from functools import partial
from random import Random

import pytest

from dots_tui.games.queries import Games
from dots_tui.games.records import GameRecord, Live
from dots_tui.learn import puzzles
from dots_tui.learn.records import DAY_SECONDS
from dots_tui.learn.rush import Rush
from dots_tui.learn.trainer import puzzle_progress
from dots_tui.online.queries.ratings import POINTS_PER_MU, Ratings, Skill
from dots_tui.ui.screens.learn import drill, rush
from dots_tui.ui.screens.learn.lessons import LessonScreen
from dots_tui.ui.screens.learn.progress import ProgressScreen
from tests.support.games import THROWN, game_of
from tests.support.history import ended_classic
from tests.support.training import reviewed, tried
from tests.ui.driving import playing
from tests.ui.test_snapshots import every_size, looks, small_sizes  # noqa: F401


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
            await tried(services, (await puzzle_progress(services)).choose(puzzles.all_puzzles()), step)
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


@small_sizes
async def test_progress_on_a_server(ada, bo, database, looks, size):  # noqa: F811
    players, changes = (ada.account.profile.id, bo.account.profile.id), (60, 45, -40, 32, 30, -28, -25, 26)

    def play(tx):
        for day, change in enumerate(changes, -len(changes)):
            live = Live(None, rated=True, rating_changes=(change, -change))
            record = GameRecord(0, "online", game_of(THROWN), players, "person", live=live)
            Games(tx).add(record.ended(1 if change > 0 else 2, "resign", tx.now + day * DAY_SECONDS))
        Ratings(tx).put(Skill(players[0], 25 + sum(changes) / POINTS_PER_MU, 4, len(changes)))

    await database.write(play)
    async with playing(ada, size=size, depth="256") as user:
        user.app.open(ProgressScreen())
        await user.sees("Online rating 1600")
        await looks(user, "ratings")
