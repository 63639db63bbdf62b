"""Which lines a review marks in won 5x5 positions with 43 to 46 slots empty: those that lose, or that win?

python -m benchmarks.doubts
python -m benchmarks.doubts --find COUNT

`--find` replaces the stored positions. They come from random safe lines, and the solver labels three more
safe lines in each, since a gift is easier to judge. Each line is then reviewed as the last of a game, by an
engine that has seen nothing else, and so gets no help from later positions.
"""

import argparse
import asyncio
import json
import tempfile
from collections import Counter
from itertools import count
from pathlib import Path
from random import Random

from tqdm import tqdm

from benchmarks.match import wilson_interval
from benchmarks.solver import safe_position
from dots_tui.backend import Backend
from dots_tui.engine import Engine
from dots_tui.engine.chains import Layout
from dots_tui.engine.solver import Solver
from dots_tui.learn.analyst import analyse
from dots_tui.learn.estimates import doubt_at
from dots_tui.learn.review import Review
from dots_tui.notation import line_name, play_named
from dots_tui.rules import Board, Game
from dots_tui.storage import Database

POSITIONS = Path(__file__).with_suffix(".jsonl")
BOARD = Board(5, 5)
LINES = 3


def find(wanted: int) -> None:
    solver, random = Solver(512), Random("doubts")
    with POSITIONS.open("w") as file, tqdm(total=wanted, unit="position") as bar:
        for number in count():
            layout = Layout.of(game := safe_position(BOARD, 43 + number % 4, random))
            slots = random.sample(layout.lines()[1], LINES)
            wins = {line_name(BOARD, slot): solver.line_at_least(layout, slot, 1) for slot in slots}
            if any(wins.values()) or solver.at_least(layout, 1):
                lines = " ".join(line_name(BOARD, slot) for slot in game.lines)
                print(json.dumps({"lines": lines, "wins": wins}), file=file, flush=True)
                bar.update()
            if bar.n == wanted:
                return


async def is_marked(game: Game, database: Database) -> bool:
    engine, review, last = Engine(), Review(game), len(game.lines) - 1
    try:
        await engine.value(Game.of(Board(2, 2)), ms=None)
        work = asyncio.create_task(
            analyse(Backend(database, engine), review, progress=lambda done, _: done == 2 and work.cancel())
        )
        await asyncio.wait([work])
    finally:
        await engine.close()
    return review.verdicts[last].changes_result if last in review.verdicts else bool(doubt_at(review, last))


async def measure() -> None:
    positions, tally = [json.loads(line) for line in POSITIONS.read_text().splitlines()], Counter()
    with tempfile.TemporaryDirectory() as folder:
        database = Database(Path(folder) / "unused.db")
        for position in tqdm(positions, disable=None):
            for line, wins in position["wins"].items():
                game = play_named(Game.of(BOARD), [*position["lines"].split(), line])
                tally[wins, await is_marked(game, database)] += 1
        await database.close()
    for wins, kind in (False, "lose"), (True, "win"):
        marked, lines = tally[wins, True], tally[wins, True] + tally[wins, False]
        low, high = wilson_interval(marked, lines)
        print(f"Marked {marked} of {lines} lines that {kind}: {marked / lines:.0%} ({low:.0%} to {high:.0%})")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--find", type=int, metavar="COUNT")
    if wanted := parser.parse_args().find:
        find(wanted)
    else:
        asyncio.run(measure())
