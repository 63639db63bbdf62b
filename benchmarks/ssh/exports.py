"""What `export all` of a long history costs the server, and five players' keys meanwhile, beside a quiet spell."""

import argparse
import asyncio
import time
from functools import partial

from benchmarks.ssh.bench import dots_server, percentile, run, spread
from benchmarks.ssh.neighbours import BYSTANDERS, measure
from benchmarks.ssh.players import CLASSIC, Player
from dots_tui.accounts.identity import find_player
from dots_tui.storage.location import Location
from dots_tui.storage.upkeep.opening import opened
from tests.support.clients import TextClient, connect, new_key
from tests.support.history import many_games

COMMANDS = "export all", "export all --json"


def store_games(server, count):
    def add(some, tx):
        many_games(tx, find_player(tx, "Keen").id, some)

    with opened(Location.parse(server.home / "server.db")) as connector:
        for done in range(0, count, 100):
            connector.run(partial(add, min(100, count - done)), True, 30)


async def export(server, key, command):
    """Its seconds, and its bytes."""
    began = time.monotonic()
    async with connect(server.port, key, local_addr=("127.0.0.2", 0)) as connection:
        result = await connection.run(command, check=True, encoding=None)
    return time.monotonic() - began, len(result.stdout)


async def main(options):
    async with dots_server() as server:
        async with await TextClient.open(server.port, key := new_key()) as client:
            await client.ask("name Keen", type="hello")
        await asyncio.to_thread(store_games, server, options.games)
        players = [await Player.join(server, CLASSIC) for _ in range(BYSTANDERS)]
        for command in COMMANDS:
            quiet, _ = await measure(server, players, options.seconds)
            print(f"Quiet: {spread(quiet)}", flush=True)
            memory, timings = server.megabytes, []
            exporting = asyncio.create_task(export(server, key, command))
            while not exporting.done():
                timings += (await measure(server, players, 2))[0]
            seconds, size = exporting.result()
            median, p99 = (percentile(timings, share) / percentile(quiet, share) for share in (0.5, 0.99))
            print(
                f"{command}: {size / 1e6:.1f} MB in {seconds:.0f} s, and {server.megabytes - memory:+.1f} MB of"
                f" memory. Keys: {spread(timings)}; {median:.1f} and {p99:.1f} times the quiet median and p99",
                flush=True,
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=10_000)
    parser.add_argument("--seconds", type=int, default=15, help="of quiet before each export")
    run(main(parser.parse_args()))
