"""What a player on the Classic 5x5 screen costs the server, beside the first release."""

import argparse
import asyncio
import itertools

from benchmarks.ssh.bench import dots_server, release_server, run
from benchmarks.ssh.players import CLASSIC, Player
from tests.support.clients import DOWN, LEFT, RIGHT, UP

WARM_UP_PLAYERS = 3
ARROWS = (RIGHT, DOWN, RIGHT, DOWN, LEFT, UP)


async def measure(server, count, keys, idle_seconds):
    async def join(number):
        joined = [await Player.join(server, CLASSIC) for _ in range(number)]
        await server.settled()
        return joined

    async def press_arrows(player, delay):
        await asyncio.sleep(delay)
        for key in itertools.islice(itertools.cycle(ARROWS), keys):
            await asyncio.gather(player.press(key), asyncio.sleep(1))

    async def idle(number):
        cpu = server.cpu
        await asyncio.sleep(idle_seconds)
        return {f"CPU with {number} idle, ms a second": (server.cpu - cpu) / idle_seconds}

    first = await join(WARM_UP_PLAYERS)
    for player in first:
        await player.press(RIGHT)
    await server.settled()
    figures = await idle(WARM_UP_PLAYERS)
    cpu, megabytes = server.cpu, server.megabytes
    players = await join(count)
    figures["CPU to connect, ms"] = (server.cpu - cpu) / count

    cpu, received = server.cpu, sum(player.received for player in players)
    await asyncio.gather(*(press_arrows(player, index / count) for index, player in enumerate(players)))
    await server.settled()
    figures["CPU a key, ms"] = (server.cpu - cpu) / (count * keys)
    figures["Bytes a key"] = (sum(player.received for player in players) - received) / (count * keys)
    figures["Memory a player, MB"] = (server.megabytes - megabytes) / count
    return figures | await idle(count + WARM_UP_PLAYERS)


async def main(options):
    results = []
    for make_server in (release_server, dots_server):
        async with make_server() as server:
            results.append(await measure(server, options.players, options.keys, options.idle_seconds))
    release, dots = results
    print(f"{'':34}{'release':>10}{'dots':>10}{'ratio':>10}")
    for name in release:
        ratio = f"{dots[name] / release[name]:.2f}" if release[name] else "-"
        print(f"{name:34}{release[name]:10.2f}{dots[name]:10.2f}{ratio:>10}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=25)
    parser.add_argument("--keys", type=int, default=24, help="arrow keys for each player, one a second")
    parser.add_argument("--idle-seconds", type=int, default=15)
    run(main(parser.parse_args()))
