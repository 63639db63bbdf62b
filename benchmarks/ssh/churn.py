"""Whether memory levels off as players connect, play and quit."""

import argparse
import asyncio

from benchmarks.ssh.bench import dots_server, run
from benchmarks.ssh.players import CLASSIC, Player
from tests.support.clients import ENTER, RIGHT

AT_ONCE = 5
REPORTS = 10


async def visit(server):
    player = await Player.join(server, CLASSIC)
    await player.press(RIGHT)
    await player.press(ENTER)
    await player.leave()


async def main(options):
    async with dots_server() as server:
        staying = [await Player.join(server, CLASSIC) for _ in range(options.staying)]
        print(f"At the start, with {len(staying)} who stay: {server.megabytes:.1f} MB")
        sizes, batches = [], options.rounds // REPORTS // AT_ONCE
        for report in range(1, REPORTS + 1):
            for _ in range(batches):
                await asyncio.gather(*(visit(server) for _ in range(AT_ONCE)))
            sizes.append(server.megabytes)
            print(f"After {report * batches * AT_ONCE} rounds: {sizes[-1]:.1f} MB", flush=True)
        print(f"The end is {sizes[-1] / sizes[1]:.2f} times the size at a fifth of the way.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=1000)
    parser.add_argument("--staying", type=int, default=5, help="players who are connected throughout")
    run(main(parser.parse_args()))
