import asyncio
from collections import Counter
from dataclasses import replace
from itertools import combinations, pairwise
from random import Random
from statistics import fmean

import pytest

from dots_tui import belongings
from dots_tui.learn import progress
from dots_tui.learn.puzzles import all_puzzles
from dots_tui.learn.queries import Training
from dots_tui.learn.records import DAY_SECONDS, DayStreak, FirstTry
from dots_tui.learn.trainer import PuzzleProgress, PuzzleRating, count_today, puzzle_progress
from tests.support.admin import admin
from tests.support.databases import on_both_databases
from tests.support.training import tried

FIRST, SECOND, THIRD, FOURTH = all_puzzles()[:4]


def practised(strength, count, seed):
    """A player who solves a puzzle with the chance that Elo's formula gives. Returns the progress and the puzzles."""
    progress, random, seen = PuzzleProgress(seed), Random(seed), []
    for _ in range(count):
        seen.append(puzzle := progress.choose(all_puzzles()))
        won = random.random() < 1 / (1 + 10 ** ((puzzle.rating - strength) / 400))
        rating = progress.rating.after(puzzle.rating, won)
        progress = PuzzleProgress(
            seed, [*progress.tries, FirstTry(puzzle.number, 0, rating.mean, rating.deviation)]
        )
    return progress, seen


@pytest.mark.parametrize("strength", [1000, 1500, 1900])
def test_the_rating_finds_a_players_strength_and_the_puzzles_follow(strength):
    runs = [practised(strength, 30, seed) for seed in range(4)]
    assert abs(fmean(progress.rating.points for progress, _ in runs) - strength) < 150
    assert abs(fmean(puzzle.rating for _, seen in runs for puzzle in seen[-10:]) - strength) < 250
    assert all(len(set(seen)) == 30 and "?" not in str(progress.rating) for progress, seen in runs)


@pytest.mark.parametrize("strength", [600, 1200, 2000])
def test_the_first_ten_vary_their_ideas(strength):
    for seed in range(3):
        _, seen = practised(strength, 10, seed)
        assert len(Counter(puzzle.ideas[0] for puzzle in seen)) >= 5
        assert all(set(one.ideas).isdisjoint(then.ideas) for one, then in pairwise(seen))


def test_new_puzzles_come_first_then_missed_ones_and_those_just_shown_last():
    among, tries = (FIRST, SECOND, THIRD), [FirstTry(SECOND.number, 0, 1200, 200)]
    progress = PuzzleProgress(1, tries, frozenset({FIRST.item}))
    shown = []
    for _ in range(4):
        shown.append(progress.choose(among, shown))
    assert shown == [THIRD, SECOND, FIRST, THIRD]


async def test_only_a_first_try_changes_the_rating(services, database_url):
    (gain,) = await tried(services, FIRST, "solve")
    loss, *later = await tried(services, SECOND, "miss", "miss", "solve")
    assert gain > 0 > loss and later == [None, None]
    assert await tried(services, FIRST, "miss") == [None]
    progress = await puzzle_progress(services)
    assert progress.rating.points == PuzzleRating().points + gain + loss
    assert progress.completed == {FIRST.item, SECOND.item}


async def test_a_hint_is_a_failed_try_and_solves_nothing(services):
    loss, after = await tried(services, FIRST, "hint", "solve")
    progress = await puzzle_progress(services)
    assert (loss < 0, after, progress.completed, progress.days) == (True, None, set(), 0)


async def test_what_the_release_stored_as_solved_stays_solved_and_is_not_rated(services):
    await progress.complete(services, "puzzle:2")
    assert await tried(services, SECOND, "miss") == [None]
    assert (await puzzle_progress(services)).has_solved(SECOND)


@on_both_databases
async def test_two_windows_have_one_first_try(connect, database_url):
    windows = await connect(key="ada"), await connect(key="ada")
    changes = await asyncio.gather(*(tried(window, FIRST, "solve") for window in windows))
    assert changes.count([None]) == 1


async def test_a_streak_of_days_lasts_until_a_whole_day_is_missed(services, clock):
    clock.now, seen = 20_000 * DAY_SECONDS - 1, []
    for seconds, solves in (
        (0, True),
        (2, True),
        (60, True),
        (DAY_SECONDS, False),
        (DAY_SECONDS, False),
        (0, True),
    ):
        clock.advance(seconds)
        await tried(services, FIRST, "solve" if solves else "miss")
        progress = await puzzle_progress(services)
        seen.append((progress.days, progress.solved_today))
    assert seen == [(1, True), (2, True), (2, True), (2, False), (0, False), (1, True)]


def test_two_streaks_join_as_their_days_do():
    streaks = [DayStreak(last, days) for last in range(5, 11) for days in range(1, 5)]
    for pair in combinations(streaks, 2):
        days = {streak.last_day - back for streak in pair for back in range(streak.days)}
        length = next(back for back in range(20) if max(days) - back not in days)
        assert pair[0].joined(pair[1]) == pair[1].joined(pair[0]) == DayStreak(max(days), length)


@pytest.mark.parametrize("veteran_joins", [True, False])
async def test_linking_keeps_the_better_founded_rating_and_all_the_rest(
    connect, clock, database_url, veteran_joins
):
    veteran, novice = await connect(key="veteran"), await connect(key="novice")
    clock.now = 20_000 * DAY_SECONDS
    for puzzle in FIRST, SECOND, THIRD:
        await tried(veteran, puzzle, "solve")
    rating = (await puzzle_progress(veteran)).rating
    clock.advance(DAY_SECONDS)
    await tried(novice, FIRST, "miss")
    await tried(novice, FOURTH, "miss")
    await novice.backend.database.write(lambda tx: count_today(tx, novice.account.profile.id, rush=7))
    joiner, host = (veteran, novice) if veteran_joins else (novice, veteran)
    await belongings.link(joiner.account, await host.account.link_code())
    progress = await puzzle_progress(host)
    assert (progress.rating, len(progress.ratings), progress.days, progress.best_rush) == (rating, 3, 2, 7)
    assert not progress.is_new(FOURTH) and progress.has_solved(FIRST)
    (gain,) = await tried(host, all_puzzles()[4], "solve")
    assert (await puzzle_progress(host)).rating.points == rating.points + gain


async def test_a_deleted_profile_leaves_nothing_and_a_late_write_adds_nothing(
    connect, database, database_url
):
    ada = await connect(key="ada")
    gone = ada.account.profile.id
    await tried(ada, FIRST, "solve")
    await belongings.delete(ada.account)

    def late(tx):
        Training(tx).add_first_try(gone, FirstTry(2, 0, 1200, 200))
        count_today(tx, gone)
        return PuzzleProgress.read(tx, gone)

    assert await database.write(late) == PuzzleProgress(gone, [])


async def test_a_restored_backup_brings_it_back_under_the_players_new_id(
    connect, default_url, tmp_path, monkeypatch
):
    monkeypatch.setenv("DOTS_HOME", str(tmp_path))
    ada = await connect(key="ada")
    await tried(ada, FIRST, "solve")
    before = await puzzle_progress(ada)
    await admin(default_url, "backup", backup := tmp_path / "backup.db")
    await tried(ada, SECOND, "solve")
    await admin(default_url, "restore", backup)
    after = await puzzle_progress(await connect(key="ada"))
    assert after != before == replace(after, player_id=before.player_id)
