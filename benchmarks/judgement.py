"""How well `win` foretells the result of fresh 5x5 positions after 18 random safe lines, which are then solved.

python -m benchmarks.judgement [--positions 600] [--ms 0 20]

With 0 ms the figure is the network's alone. The engine never sees the solver's table.
"""

import argparse
import asyncio
from random import Random

import numpy as np
from tqdm import tqdm

from benchmarks.solver import safe_position
from dots_tui.engine import Engine
from dots_tui.engine.chains import Layout
from dots_tui.engine.solver import Solver
from dots_tui.rules import Board, Game

BANDS = (0.1, 0.3, 0.5, 0.7, 0.9)


async def chances(games: list[Game], ms: int) -> np.ndarray:
    engine = Engine()
    try:
        return np.array([(await engine.value(game, ms=ms)).win for game in games])
    finally:
        await engine.close()


def pairs_ranked(wins: np.ndarray, won: np.ndarray) -> float:
    """The share of the pairs of a won and a lost position in which the won one has the higher chance."""
    return float((wins[won][:, None] > wins[~won]).mean())


def report(wins: np.ndarray, won: np.ndarray) -> None:
    samples = np.random.default_rng(0).integers(len(won), size=(1000, len(won)))
    low, high = np.quantile([pairs_ranked(wins[sample], won[sample]) for sample in samples], [0.025, 0.975])
    print(f"  pairs ranked rightly: {pairs_ranked(wins, won):.1%} ({low:.1%} to {high:.1%}, by bootstrap)")
    print(
        f"  winner named: {((wins > 0.5) == won).mean():.1%}; always naming the mover gets {won.mean():.1%}"
    )
    print(f"  Brier score: {((wins - won) ** 2).mean():.3f}; a constant gets {won.var():.3f}")
    bands = np.digitize(wins, BANDS)
    for band in np.unique(bands):
        inside = bands == band
        print(
            f"  {inside.sum():4} positions were given {wins[inside].mean():6.1%}, and {won[inside].mean():6.1%} are won"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--positions", type=int, default=600)
    parser.add_argument("--ms", type=int, nargs="+", default=[0, 20])
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    random, solver = Random(f"judgement {arguments.seed}"), Solver()
    games = [safe_position(Board(5, 5), 42, random) for _ in range(arguments.positions)]
    won = np.array([solver.at_least(Layout.of(game), 1) for game in tqdm(games, "Solving", disable=None)])
    for ms in arguments.ms:
        print(f"With {ms} ms:")
        report(asyncio.run(chances(games, ms)), won)


if __name__ == "__main__":
    main()
