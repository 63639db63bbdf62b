"""A real HAProxy, with the configuration in deploy/, in front of real servers on one PostgreSQL database."""

import asyncio
import os
import subprocess
import tempfile
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from types import SimpleNamespace

from tests.support.databases import free_port, require_program
from tests.support.server import PATIENCE, ServerProcess

CONFIG = Path(__file__).parents[2] / "deploy" / "haproxy.cfg"


@asynccontextmanager
async def started_together(servers):
    async with AsyncExitStack() as running:
        starts = map(running.enter_async_context, servers)
        for outcome in await asyncio.gather(*starts, return_exceptions=True):
            if isinstance(outcome, BaseException):
                raise outcome
        yield servers


@asynccontextmanager
async def balanced(home, database):
    """Two of the three servers run. The third stands for one that is down."""
    haproxy, port = require_program("haproxy", "/usr/sbin"), free_port()
    options = {"database": database, "trusted_proxies": "127.0.0.1", "engine_table_mb": 16}
    async with started_together([ServerProcess(home, **options) for _ in range(2)]) as servers:
        ports = {"BIND": port, "DOTS1": servers[0].port, "DOTS2": servers[1].port, "DOTS3": free_port()}
        addresses = {f"HAPROXY_{name}": f"127.0.0.1:{number}" for name, number in ports.items()}
        with (
            tempfile.TemporaryFile() as log,
            subprocess.Popen([haproxy, "-db", "-f", CONFIG], env=os.environ | addresses, stdout=log) as proxy,
        ):
            try:
                await _listening(port)
                yield SimpleNamespace(port=port, servers=servers)
            finally:
                proxy.terminate()


async def _listening(port):
    async with asyncio.timeout(PATIENCE):
        while True:
            try:
                (await asyncio.open_connection("127.0.0.1", port))[1].close()
                return
            except ConnectionRefusedError:
                await asyncio.sleep(0.05)
