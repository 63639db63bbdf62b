"""Whether anyone waits, and whether memory levels off, while players come and go from a busy server."""

import argparse

from benchmarks.ssh.bench import dots_server, release_server, run
from benchmarks.ssh.load import Hall, stock_p99

REPORTS = 5


async def main(options):
    baseline, batch = await stock_p99(options.stock_seconds), options.visits // REPORTS
    async with (release_server if options.release else dots_server)() as server:
        hall = Hall(server, arrows=options.arrows)
        await hall.fill(options.players)
        for report in range(1, REPORTS + 1):
            await hall.report(f"Up to visit {report * batch}", hall.turn_over(batch, options.gap), baseline)
        hall.close()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--visits", type=int, default=1000)
    parser.add_argument("--players", type=int, default=100, help="who are playing at any time")
    parser.add_argument("--gap", type=float, default=0.5, help="the least seconds between two arrivals")
    parser.add_argument("--arrows", type=int, default=1, help="arrow keys before each Enter")
    parser.add_argument("--stock-seconds", type=int, default=90)
    parser.add_argument("--release", action="store_true", help="measure the first release instead")
    run(main(parser.parse_args()))
