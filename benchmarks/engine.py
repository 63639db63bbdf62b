"""How promptly the engine answers: `python -m benchmarks.engine`. It uses one worker."""

import asyncio
import time
from collections.abc import Awaitable
from random import Random
from statistics import fmean, median

from dots_tui.engine import Engine
from dots_tui.engine.club import SKILLS
from dots_tui.engine.levels import simple_line
from dots_tui.rules import Board, Game

LIMIT_MS = 100
CROWD = 20


def report(name: str, seconds: list[float]) -> None:
    print(f"{name:44} median {median(seconds) * 1000:7.1f} ms, most {max(seconds) * 1000:7.1f} ms")


async def timed(query: Awaitable[object]) -> float:
    started = time.perf_counter()
    await query
    return time.perf_counter() - started


def simple_levels(board: Board) -> list[Game]:
    """Prints each level's CPU time a line. Returns positions from all through a game."""
    random = Random(1)
    for level in ("easy", "medium", "hard"):
        seconds = []
        for _ in range(10):
            game = Game.of(board)
            while not game.over:
                started = time.process_time()
                slot = simple_line(game, level, random)
                seconds.append(time.process_time() - started)
                game = game.play(slot)
        name, mean, most = f"{level} on {board}, CPU a line", fmean(seconds) * 1000, max(seconds) * 1000
        print(f"{name:44} mean {mean:9.2f} ms, most {most:7.1f} ms")
    return [game.after(board.slot_count * step // 20) for step in range(13)]


async def counting_levels(engine: Engine, board: Board) -> None:
    for level in SKILLS:
        seconds = []
        for _ in range(10):
            game = Game.of(board)
            while not game.over:
                started = time.perf_counter()
                game = game.play(await engine.move(game, level))
                seconds.append(time.perf_counter() - started)
        report(f"a line of {level} on {board}", seconds)


async def main() -> None:
    games = simple_levels(Board(5, 5)) + simple_levels(Board(9, 9))
    engine, tiny, huge = Engine(), Game.of(Board(1, 1)), games[0]
    report("first answer", [await timed(engine.value(tiny, ms=None))])
    await counting_levels(engine, Board(9, 9))
    for ask in engine.hint, engine.value, engine.line_values:
        report(f"{ask.__name__} with ms={LIMIT_MS}", [await timed(ask(game, ms=LIMIT_MS)) for game in games])
    waits = []
    for game in games:
        for ask in engine.hint, engine.line_values:
            search = asyncio.ensure_future(ask(game, ms=60_000))
            await asyncio.sleep(0.05)
            search.cancel()
            waits.append(await timed(engine.value(tiny, ms=None)))
    report("next answer after a cancel", waits)
    waits = []
    for game in games[3:6] * 8:
        pondering = asyncio.ensure_future(engine.ponder(game, ms=3_600_000))
        await asyncio.sleep(0.05)
        waits.append(await timed(engine.value(tiny, ms=None)))
        await pondering
    report("an answer from a worker that was pondering", waits)
    crowd = asyncio.gather(*(timed(engine.move(huge, "expert", who=who)) for who in range(CROWD)))
    streak = [await timed(engine.move(Game.of(Board(3, 3), range(8)), "streak", match=6)) for _ in range(20)]
    report(f"{CROWD} Expert lines asked for at once", await crowd)
    report("a perfect Streak line meanwhile", streak)
    await engine.close()


if __name__ == "__main__":
    asyncio.run(main())
