"""The solver's time and nodes on fresh 5x5 positions, by the number of empty slots.

python -m benchmarks.solver [--baseline PROGRAM] [--open-spiel] [--empty 38 39 40 41 42] [--each 10]
python -m benchmarks.solver --boards 2x2 3x3 3x4

The baseline is a program that reads "value ROWS COLS BITS", with a 0 or 1 for each slot,
and prints "VALUE NODES MICROSECONDS". Every answer is compared with the solver's.
All times are CPU time, except that --threads compares times by the clock, and so needs idle cores.
"""

import argparse
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from tqdm import tqdm

from dots_tui.engine.chains import Layout
from dots_tui.engine.levels import simple_line
from dots_tui.engine.solver import Solver, Unsolved
from dots_tui.engine.timing import TimeLimit
from dots_tui.notation import parse_size
from dots_tui.rules import Board, Game


@dataclass
class Result:
    value: int
    nodes: int
    seconds: float


Program = Callable[[Game], Result]


def safe_position(board: Board, empty: int, random: Random) -> Game:
    """Random safe lines, as the opening of a game between careful players."""
    while True:
        game = Game.of(board)
        while len(game.empty_slots) > empty and (safe := Layout.of(game).lines()[1]):
            game = game.play(random.choice(safe))
        if len(game.empty_slots) == empty:
            return game


def ours(solver: Solver, clock: Callable[[], float] = time.process_time) -> Program:
    def solve(game: Game) -> Result:
        nodes, started = solver.nodes, clock()
        value = solver.value(game)
        return Result(value, solver.nodes - nodes, clock() - started)

    return solve


def baseline(program: str) -> Program:
    process = subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def solve(game: Game) -> Result:
        assert process.stdin and process.stdout
        bits = "".join("01"[game.is_drawn(slot)] for slot in range(game.board.slot_count))
        print("value", game.board.rows, game.board.cols, bits, file=process.stdin, flush=True)
        value, nodes, microseconds = map(int, process.stdout.readline().split())
        return Result(value, nodes, microseconds / 1e6)

    return solve


def open_spiel(game: Game) -> Result:
    from benchmarks.open_spiel_peer import alpha_beta

    started = time.process_time()
    return Result(alpha_beta(game), 0, time.process_time() - started)  # it does not count nodes


def late_position(board: Board, empty: int, random: Random) -> Game:
    """Safe lines run out at about 28 empty slots on 5x5. After that, Medium's way of playing goes on."""
    game = Game.of(board)
    while len(game.empty_slots) > empty:
        game = game.play(simple_line(game, "medium", random))
    return game


def compare(arguments: argparse.Namespace) -> None:
    random, board = Random(arguments.seed), parse_size(arguments.size)
    make = late_position if arguments.open_spiel else safe_position
    games = [make(board, empty, random) for _ in range(arguments.each) for empty in arguments.empty]

    def start() -> dict[str, Program]:
        if arguments.threads > 1:
            team, alone = Solver(arguments.table_mb, threads=arguments.threads), Solver(arguments.table_mb)
            return {"dots": ours(team, time.perf_counter), "one thread": ours(alone, time.perf_counter)}
        programs = {"dots": ours(Solver(arguments.table_mb))}
        programs |= {"baseline": baseline(arguments.baseline)} if arguments.baseline else {}
        return programs | ({"OpenSpiel": open_spiel} if arguments.open_spiel else {})

    programs = start()
    results: dict[str, list[Result]] = {name: [] for name in programs}
    for game in tqdm(games, unit="position", disable=None):
        for name, solve in programs.items():
            results[name].append(solve(game))
            if results[name][-1].value != results["dots"][-1].value:
                sys.exit(f"{name} disagrees on the lines {game.lines}")
        programs = start() if arguments.cold else programs
    print("empty program     median ms   total s  median nodes  time ÷ dots  median ratio")
    for empty in [*arguments.empty, "all"]:
        chosen = [index for index, game in enumerate(games) if empty in (len(game.empty_slots), "all")]
        our_total = sum(results["dots"][index].seconds for index in chosen)
        for name in programs:
            seconds = [results[name][index].seconds for index in chosen]
            nodes = statistics.median(results[name][index].nodes for index in chosen)
            times = f"{statistics.median(seconds) * 1000:10.1f} {sum(seconds):9.2f}"
            ratio = statistics.median(
                results[name][index].seconds / results["dots"][index].seconds for index in chosen
            )
            print(
                f"{empty:>5} {name:10} {times} {nodes:13,.0f} {sum(seconds) / our_total:12.2f} {ratio:13.2f}"
            )


def empty_boards(arguments: argparse.Namespace) -> None:
    for size in arguments.boards:
        solver = Solver(arguments.table_mb)
        try:
            with solver.until(TimeLimit(arguments.minutes * 60).past(1)):
                result = ours(solver)(Game.of(parse_size(size)))
            print(f"{size}: {result.value:+}, {result.nodes:,} nodes, {result.seconds:.2f} s", flush=True)
        except Unsolved:
            print(f"{size}: not solved, {solver.nodes:,} nodes", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--threads", type=int, default=1, help="compare this many with one, and nothing else")
    parser.add_argument("--baseline", metavar="PROGRAM")
    parser.add_argument("--open-spiel", action="store_true", help="its alpha-beta; keep --empty under 14")
    parser.add_argument("--size", default="5x5")
    parser.add_argument("--empty", type=int, nargs="+", default=[38, 39, 40, 41, 42])
    parser.add_argument("--each", type=int, default=10, help="positions for each number of empty slots")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--cold", action="store_true", help="empty every table before each position")
    parser.add_argument("--table-mb", type=int, default=128)
    parser.add_argument("--boards", nargs="+", metavar="SIZE", help="solve these empty boards instead")
    parser.add_argument("--minutes", type=float, default=30, help="the limit for each of --boards")
    arguments = parser.parse_args()
    if arguments.boards:
        empty_boards(arguments)
    else:
        compare(arguments)


if __name__ == "__main__":
    main()
