"""A class plays a Swiss from behind one address, while another with an address each does the same."""

import argparse
import asyncio
import tempfile
import time
from collections import defaultdict
from contextlib import ExitStack
from random import Random
from statistics import mean, median

from benchmarks.ssh.bench import dots_server, percentile, run
from tests.support.clients import TextClient, connect
from tests.support.databases import Postgres
from tests.support.live import next_state
from tests.support.playing import first_empty

PUPILS, ROUNDS = 30, 2
ARRIVAL_SECONDS = 10
MOST_TIMES = 1.1


async def lesson(server, code, address_of, pause):
    """The milliseconds that each kind of thing took."""
    timings, joined = defaultdict(list), asyncio.Barrier(PUPILS + 1)

    async def timed(name, work):
        began = time.perf_counter()
        result = await work
        timings[name].append(1000 * (time.perf_counter() - began))
        return result

    async def enter(number):
        connection = await connect(server.port, local_addr=(address_of(number), 0))
        return await TextClient.open(server.port, connection=connection)

    async def pupil(number):
        random = Random(number)
        await asyncio.sleep(random.uniform(0, ARRIVAL_SECONDS))
        async with await timed("connecting", enter(number)) as client:
            await timed("joining", client.ask(f"tournament join {code}", type="tournament"))
            await joined.wait()
            for round_number in range(ROUNDS):
                state = await next_state(client)
                if not round_number:
                    timings["first board"].append(1000 * (time.perf_counter() - started_at))
                while state["winner"] is None:
                    if state["turn"] == state["you"]:
                        await asyncio.sleep(pause * random.uniform(0.5, 1.5))
                        client.send(first_empty(state))
                        state = await timed("a line", next_state(client))
                    else:
                        state = await next_state(client)
                await timed("standings", client.ask(f"tournament show {code}", type="tournament"))

    async with await enter(PUPILS) as teacher:
        await teacher.ask(f"tournament new {code} swiss {ROUNDS} 3x3 5+3", type="tournament")
        pupils = asyncio.gather(*map(pupil, range(PUPILS)))
        await joined.wait()
        started_at = time.perf_counter()
        await teacher.ask(f"tournament start {code}", type="tournament")
        await timed("the tournament", pupils)
    return timings


async def main(options):
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        url = stack.enter_context(Postgres()).new_database() if options.postgres else f"{folder}/class.db"
        async with dots_server(database=url) as server:
            apart, together = await asyncio.gather(
                lesson(server, "apart", lambda number: f"127.0.1.{number + 1}", options.pause),
                lesson(server, "together", lambda _: "127.0.0.2", options.pause),
            )
    print("An address each -> one address, ms")
    for name in apart:
        figures = {"median": median, "p95": lambda timings: percentile(timings, 0.95)}
        cells = [
            f"{label} {of(apart[name]):.0f} -> {of(together[name]):.0f}" for label, of in figures.items()
        ]
        print(f"  {name:15}", *cells, sep="  ")
    times = mean(together["the tournament"]) / mean(apart["the tournament"])
    print(f"The tournament took {times:.2f} times as long. The most allowed is {MOST_TIMES}.")
    raise SystemExit(times > MOST_TIMES)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgres", action="store_true")
    parser.add_argument("--pause", type=float, default=0.7, help="seconds of thought before a line")
    run(main(parser.parse_args()))
