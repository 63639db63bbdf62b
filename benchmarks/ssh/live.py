"""How long a line takes to reach the opponent's screen, beside the key-to-paint time of an idle server."""

import argparse
import asyncio
from contextlib import AsyncExitStack
from random import Random

from benchmarks.ssh.bench import dots_server, percentile, run, spread
from benchmarks.ssh.players import CLASSIC, Player
from benchmarks.ssh.tables import Table
from tests.support.clients import RIGHT
from tests.support.databases import Postgres

IDLE_KEYS = 30


async def idle_key_to_paint(server, random):
    player, timings = await Player.join(server, CLASSIC), []
    for _ in range(IDLE_KEYS):
        await asyncio.sleep(random.uniform(0.5, 1.5))
        timings.append(await player.press(RIGHT))
    await player.leave()
    return timings


async def line_to_opponent(servers, games, seconds, random):
    """In each game, whoever is to move presses a key about once a second."""
    tables = [await Table().open(servers, f"table{index}", "10+5") for index in range(games)]
    timings = []

    async def play(table):
        while not table.game.over:
            timings.append(await table.move(random, pause=1))

    _, playing = await asyncio.wait([asyncio.create_task(play(table)) for table in tables], timeout=seconds)
    assert len(playing) == games, "A game ended early."
    for task in playing:
        task.cancel()
    return timings


async def main(options):
    random = Random(1)
    async with AsyncExitStack() as stack:
        if options.postgres:
            url = stack.enter_context(Postgres()).new_database()
            servers = [await stack.enter_async_context(dots_server(database=url)) for _ in range(2)]
        else:
            servers = [await stack.enter_async_context(dots_server())] * 2
        idle = await idle_key_to_paint(servers[0], random)
        print(f"Key to paint, idle server: {spread(idle)}", flush=True)
        lines = await line_to_opponent(servers, options.games, options.seconds, random)
        print(f"Line to opponent, {options.games} games: {spread(lines)}")
        print(f"Ratio of the medians: {percentile(lines, 0.5) / percentile(idle, 0.5):.1f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=50)
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--postgres", action="store_true", help="seat opponents on two different processes")
    run(main(parser.parse_args()))
