"""Rates each puzzle by how often the computer's levels fail it: `python -m scripts.grade_puzzles`.

Every try is seeded and has no time limit, so any machine gives the same ratings. No puzzle changes its row.
"""

import json
from functools import cache, partial
from pathlib import Path
from random import Random

from dots_tui.engine import LEVELS
from dots_tui.engine.club import SKILLS, shortlist
from dots_tui.engine.counting import best_of
from dots_tui.engine.levels import simple_line
from dots_tui.engine.solver import Solver
from dots_tui.learn import puzzles
from dots_tui.learn.drill import plainest_best
from dots_tui.learn.review import final_margins
from dots_tui.notation import parse_size, play_named
from dots_tui.rules import Game

PATH = Path(puzzles.__file__).with_name(puzzles.FILE)
GRADERS = [level for level in LEVELS if level != "expert"]
"""Expert solves positions of this size outright, and so fails none."""
TRIES = 20
LOWEST, POINTS_A_LEVEL = 400, 400


def line_of(level: str, game: Game, solver: Solver, random: Random) -> int:
    if level not in SKILLS:
        return simple_line(game, level, random)
    lines = shortlist(game, SKILLS[level], random)
    return best_of(solver, game, lines) if lines.slots[1:] else lines.slots[0]


def failures(start: Game, solver: Solver) -> dict[str, float]:
    """For each level, from 0 to 1. Finding the line and later losing the win is half a failure."""
    values = cache(partial(_values, solver, start))

    def failure(level: str, random: Random) -> float:
        game = start
        while not game.over and 2 * game.score[start.turn - 1] <= game.board.box_count:
            margins = final_margins(game, values(game.drawn))
            if game.turn != start.turn:
                slot = plainest_best(game, margins)
            elif margins[slot := line_of(level, game, solver, random)] <= 0:
                return 1 if game is start else 0.5
            game = game.play(slot)
        return 0

    return {
        level: sum(failure(level, Random(f"{start.drawn} {level} {n}")) for n in range(TRIES)) / TRIES
        for level in GRADERS
    }


def _values(solver: Solver, start: Game, drawn: int) -> dict[int, int]:
    """They depend on the drawn slots alone, whoever drew them."""
    return solver.line_values(start.play(*(slot for slot in start.empty_slots if drawn >> slot & 1)))


def rating_of(game: Game, solver: Solver) -> int:
    return round(LOWEST + POINTS_A_LEVEL * sum(failures(game, solver).values()))


def game_of(row: dict[str, object]) -> Game:
    return play_named(Game.of(parse_size(str(row["size"]))), str(row["lines"]).split())


def write_graded(rows: list[dict[str, object]], solver: Solver) -> None:
    for row in rows:
        row["rating"] = rating_of(game_of(row), solver)
    PATH.write_text("".join(json.dumps(row) + "\n" for row in rows))
    print(f"Wrote {len(rows)} puzzles to {PATH}")


if __name__ == "__main__":
    write_graded([json.loads(row) for row in PATH.read_text().splitlines()], Solver())
