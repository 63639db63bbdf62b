"""Servers to measure, and the arithmetic of measuring them."""

import asyncio
import gc
import math
import tempfile
from contextlib import asynccontextmanager

import psutil

from benchmarks.release import release_checkout
from tests.support.clients import TextClient
from tests.support.server import ServerProcess, environment

# Every client comes from one address. All other limits are the defaults.
ONE_ADDRESS = {"max_connections": 1000, "max_per_address": 1000, "connections_per_minute": 100_000}


class Server(ServerProcess):
    @property
    def cpu(self):
        """Milliseconds so far, over all threads. The engine's processes are not counted."""
        return 1000 * sum(psutil.Process(self.process.pid).cpu_times()[:2])

    @property
    def megabytes(self):
        return psutil.Process(self.process.pid).memory_info().rss / 2**20

    async def settled(self):
        """Waits until it has nothing left to do."""
        before = -math.inf
        while self.cpu - before > 20:
            before = self.cpu
            await asyncio.sleep(0.3)


@asynccontextmanager
async def dots_server(cwd=None, variables=None, **options):
    with tempfile.TemporaryDirectory() as home:
        env = environment(home, **variables or {})
        async with Server(home, cwd=cwd, env=env, **ONE_ADDRESS, **options) as server:
            async with await TextClient.open(server.port) as client:  # The engine has loaded once it answers.
                await client.ask("classic 2x2 friend")
                await client.ask("hint", type="hint")
            yield server
            assert not server.events("session crashed"), server.log


@asynccontextmanager
async def both_servers(**options):
    """The last release's, and ours."""
    with release_checkout() as (folder, imports):
        async with dots_server(folder, imports, **options) as release, dots_server(**options) as now:
            yield release, now


def percentile(values, share):
    return sorted(values)[math.ceil(share * len(values)) - 1]


def spread(values):
    return (
        f"median {percentile(values, 0.5):.1f} ms, p99 {percentile(values, 0.99):.1f} ms,"
        f" worst {max(values):.0f} ms ({len(values)} timed)"
    )


def run(main):
    gc.disable()  # A pause in the clients would be blamed on the server.
    asyncio.run(main)
