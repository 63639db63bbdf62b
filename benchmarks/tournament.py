"""Pairing a Swiss of 200, and how long that holds up the event loop: `python -m benchmarks.tournament`.

The baseline is the same transaction's unavoidable part: starting 100 games between players paired beforehand.
"""

import asyncio
import tempfile
import time
from functools import partial
from pathlib import Path
from random import Random
from statistics import median

from dots_tui.accounts.queries import Players
from dots_tui.games.queries import Games
from dots_tui.online.referee import Referee, start_game
from dots_tui.storage import Database
from dots_tui.tournaments import director
from dots_tui.tournaments.plan import parse_plan
from dots_tui.tournaments.queries import StoredTournaments, read_tournament

PLAYERS, PLAN = 200, parse_plan("swiss 9 5x5 5+3")


def enter(tx):
    players = [Players(tx).add(f"p{number}", [f"p{number}"]).id for number in range(PLAYERS)]
    StoredTournaments(tx).add("cup", PLAN, players[0])
    summary = StoredTournaments(tx).get("cup")
    for player_id in players:
        StoredTournaments(tx).add_entrant(summary, player_id, False)
    StoredTournaments(tx).update(summary, status="running")
    return players


def start_games(players, tx):
    for pair in zip(players[::2], players[1::2], strict=True):
        start_game(tx, pair, PLAN.terms)


def end_games(chance, tx):
    for record in Games(tx).live():
        Referee(tx, record.id).end(chance.choice([0, 1, 1, 1, 2, 2, 2]), "resign")


async def timed(work):
    """Seconds, CPU seconds, and the longest that a task on the loop went without a turn."""
    task, began, cpu, stall = asyncio.ensure_future(work), time.perf_counter(), time.process_time(), 0.0
    while not task.done():
        before = time.perf_counter()
        await asyncio.sleep(0.005)
        stall = max(stall, time.perf_counter() - before - 0.005)
    await task
    return time.perf_counter() - began, time.process_time() - cpu, stall


async def next_round(database):
    """As a server does it: it looks, settles the last round's games, pairs, and starts the next."""
    assert await database.read(partial(director.is_due, "cup"))
    await database.write(partial(director.advance, "cup"))


async def main():
    director.BREAK_SECONDS, chance, rounds, baselines = 0, Random(0), [], []
    with tempfile.TemporaryDirectory() as folder:
        database, plain = Database(Path(folder) / "cup.db"), Database(Path(folder) / "plain.db")
        await database.write(enter)
        players = await plain.write(enter)
        for _ in range(PLAN.length):
            baselines.append(await timed(plain.write(partial(start_games, players))))
            rounds.append(await timed(next_round(database)))
            for one in (database, plain):
                await one.write(partial(end_games, chance))
        standings = await timed(database.read(partial(read_tournament, "cup")))
        for one in (database, plain):
            await one.close()
    print("ms, median (worst)      elapsed       CPU           loop held up")
    for name, runs in (
        ("starting 100 games", baselines),
        ("a whole round", rounds),
        ("standings", [standings]),
    ):
        cells = (f"{median(run) * 1000:4.0f} ({max(run) * 1000:4.0f})" for run in zip(*runs, strict=True))
        print(f"{name:22}", *cells, sep="   ")
    ratio = median(run[1] for run in rounds) / median(run[1] for run in baselines)
    print(f"A round takes {ratio:.1f} times the CPU of starting its games.")


if __name__ == "__main__":
    asyncio.run(main())
