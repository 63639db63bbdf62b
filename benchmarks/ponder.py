"""What Expert gains by thinking on the opponent's time: `python -m benchmarks.ponder`.

On 5x5, the opponent thinks and then draws a random safe line. How often is the winner then proved in a second?
"""

import argparse
from contextlib import suppress
from random import Random

from tqdm import trange

from dots_tui.engine.chains import Layout
from dots_tui.engine.expert import ponder
from dots_tui.engine.levels import simple_line
from dots_tui.engine.solver import Solver, Unsolved
from dots_tui.engine.timing import TimeLimit
from dots_tui.rules import Board, Game


def proved_in_a_second(solver: Solver, game: Game) -> bool:
    with solver.until(TimeLimit(1).past(1)), suppress(Unsolved):
        solver.at_least(Layout.of(game), 1)
        return True
    return False


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--positions", type=int, default=20)
    parser.add_argument("--empty", type=int, default=44, help="slots, when Expert is to move")
    parser.add_argument("--seconds", type=float, default=5, help="that the opponent thinks")
    arguments = parser.parse_args()
    random, cold, prepared = Random(1), 0, 0
    for _ in trange(arguments.positions, unit="position", disable=None):
        game = Game.of(Board(5, 5))
        while len(game.empty_slots) > arguments.empty:
            before, game = game, game.play(simple_line(game, "medium", random))
        cold += proved_in_a_second(Solver(), game)
        ponder(solver := Solver(), before, TimeLimit(arguments.seconds))
        prepared += proved_in_a_second(solver, game)
    print(f"Of {arguments.positions} positions: {cold} proved without pondering, {prepared} with it")


if __name__ == "__main__":
    main()
