"""Writes the puzzle file: `python -m scripts.make_puzzles`.

Only the seed and exact values decide what comes out, so any correct solver on any machine gives the same file.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import islice, product
from random import Random

from dots_tui.engine.captures import settle
from dots_tui.engine.chains import LONG, Layout, structure
from dots_tui.engine.solver import Solver
from dots_tui.learn.drill import MOST_EMPTY
from dots_tui.learn.review import final_margins
from dots_tui.notation import line_name
from dots_tui.rules import Board, Game
from scripts.grade_puzzles import game_of, write_graded

SEED = 1889
BOARDS = (Board(3, 3), Board(3, 4), Board(4, 4), Board(4, 5), Board(5, 5))
PER_BOARD = 75
PER_IDEA = 14
"""On one board, so that the common ideas do not crowd out the rare."""


def gift(game: Game, slot: int) -> int:
    return settle(Layout.of(game.play(slot))).boxes


def obvious_lines(game: Game) -> list[int]:
    """What a beginner draws: a line that takes a box, or else one that gives away the fewest."""
    if closing := [slot for slot in game.empty_slots if game.closes(slot)]:
        return closing
    gifts = {slot: gift(game, slot) for slot in game.empty_slots}
    return [slot for slot in gifts if gifts[slot] == min(gifts.values())]


def ideas_of(game: Game, slot: int, obvious: int) -> list[str]:
    """What the winning line does that the obvious one does not."""
    layout, after = Layout.of(game), structure(game.play(slot))
    if game.closes(slot):
        return []
    if game.closes(obvious):
        return {2: ["double-cross"], 4: ["loop"]}.get(gift(game, slot), [])
    if game.is_safe(slot):
        instead = structure(game.play(obvious))
        joined = [chain for chain in after.long_chains if _parts(layout, chain.boxes) >= 2]
        found = {
            "parity": after.favoured == game.turn != instead.favoured,
            "merge": bool(joined),
            "counting": not after.safe_lines and bool(instead.safe_lines),
        }
        return [idea for idea in found if found[idea]]
    chain = layout.chain_through(slot)
    found = {
        "middle": len(chain.boxes) == gift(game, slot) == LONG - 1 and slot == chain.opening,
        "sacrifice": game.is_safe(obvious),
        "bigger-gift": not game.is_safe(obvious) and gift(game, slot) > gift(game, obvious),
    }
    if not game.is_safe(obvious) and obvious not in chain.slots:
        found["middle"] = False
    return [idea for idea in found if found[idea]]


def _parts(layout: Layout, boxes: tuple[int, ...]) -> int:
    """How many separate chains these boxes were in."""
    return sum(bool(set(chain.boxes) & set(boxes)) for chain in layout.chains())


def breadth(puzzle: dict[str, object]) -> int:
    """From 0 to 2, by how many choices remain. It orders the file, whose rows must stay where they are."""
    choices = len(settle(Layout.of(game_of(puzzle))).rest.chains())
    return (choices > 4) + (choices > 8)


def as_puzzle(game: Game, margins: dict[int, int]) -> dict[str, object] | None:
    wins = [slot for slot in margins if margins[slot] > 0]
    if not 1 <= len(wins) <= 2 or len(margins) < 6:
        return None
    obvious = obvious_lines(game)
    losing = [slot for slot in obvious if margins[slot] < 0]
    if 3 * len(losing) < 2 * len(obvious):
        return None
    first, last = (ideas_of(game, slot, losing[0]) for slot in (wins[0], wins[-1]))
    if not (ideas := [idea for idea in first if idea in last]):
        return None
    board = game.board
    return {
        "size": str(board),
        "lines": " ".join(line_name(board, slot) for slot in game.lines),
        "wins": " ".join(line_name(board, slot) for slot in wins),
        "obvious": line_name(board, losing[0]),
        "ideas": " ".join(ideas),
    }


def played(board: Board, solver: Solver, random: Random) -> Iterator[tuple[Game, dict[int, int]]]:
    """The late positions of a game of random safe lines and then best ones, with their final margins."""
    game = Game.of(board)
    while not game.over:
        choices = [slot for slot in game.empty_slots if game.is_safe(slot)]
        if len(choices) <= 12 and len(game.empty_slots) <= MOST_EMPTY:
            margins = final_margins(game, solver.line_values(game))
            yield game, margins
            if not choices or any(map(game.closes, margins)):
                choices = [slot for slot in margins if margins[slot] == max(margins.values())]
        choices = choices or obvious_lines(game)
        game = game.play(choices[int(random.random() * len(choices))])


def shape(game: Game) -> tuple[tuple[int, int], ...]:
    """The same for positions that mirror or rotate into each other."""
    width, height = 2 * game.board.cols, 2 * game.board.rows
    squares = [game.board.slot_square(slot) for slot in game.empty_slots]
    views = [[(abs(a - x), abs(b - y)) for x, y in squares] for a, b in product((0, width), (0, height))]
    if width == height:
        views += [[(y, x) for x, y in view] for view in views]
    return min(tuple(sorted(view)) for view in views)


def generate(board: Board, solver: Solver) -> Iterator[dict[str, object]]:
    """At most one puzzle from each game."""
    random, seen, counts = Random(f"{SEED} {board}"), set(), Counter[str]()
    while True:
        found = [(game, as_puzzle(game, margins)) for game, margins in played(board, solver, random)]
        fresh = [(str(p["ideas"]).split()[-1], shape(game), p) for game, p in found if p]
        for idea, key, puzzle in sorted(fresh, key=lambda entry: counts[entry[0]]):
            if counts[idea] < PER_IDEA and key not in seen:
                counts[idea] += 1
                seen.add(key)
                yield puzzle
                break


def main() -> None:
    solver = Solver()
    by_board = [list(islice(generate(board, solver), PER_BOARD)) for board in BOARDS]
    mixed = [puzzle for round_ in zip(*by_board, strict=True) for puzzle in round_]
    write_graded(sorted(mixed, key=breadth), solver)


if __name__ == "__main__":
    main()
