"""Plays two players against each other, sides alternating.

python -m benchmarks.match expert hard [--games 200] [--ms 200] [--size 5x5]
python -m benchmarks.match --ladder

A player is one of:
  easy, medium, hard, club, veteran, expert
  perfect-from-N     takes boxes and draws random safe lines, then is perfect from N empty slots
  open-spiel         OpenSpiel's MCTS bot
  LEVEL@COMMAND      any program that speaks the analysis protocol, such as "expert@dots engine"
"""

import argparse
import asyncio
import json
import math
import random
import shlex
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack

from tqdm import tqdm

from dots_tui.engine import LEVELS, Engine
from dots_tui.notation import line_name, parse_line, parse_size
from dots_tui.rules import Board, Game

Player = Callable[[Game], Awaitable[int]]
LADDER = list(zip(LEVELS[1:], LEVELS, strict=False))


async def make_player(name: str, ms: int, stack: AsyncExitStack) -> Player:
    if "@" in name:
        level, command = name.split("@", 1)
        return await program(level, shlex.split(command), ms, stack)
    if name == "open-spiel":
        from benchmarks.open_spiel_peer import mcts_line

        return lambda game: asyncio.to_thread(mcts_line, game, ms, random.getrandbits(31))
    engine = Engine()  # one each, so that neither gains from what the other has proved
    stack.push_async_callback(engine.close)
    if name in LEVELS:
        return lambda game: engine.move(game, name, ms=ms)
    if (empty := name.removeprefix("perfect-from-")).isdigit():
        return lambda game: perfect_from(int(empty), engine, game)
    raise SystemExit(f"{name} is not a player. See --help.")


async def perfect_from(empty: int, engine: Engine, game: Game) -> int:
    if len(game.empty_slots) > empty:
        return await engine.move(game, "medium")
    values = (await engine.line_values(game, ms=None)).values
    return random.choice([slot for slot in values if values[slot] == max(values.values())])


async def program(level: str, command: list[str], ms: int, stack: AsyncExitStack) -> Player:
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(*command, stdin=pipe, stdout=pipe)
    queries, answers = process.stdin, process.stdout
    assert queries and answers
    stack.push_async_callback(process.wait)
    stack.callback(queries.close)

    async def move(game: Game) -> int:
        lines = [line_name(game.board, slot) for slot in game.lines]
        query = {"size": str(game.board), "lines": lines, "ask": "move", "level": level, "ms": ms}
        queries.write(json.dumps(query).encode() + b"\n")
        answer = json.loads(await answers.readline() or "{}")
        if "line" not in answer:
            raise SystemExit(f"{shlex.join(command)} gave no line: {answer}")
        return parse_line(game.board, answer["line"])

    return move


async def play(board: Board, opener: Player, second: Player) -> Game:
    game = Game.of(board)
    while not game.over:
        game = game.play(await (opener if game.turn == 1 else second)(game))
    return game


def wilson_interval(wins: int, games: int) -> tuple[float, float]:
    """For the chance of a win, at 95% confidence."""
    z = 1.96
    centre, spread = wins + z * z / 2, z * math.sqrt(wins * (games - wins) / games + z * z / 4)
    return (centre - spread) / (games + z * z), (centre + spread) / (games + z * z)


async def match(first: str, second: str, board: Board, games: int, ms: int) -> str:
    outcomes: Counter[str] = Counter()
    margin = won_as_opener = 0
    async with AsyncExitStack() as stack:
        one, other = await make_player(first, ms, stack), await make_player(second, ms, stack)
        for number in (bar := tqdm(range(games), f"{first} v {second}", unit="game", disable=None)):
            side = number % 2
            score = (await (play(board, other, one) if side else play(board, one, other))).score
            lead = score[side] - score[1 - side]
            outcomes["won" if lead > 0 else "lost" if lead < 0 else "drawn"] += 1
            margin += lead
            won_as_opener += lead > 0 and not side
            bar.set_postfix(outcomes)
    low, high = wilson_interval(outcomes["won"], games)
    return (
        f"{first} v {second} on {board}: won {outcomes['won']}, drew {outcomes['drawn']}, lost {outcomes['lost']}; "
        f"{outcomes['won'] / games:.1%} ({low:.1%} to {high:.1%}); mean margin {margin / games:+.1f}; "
        f"won {won_as_opener} of {(games + 1) // 2} as the opener"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("players", nargs="*")
    parser.add_argument("--ladder", action="store_true", help="each level against the one below it")
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--ms", type=int, default=200, help="thinking time a line")
    parser.add_argument("--size", default="5x5")
    arguments = parser.parse_args()
    if len(arguments.players) != (0 if arguments.ladder else 2):
        parser.error("name two players, or use --ladder")
    for first, second in LADDER if arguments.ladder else [arguments.players]:
        board = parse_size(arguments.size)
        print(asyncio.run(match(first, second, board, arguments.games, arguments.ms)), flush=True)


if __name__ == "__main__":
    main()
