"""Key-to-paint time for ordinary players while one other client floods the server, beside a quiet spell."""

import argparse
import asyncio
import itertools
from random import Random

from benchmarks.ssh.bench import dots_server, percentile, run, spread
from benchmarks.ssh.players import CLASSIC, Player
from tests.support.clients import RIGHT, connect

BYSTANDERS = 5


async def nothing(server):
    pass


async def paste(server):
    player = await Player.join(server, CLASSIC)
    player.type("x" * 1_000_000)
    return player.connection


async def arrows_in_a_huge_window(server):
    player = await Player.join(server, CLASSIC)
    player.channel.change_terminal_size(2000, 2000)
    player.type(RIGHT * 300_000)
    return player.connection


async def resizing(server):
    player = await Player.join(server, CLASSIC)
    for size in itertools.islice(itertools.cycle([(2000, 2000), (299, 99), (200, 60)]), 20_000):
        player.channel.change_terminal_size(*size)
    return player.connection


async def piped_commands(server):
    connection = await connect(server.port)
    process = await connection.create_process("text", stdout="/dev/null")
    process.stdin.write("classic 9x9 friend\n" + "board\n" * 200_000)
    return connection


async def measure(server, players, seconds):
    random, timings, cpu = Random(1), [], server.cpu

    async def press(player):
        while True:
            await asyncio.sleep(random.uniform(0.1, 0.3))
            timings.append(await player.press(RIGHT))

    _, pressing = await asyncio.wait(
        [asyncio.create_task(press(player)) for player in players], timeout=seconds
    )
    for task in pressing:
        task.cancel()
    return timings, (server.cpu - cpu) / seconds / 10


async def main(options):
    async with dots_server() as server:
        players, quiet = [await Player.join(server, CLASSIC) for _ in range(BYSTANDERS)], None
        for flood in (nothing, paste, arrows_in_a_huge_window, resizing, piped_commands):
            connection = await flood(server)
            timings, load = await measure(server, players, options.seconds)
            quiet = quiet or percentile(timings, 0.5)
            print(
                f"{flood.__name__.replace('_', ' ').capitalize()}: {spread(timings)}; {load:.0f}% of a core;"
                f" median {percentile(timings, 0.5) / quiet:.1f} times the quiet one",
                flush=True,
            )
            if connection:
                connection.abort()
            await server.settled()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=8, help="for each flood")
    run(main(parser.parse_args()))
