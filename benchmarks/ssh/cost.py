"""What a connection, a key, a card and a live line cost the server, beside the last release.

Both servers run at once and are given the same work in turn, so that both meet the same machine.
"""

import argparse
import asyncio
import itertools
from collections import defaultdict
from contextlib import contextmanager
from random import Random

from benchmarks.ssh.bench import both_servers, run
from benchmarks.ssh.players import CARD, CLASSIC, Player
from benchmarks.ssh.tables import Table
from tests.support.clients import DOWN, ESCAPE, LEFT, RIGHT, UP

WARM_UP_PLAYERS = 3
ARROWS = (RIGHT, DOWN, RIGHT, DOWN, LEFT, UP)
LINE_SECONDS = 2
LIMITS = {
    "CPU to connect, ms": 1.25,
    "CPU for a key, ms": 1.25,
    "Memory for a player, MB": 1.25,
    "CPU for a card, ms": 1.5,
    "CPU for a live line, ms": 0.8,
}

figures = defaultdict(list)
"""The release's, and then ours."""


@contextmanager
def gain(name, servers, figure, count):
    """Notes what each server's figure has gained, for each of `count` things."""
    before = [getattr(server, figure) for server in servers]
    yield
    figures[name] = [(getattr(one, figure) - then) / count for one, then in zip(servers, before, strict=True)]


async def settled(servers):
    await asyncio.gather(*(server.settled() for server in servers))


async def open_and_close_a_card(player):
    await player.answer("o", CARD)
    await asyncio.sleep(0.3)
    await player.answer(ESCAPE, b"turn")


async def solo(count, keys, cards):
    """On the Classic 5x5 screen."""
    async with both_servers() as servers:
        for server in servers * WARM_UP_PLAYERS:
            player = await Player.join(server, CLASSIC)
            await player.answer(RIGHT)
            await open_and_close_a_card(player)
        await settled(servers)
        with gain("Memory for a player, MB", servers, "megabytes", count):
            with gain("CPU to connect, ms", servers, "cpu", count):
                players = [await Player.join(server, CLASSIC) for server in servers * count]
                await settled(servers)
            with gain("CPU for a key, ms", servers, "cpu", count * keys):
                for key in itertools.islice(itertools.cycle(ARROWS), keys):
                    for player in players:
                        await asyncio.gather(player.answer(key), asyncio.sleep(1 / len(players)))
                await settled(servers)
        with gain("CPU for a card, ms", servers, "cpu", count * cards):
            for player in players * cards:
                await open_and_close_a_card(player)
            await settled(servers)


async def live(games, lines):
    """A line's cost includes the arrow before it, and two seconds of both players' clocks."""

    async def play(table, index):
        random, began = Random(index // 2), asyncio.get_running_loop().time()
        for line in range(lines):
            due = began + LINE_SECONDS * (line + index / len(tables))
            await asyncio.sleep(due - asyncio.get_running_loop().time())
            await table.move(random, pause=LINE_SECONDS / 4)

    async with both_servers() as servers:
        tables = [
            await Table().open([server] * 2, f"table{index}", "10+5")
            for index in range(games)
            for server in servers
        ]
        with gain("CPU for a live line, ms", servers, "cpu", games * lines):
            await asyncio.gather(*(play(table, index) for index, table in enumerate(tables)))
        for table in tables:
            await table.check()


async def main(options):
    if options.players:
        await solo(options.players, options.keys, options.cards)
    if options.games:
        await live(options.games, options.lines)
    print(f"{'':26}{'release':>9}{'now':>9}{'ratio':>9}{'limit':>9}")
    for name, limit in LIMITS.items():
        if name in figures:
            release, now = figures[name]
            verdict = "  missed" * (now / release > limit)
            print(f"{name:26}{release:9.2f}{now:9.2f}{now / release:9.2f}{limit:9.2f}{verdict}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=25, help="who play alone; 0 leaves them out")
    parser.add_argument("--keys", type=int, default=36, help="arrow keys for each, one a second")
    parser.add_argument("--cards", type=int, default=2, help="for each to open and close")
    parser.add_argument("--games", type=int, default=20, help="live, with clocks; 0 leaves them out")
    parser.add_argument("--lines", type=int, default=45, help="in each game, up to 57")
    run(main(parser.parse_args()))
