"""Whether memory levels off, and whether anyone waits, while players come and go. The last release runs beside it."""

import argparse
import asyncio
import re

from benchmarks.ssh.bench import both_servers, run
from benchmarks.ssh.load import Hall

REPORTS = 5


async def visit(name, server, options):
    hall, batch = Hall(server, arrows=options.arrows), options.visits // REPORTS
    await hall.fill(options.players)
    for report in range(1, REPORTS + 1):
        await hall.report(f"{name}, up to visit {report * batch}", hall.turn_over(batch, options.gap))
    _, metrics = await server.get("/metrics")
    count, seconds = (
        float(re.search(rf"^dots_full_collection_seconds_{part} (\S+)", metrics, re.MULTILINE)[1])
        for part in ("count", "sum")
    )
    print(f"{name}: {count:.0f} full collections, which took {seconds:.2f} s")
    hall.close()


async def main(options):
    async with both_servers(metrics_port=0) as (release, now):
        await asyncio.gather(visit("The release", release, options), visit("Now", now, options))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--visits", type=int, default=1000)
    parser.add_argument("--players", type=int, default=8, help="who are playing at any time")
    parser.add_argument("--gap", type=float, default=0.2, help="the least seconds between two arrivals")
    parser.add_argument("--arrows", type=int, default=1, help="arrow keys before each Enter")
    run(main(parser.parse_args()))
