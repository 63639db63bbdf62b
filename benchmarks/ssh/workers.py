"""A 3x3 review and a hint, alone and while guests of another address keep the engine's one worker busy."""

import argparse
import asyncio
import time
from contextlib import suppress
from random import Random
from statistics import median

from benchmarks.ssh.bench import dots_server, run
from dots_tui.notation import line_name
from dots_tui.rules import Board
from tests.support.clients import Terminal, TextClient, connect

PATIENCE = 20
GUESTS_ADDRESS = "127.0.0.2"


async def deeper(port, connection):
    async with await Terminal.open(port, "board 7x7", connection=connection) as terminal:
        while True:
            await asyncio.sleep(1)
            terminal.type("d")
            await asyncio.sleep(10)


async def hints(port, connection):
    async with await TextClient.open(port, connection=connection) as client:
        await client.ask("classic 6x6 friend")
        while True:
            await client.ask("hint", type="hint")


async def review(port, random):
    board = Board(3, 3)
    lines = [line_name(board, slot) for slot in random.sample(range(board.slot_count), board.slot_count)]
    async with connect(port) as connection:
        began = time.perf_counter()
        with suppress(TimeoutError):
            await connection.run("review -", input=f"3x3 {' '.join(lines)}", check=True, timeout=PATIENCE)
        return time.perf_counter() - began


async def hint(port, _random):
    async with await TextClient.open(port) as client:
        await client.ask("classic 3x3 friend")
        began = time.perf_counter()
        await client.ask("hint", type="hint")
        return time.perf_counter() - began


async def main(options):
    async with dots_server() as server:
        port, random, alone = server.port, Random(1), {}
        for load, guests in (deeper, 0), (deeper, 3), (hints, 3), (hints, 30):
            connections = [await connect(port, local_addr=(GUESTS_ADDRESS, 0)) for _ in range(guests)]
            tasks = [asyncio.create_task(load(port, connection)) for connection in connections]
            await asyncio.sleep(15 * bool(guests))
            for ask in review, hint:
                times = []
                for _ in range(options.times):
                    await asyncio.sleep(options.pause)
                    times.append(await ask(port, random))
                seconds = median(times)
                print(
                    f"A {ask.__name__} beside {guests} guests who ask for {load.__name__}: {seconds:.2f} s,"
                    f" {seconds / alone.setdefault(ask, seconds):.1f} times as long as alone",
                    flush=True,
                )
            for task in tasks:
                task.cancel()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--times", type=int, default=5, help="to take the median of")
    parser.add_argument("--pause", type=float, default=2, help="seconds before each")
    run(main(parser.parse_args()))
