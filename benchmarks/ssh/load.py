"""Key-to-paint time while many people play real games, beside the same server with a few."""

import argparse
import asyncio
from contextlib import AsyncExitStack
from random import Random

from benchmarks.ssh.bench import dots_server, percentile, run, spread
from benchmarks.ssh.players import CLASSIC, Player
from tests.support.databases import Postgres

FEW = 10
CROWD = 30


class Hall:
    """Players who keep playing, spread evenly over the servers."""

    def __init__(self, *servers, arrows=1):
        self._arrows = arrows
        self._servers, self._random = servers, Random(1)
        self._players, self._tasks, self._timings = [], [], []
        self._admitted = 0

    async def fill(self, count):
        """Half play Classic 5x5 against Hard, and half play Streak."""
        while len(self._players) < count:
            await self._admit()

    async def _admit(self):
        index, self._admitted = self._admitted, self._admitted + 1
        server = self._servers[index // 2 % len(self._servers)]
        if in_streak := index % 2:
            player = await Player.join(server, "streak", shown=b"Start")
            await player.press("\r")
        else:
            player = await Player.join(server, CLASSIC)
        self._players.append(player)
        self._tasks.append(
            asyncio.create_task(player.play(self._random, self._timings, 3 if in_streak else 5, self._arrows))
        )

    async def turn_over(self, count, gap_seconds):
        """One after another, whoever has been here longest quits and someone new comes."""
        for _ in range(count):
            self._tasks.pop(0).cancel()
            await asyncio.gather(self._players.pop(0).leave(), self._admit(), asyncio.sleep(gap_seconds))

    async def report(self, label, during, baseline=None):
        """Times the keys that are answered until `during` is done, and returns their p99."""
        clock = asyncio.get_running_loop().time
        began, cpu, games = clock(), self._total("cpu"), Player.games
        self._timings.clear()
        await during
        assert not any(task.done() for task in self._tasks), "A player has been disconnected."
        p99 = percentile(self._timings, 0.99)
        print(
            f"{label}, {len(self._players)} players: {spread(self._timings)};"
            f" {(self._total('cpu') - cpu) / (clock() - began) / 10:.0f}% of a core, {self._total('megabytes'):.0f} MB,"
            f" {Player.games - games} games finished"
            + (f"; p99 is {p99 / baseline:.1f} times that of {FEW} players" if baseline else ""),
            flush=True,
        )
        return p99

    async def crowd(self):
        await asyncio.gather(*(Player.join(self._servers[0], CLASSIC) for _ in range(CROWD)))
        await asyncio.sleep(0.5)

    def close(self):
        for task in self._tasks:
            task.cancel()

    def _total(self, figure):
        return sum(getattr(server, figure) for server in self._servers)


async def main(options):
    async with dots_server() as server:
        hall, baseline = Hall(server, arrows=options.arrows), None
        for count in (FEW, *options.players):
            await hall.fill(count)
            p99 = await hall.report("One process", asyncio.sleep(options.seconds), baseline)
            baseline = baseline or p99
        await hall.report(f"While {CROWD} more connect at once", hall.crowd(), baseline)
        hall.close()

    if options.postgres:
        async with AsyncExitStack() as stack:
            url = stack.enter_context(Postgres()).new_database()
            hall = Hall(
                *[await stack.enter_async_context(dots_server(database=url)) for _ in range(2)],
                arrows=options.arrows,
            )
            await hall.fill(options.postgres)
            await hall.report("Two processes on PostgreSQL", asyncio.sleep(options.seconds), baseline)
            hall.close()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--players", type=int, nargs="+", default=[40, 70, 100], help="steps, in rising order"
    )
    parser.add_argument("--postgres", type=int, default=0, help="players on two processes; 0 leaves it out")
    parser.add_argument("--arrows", type=int, default=1, help="arrow keys before each Enter")
    parser.add_argument("--seconds", type=int, default=45, help="for each step")
    run(main(parser.parse_args()))
