"""What a Classic game counts as, after changes of level and Undo."""

import sqlite3
from contextlib import closing
from random import Random

import pytest

from dots_tui.engine import LEVELS
from dots_tui.learn.analyst import analyse
from dots_tui.learn.mistakes import SecondChance, mistakes_of, to_correct
from dots_tui.learn.progress import against_computer, strongest_beaten
from dots_tui.learn.review import Review
from dots_tui.rules import Board, Start
from dots_tui.solo.classic import Suggestion
from dots_tui.solo.setup import Setup
from dots_tui.storage import Database
from dots_tui.text.report import export_text
from tests.promises.test_stored_data import laid_out
from tests.support.admin import contents
from tests.support.games import THROWN, game_of
from tests.support.history import ended_classic

BOARD = Start(Board(3, 3))
GAME = game_of(THROWN)
"""Red errs with line 17. Line 19 opens the last chain, which any of the six left would do as well."""


async def play(seat, until_left=0, pick=min):
    await seat.settled()
    while len(seat.state.game.empty_slots) > until_left:
        await seat.play(pick(seat.state.game.empty_slots), seat.state.revision)
        await seat.settled()


async def counted(services):
    return {
        level: results.games for level, results in (await against_computer(services)).items() if results.games
    }


@pytest.fixture
def scripted(engine, monkeypatch):
    """Every level draws the lines of `GAME`. Once off its track, it takes what boxes it can."""

    async def move(game, *_, **__):
        if game == GAME.after(len(game.lines)):
            return GAME.lines[len(game.lines)]
        return max(game.empty_slots, key=lambda slot: sum(game.play(slot).score))

    monkeypatch.setattr(engine, "move", move)
    return lambda empty: next(slot for slot in GAME.lines if slot in empty)


async def test_a_win_over_easy_is_no_win_over_expert(services, scripted, database_url):
    seat = await services.classic(Setup(BOARD, "easy", side=2))
    await play(seat, 8, scripted)
    await seat.set_level("expert")
    await play(seat, 0, scripted)
    record = seat.state.record
    assert (record.winner, record.opponent) == (2, "expert") and "Red: Easy" in export_text(record)
    assert strongest_beaten(await against_computer(services)) == "easy"
    assert await counted(services) == {"easy": 1}


async def test_the_next_level_is_suggested_from_the_one_that_counts(services, scripted):
    await ended_classic(services, "easy+ easy+")
    seat = await services.classic(Setup(BOARD, "easy", side=2))
    await play(seat, 8, scripted)
    await seat.set_level("hard")
    await play(seat, 0, scripted)
    assert await seat.suggestion() == Suggestion("medium", harder=True)


@pytest.mark.slow_variants
@pytest.mark.parametrize("seeds", [range(6), range(6, 40)])
async def test_it_counts_against_the_weakest_level_with_a_line_on_the_board(
    services, engine, monkeypatch, seeds
):
    drawn_by, expected = {}, []

    async def move(game, level, **_):
        drawn_by[len(game.lines)] = level
        return game.empty_slots[0]

    monkeypatch.setattr(engine, "move", move)
    for random in map(Random, seeds):
        seat = await services.classic(Setup(Start(Board(2, 2)), random.choice(LEVELS), random.choice((1, 2))))
        await seat.settled()
        while not seat.state.record.over or random.random() < 0.5:
            chance = random.random()
            if seat.state.record.over or (chance < 0.25 and "undo" in seat.state.actions):
                await seat.undo()
            elif chance < 0.5:
                await seat.set_level(random.choice(LEVELS))
            else:
                await seat.play(random.choice(seat.state.game.empty_slots), seat.state.revision)
            await seat.settled()
        levels = [drawn_by[n] for n, mover in enumerate(seat.state.game.movers) if mover != seat.state.you]
        expected.append(min(levels, key=LEVELS.index))
        seat.close()
        assert await counted(services) == {level: expected.count(level) for level in expected}
    assert len(await services.archive.games_of(services.profile.id)) == len(seeds)


async def review(services, seat):
    await analyse(services.backend, Review(seat.state.game), seat.state.record.id)


async def end_otherwise(seat, lines, pick=max):
    while len(seat.state.game.empty_slots) < lines:
        await seat.undo()
    await play(seat, 0, pick)


def places(games):
    return [[(mistake.line_count, mistake.corrected) for mistake in found] for found in games]


async def test_a_game_that_is_finished_again_counts_once_and_keeps_its_corrections(
    services, scripted, database_url
):
    seat = await services.classic(Setup(BOARD, "easy"))
    await play(seat, 0, scripted)
    first = seat.state.record
    await review(services, seat)
    for pick in max, lambda empty: sorted(empty)[1], scripted:
        if waiting := to_correct(await mistakes_of(services)):
            drill = SecondChance(services, waiting[0])
            await drill.attempt(waiting[0].why.better)
            await drill.save()
        before, last = places(await mistakes_of(services)), seat.state.game
        await end_otherwise(seat, 6, pick)
        assert seat.state.game != last and places(await mistakes_of(services)) == before
        await review(services, seat)
        assert places(await mistakes_of(services)) == before and any(done for _, done in before[0])
        assert await services.archive.games_of(services.profile.id) == [seat.state.record]
        assert await counted(services) == {"easy": 1}
        assert (await services.archive.game(first.id)).game == first.game
    assert seat.state.record.id == first.id


async def test_the_last_ending_counts_until_there_is_another(services):
    seat = await services.classic(Setup(Start(Board(2, 2)), "friend"))
    await play(seat)
    await end_otherwise(seat, 2)
    latest = seat.state.record
    await seat.undo()
    await seat.new_game(Setup())
    assert await services.archive.games_of(services.profile.id) == [latest]


async def test_a_shared_ending_keeps_its_link(visit):
    ada, bo = await visit("ada"), await visit("bo")
    seat = await ada.classic(Setup(Start(Board(2, 2)), "friend"))
    await play(seat)
    await end_otherwise(seat, 2)
    shared = await ada.archive.share(seat.state.record.id)
    await end_otherwise(seat, 3)
    assert (await bo.archive.game(shared.id)).game == shared.game != seat.state.game
    assert await ada.archive.games_of(ada.profile.id) == [seat.state.record]


async def test_two_endings_from_a_release_become_one_game(tmp_path):
    path = laid_out(tmp_path, "0007", "local.db")
    with closing(sqlite3.connect(path)) as old, old:
        (lines,) = old.execute("SELECT lines FROM game WHERE id = 2").fetchone()
        *alike, one, other = lines.split()
        again = " ".join([*alike, other, one])
        old.execute(
            "UPDATE game SET (size, lines, match) = (SELECT size, ?, 2 FROM game WHERE id = 2) WHERE id = 3",
            [again],
        )
        old.executescript("DELETE FROM reviewed_position; DELETE FROM correction")
        for count in range(len(alike) - 1, len(alike) + 2):
            old.execute("INSERT INTO reviewed_position VALUES (2, ?, '{}', 1, NULL)", [count])
            old.execute("INSERT INTO correction SELECT min(id), 2, ? FROM player", [count])
    await (database := Database(path)).open()
    await database.close()
    stored = contents(str(path))
    assert [row["id"] for row in stored["game"] if row["superseded"]] == [2]
    for table, counts in ("reviewed_position", [-1, 0]), ("correction", [-1]):
        assert (
            sorted(row["line_count"] - len(alike) for row in stored[table] if row["game_id"] == 3) == counts
        )
