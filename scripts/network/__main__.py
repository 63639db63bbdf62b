"""Makes the labels and trains the network, on one core: `python -m scripts.network FOLDER [--from WEIGHTS]`.

It needs the `train` extra. The folder keeps each stage's result, so a run that is stopped goes on from there.
The last weights are then shipped.
"""

import argparse
import shutil
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from random import Random

import numpy as np
import torch
from tqdm import trange

from dots_tui.engine.chains import LONG
from dots_tui.engine.solver import Solver
from dots_tui.engine.tree import WEIGHTS, Tree
from scripts.network.fit import fit
from scripts.network.labels import any_board, opening, solved_game, successors
from scripts.network.model import new_weights
from scripts.network.self_play import searched_game

SOLVED_FILES, SOLVED_GAMES = 8, 1500
SEARCHED_GAMES = 1000
FIRST_STEPS, FIRST_RATE = 2500, 0.02
FIRST_ROUNDS = [(4, 2000, 0.012), (6, 2000, 0.01), (8, 2000, 0.01), (8, 5000, 0.01)]
"""From scratch only. Each has its files of self-play, its steps of training, and their learning rate."""
ROUNDS = [(10, 12000, 0.003)]
ROUNDS_REMEMBERED = 4
"""Older rounds' chances came from a weaker network, so only their exact labels are kept."""


def labelled(path: Path, games: int, play: Callable[[Random], Iterator[np.ndarray]]) -> np.ndarray:
    if not path.exists():
        random = Random(path.stem.replace("-", " "))
        np.save(path, np.concatenate([rows for _ in trange(games, desc=path.stem) for rows in play(random)]))
    return np.load(path)


def train(path: Path, earlier: Path | None, rows: np.ndarray, steps: int, rate: float) -> None:
    if path.exists():
        return
    random, weights = np.random.default_rng(len(rows)), new_weights()
    if earlier:
        weights = {name: torch.from_numpy(values).float() for name, values in np.load(earlier).items()}
        # With one label a position, the forecast of the whole would learn its positions by heart.
        moves = np.flatnonzero(rows["exact"] & (rows["chains"] == 0) & (rows["length"] < LONG))
        rows = np.concatenate(
            [rows, successors(rows, random.choice(moves, np.count_nonzero(rows["chains"]) // 4))]
        )
    fit(weights, rows, steps, rate, random)
    np.savez_compressed(path, **{name: tensor.detach().half().numpy() for name, tensor in weights.items()})


def main(folder: Path, start: Path | None) -> None:
    torch.manual_seed(0)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    folder.mkdir(parents=True, exist_ok=True)
    solver, weights = Solver(16), start or folder / "weights-0.npz"

    def solved(random: Random) -> Iterator[np.ndarray]:
        return solved_game(solver, opening(any_board(random), random.randint(17, 25), random), random)

    exact = [labelled(folder / f"solved-{n + 1}.npy", SOLVED_GAMES, solved) for n in range(SOLVED_FILES)]
    train(weights, None, np.concatenate(exact), FIRST_STEPS, FIRST_RATE)
    searched = []
    for number, (files, steps, rate) in enumerate(ROUNDS if start else FIRST_ROUNDS + ROUNDS, 1):
        play = partial(searched_game, Tree(weights), solver)
        rows = np.concatenate(
            [labelled(folder / f"searched-{number}-{n + 1}.npy", SEARCHED_GAMES, play) for n in range(files)]
        )
        exact.append(rows[rows["exact"]])
        searched.append(rows[~rows["exact"]])
        earlier, weights = weights, folder / f"weights-{number}.npz"
        train(weights, earlier, np.concatenate(exact + searched[-ROUNDS_REMEMBERED:]), steps, rate)
    shutil.copy(weights, WEIGHTS)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--from", dest="start", type=Path, metavar="WEIGHTS", help="train these further")
    arguments = parser.parse_args()
    if arguments.start and not arguments.start.is_file():
        parser.error(f"{arguments.start} is not a file")
    main(arguments.folder, arguments.start)
