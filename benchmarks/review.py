"""How long a whole game's review takes, and how much of it is exact: `python -m benchmarks.review`.

With `--release GAMES` it times `dots review --json` of 5x5 games beside the release's, less the time to start.
"""

import argparse
import asyncio
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random
from statistics import median

from benchmarks.release import release_checkout
from dots_tui.backend import Backend
from dots_tui.engine import Engine
from dots_tui.engine.levels import simple_line
from dots_tui.games.queries import Games
from dots_tui.games.records import GameRecord
from dots_tui.learn.analyst import analyse
from dots_tui.learn.review import Review
from dots_tui.learn.why import explain
from dots_tui.notation import gamefile
from dots_tui.rules import Board, Game
from dots_tui.storage import Database

GAMES = 3


async def timed(backend, record):
    started, review = time.perf_counter(), Review(record.game)
    await analyse(backend, review, record.id)
    analysed = time.perf_counter()
    for verdict in review.mistakes:
        game, values = review.positions[verdict.position], review.analyses[verdict.position].values
        await explain(backend.engine, game, verdict.slot, values, who=None, background=True)
    return analysed - started, time.perf_counter() - analysed, review.total - review.exact_from


def played(board, seed):
    game, random = Game.of(board), Random(seed)
    while not game.over:
        game = game.play(simple_line(game, "medium", random))
    return game


def command_seconds(game, folder, variables):
    with tempfile.TemporaryDirectory() as home:
        started = time.perf_counter()
        subprocess.run(
            [sys.executable, "-m", "dots_tui", "review", "-", "--json"],
            input=gamefile.write(gamefile.GameFile(game, {})).encode(),
            cwd=folder,
            env=os.environ | variables | {"DOTS_HOME": home, "DOTS_THREADS": "1"},
            stdout=subprocess.DEVNULL,
            check=True,
        )
        return time.perf_counter() - started


def beside_release(games):
    with release_checkout() as release:
        versions, tiny = [(Path(__file__).parents[1], {}), release], played(Board(2, 2), 0)
        starts = [min(command_seconds(tiny, *version) for _ in range(3)) for version in versions]
        ratios = []
        for seed in range(games):
            game = played(Board(5, 5), seed)
            now, then = (
                command_seconds(game, *one) - start for one, start in zip(versions, starts, strict=True)
            )
            ratios.append(now / then)
            print(f"{now:4.1f} s, and the release {then:4.1f} s: {now / then:.2f}", flush=True)
    print(f"Median {median(ratios):.2f}, worst {max(ratios):.2f}")


async def measure(backend, board, seed):
    game = played(board, seed)
    ended = GameRecord(0, "classic", game, (None, None), "medium").ended(game.winner, "boxes", 0)
    record = await backend.database.write(lambda tx: Games(tx).add(ended))
    first, explaining, exact = await timed(backend, record)
    await asyncio.sleep(0.1)  # Lets go of the first review, so that the second reads the database.
    again, *_ = await timed(backend, record)
    return first, again, exact, explaining / first


async def main():
    with tempfile.TemporaryDirectory() as folder:
        backend = Backend(Database(Path(folder) / "reviews.db"), Engine())
        await backend.engine.value(Game.of(Board(2, 2)), ms=None)
        print("size  exact lines (median)  first review (median, worst)  stored review  endings add")
        for board in Board(3, 3), Board(5, 5), Board(9, 9):
            measured = [await measure(backend, board, n) for n in range(GAMES)]
            first, again, exact, explaining = zip(*measured, strict=True)
            print(
                f"{board}   last {median(exact):3} of {board.slot_count:3}       "
                f"{median(first):5.1f} s, {max(first):5.1f} s              "
                f"{median(again) * 1000:3.0f} ms (1/{median(first) / median(again):.0f})  {median(explaining):.1%}"
            )
        await backend.engine.close()
        await backend.database.close()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--release", type=int, metavar="GAMES")
    if games := parser.parse_args().release:
        beside_release(games)
    else:
        asyncio.run(main())
