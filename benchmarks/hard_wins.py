"""How often a player keeps the win in 5x5 positions with 44 to 46 slots empty, where few lines do.

python -m benchmarks.hard_wins [expert veteran] [--ms 1000]
python -m benchmarks.hard_wins --find COUNT

Players are those of benchmarks.match. `--find` replaces the stored positions. They come from random safe lines,
and the solver alone picks them: at least one line wins, and at most a fifth of those on the board.
"""

import argparse
import asyncio
import json
from contextlib import AsyncExitStack
from itertools import count
from pathlib import Path
from random import Random

from tqdm import tqdm

from benchmarks.match import make_player, wilson_interval
from benchmarks.solver import safe_position
from dots_tui.engine.chains import Layout
from dots_tui.engine.solver import Solver
from dots_tui.notation import line_name, play_named
from dots_tui.rules import Board, Game

POSITIONS = Path(__file__).with_suffix(".jsonl")
BOARD = Board(5, 5)
MOST_CHAINS = 35
"""Most such positions have more, and take minutes to label."""
SAMPLE = 4
"""A position is dropped at once if one of so many random safe lines wins, as wins are the dearest to prove."""


def candidate(empty: int, random: Random) -> Game:
    while len(Layout.of(game := safe_position(BOARD, empty, random)).chains()) > MOST_CHAINS:
        pass
    return game


def few_winning_lines(solver: Solver, game: Game, random: Random) -> list[int]:
    """Empty if there are many."""
    layout, winning, slots = Layout.of(game), [], game.empty_slots
    random.shuffle(slots)
    for number, slot in enumerate(sorted(slots, key=game.is_safe, reverse=True)):
        if solver.line_at_least(layout, slot, 1):
            winning.append(slot)
        if winning and (number < SAMPLE or len(winning) > len(slots) / 5):
            return []
    return winning


def find(wanted: int) -> None:
    solver, random = Solver(256), Random("hard wins")
    with POSITIONS.open("w") as file, tqdm(total=wanted, unit="position") as bar:
        for number in count():
            game = candidate(44 + number % 3, random)
            if winning := few_winning_lines(solver, game, random):
                lines, wins = (
                    " ".join(line_name(BOARD, s) for s in slots) for slots in (game.lines, winning)
                )
                print(json.dumps({"lines": lines, "winning": wins}), file=file, flush=True)
                bar.update()
            if bar.n == wanted:
                return


async def measure(name: str, ms: int) -> str:
    positions, kept = [json.loads(line) for line in POSITIONS.read_text().splitlines()], 0
    async with AsyncExitStack() as stack:
        player = await make_player(name, ms, stack)
        for position in tqdm(positions, name, disable=None):
            slot = await player(play_named(Game.of(BOARD), position["lines"].split()))
            kept += line_name(BOARD, slot) in position["winning"].split()
    low, high = wilson_interval(kept, len(positions))
    return f"{name} kept {kept} of {len(positions)} wins ({low:.0%} to {high:.0%})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("players", nargs="*", default=["expert", "veteran"])
    parser.add_argument("--ms", type=int, default=1000)
    parser.add_argument("--find", type=int, metavar="COUNT")
    arguments = parser.parse_args()
    if arguments.find:
        find(arguments.find)
        return
    for name in arguments.players:
        print(asyncio.run(measure(name, arguments.ms)), flush=True)


if __name__ == "__main__":
    main()
