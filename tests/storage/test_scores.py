import random
import secrets

import pytest

from dots_tui import belongings
from dots_tui.accounts.queries import Players
from dots_tui.games.queries import Games
from dots_tui.solo import hall
from dots_tui.solo.queries import DAY, SPANS, Scores, week_of
from tests.support.databases import on_both_databases
from tests.support.waiting import until

pytestmark = pytest.mark.usefixtures("database_url")

MONDAY = 1_798_416_000  # 2026-12-28, in a week that ends in the next year.


def add_player(tx, name):
    return Players(tx).add(name, [name]).id


def save_run(tx, player_id, streak, bot=False):
    run_id = Games(tx).add_run(player_id).id
    Scores(tx).save(run_id, streak)
    if bot:
        Scores(tx).mark_as_bot(run_id)
    return run_id


async def test_a_week_begins_on_monday_in_utc(database, clock):
    assert week_of(MONDAY + 7 * DAY - 1) == ("2026-W53", MONDAY)
    clock.now = MONDAY - 1
    await database.write(lambda tx: save_run(tx, add_player(tx, "Ada"), 3))
    clock.now = MONDAY
    assert await database.read(
        lambda tx: [len(Scores(tx).top(week, False, 9)) for week in (False, True)]
    ) == [
        1,
        0,
    ]


@pytest.mark.slow_variants
@pytest.mark.parametrize("seed", range(3))
async def test_ranks_match_a_plain_sort_through_saves_removals_and_deletions(database, clock, seed):
    chance, runs = random.Random(seed), {}
    clock.now = MONDAY - 6 * DAY
    players = await database.write(lambda tx: [add_player(tx, f"p{number}") for number in range(14)])
    for _ in range(90):
        clock.advance(chance.choice([0, 0.5, 1, 255, 3600, DAY // 3, DAY // 3]))
        player_id, roll = chance.choice(players), chance.random()
        if roll < 0.03:
            players.remove(player_id)
            runs = {run_id: run for run_id, run in runs.items() if run[0] != player_id}
            await database.write(lambda tx, gone=player_id: belongings.forget(tx, gone))
        elif roll < 0.2 and runs:
            run_id = chance.choice([*runs])
            del runs[run_id]
            await database.write(lambda tx, gone=run_id: Scores(tx).unsave(gone))
        else:
            run = (player_id, chance.randint(1, 4), chance.random() < 0.3)
            runs[await database.write(lambda tx, run=run: save_run(tx, *run))] = (*run, clock.now)

    def check(tx, this_week, bot):
        best = {}
        for run_id, (player_id, _, is_bot, at) in sorted(
            runs.items(), key=lambda r: (-r[1][1], r[1][3], r[0])
        ):
            if is_bot == bot and (not this_week or at >= week_of(clock.now)[1]):
                best.setdefault(player_id, run_id)
        top = Scores(tx).top(this_week, bot, 99)
        assert top and [row.run_id for row in top] == [*best.values()]
        assert [Scores(tx).row_of(row.player_id, this_week, bot) for row in top] == top

    await database.read(lambda tx: [check(tx, week, bot) for week in (False, True) for bot in (False, True)])


@on_both_databases
async def test_ties_rank_by_time_on_both_sides_of_every_tallys_edge(database, clock):
    edge = MONDAY - MONDAY % SPANS[0]
    for offset in sorted(
        side * span + nudge for span in SPANS for side in (-1, 0, 1) for nudge in (-0.5, 0, 1)
    ):
        clock.now = edge + offset
        await database.write(lambda tx: save_run(tx, add_player(tx, secrets.token_hex()), 1))
    top = await database.read(lambda tx: Scores(tx).top(False, False, 99))
    assert len(top) == 27
    assert (
        await database.read(lambda tx: [Scores(tx).row_of(row.player_id, False, False) for row in top]) == top
    )


async def test_my_row_shows_below_the_top_and_the_table_updates_while_open(database, services, monkeypatch):
    monkeypatch.setattr(hall, "TOP_ROWS", 2)
    me, tables = services.account.profile.id, []
    await database.write(
        lambda tx: [save_run(tx, add_player(tx, f"p{n}"), n + 2, bot=n == 4) for n in range(5)]
    )
    stop = await services.hall.follow(me, False, tables.append)
    await database.write(lambda tx: save_run(tx, me, 1))
    await until(lambda: len(tables) == 2)
    stop()
    assert [(row.rank, row.name) for row in tables[1]] == [(1, "p3"), (2, "p2"), (5, "Player"), (1, "p4")]
