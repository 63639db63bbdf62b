"""A real HAProxy, with the configuration in deploy/, in front of real servers on one PostgreSQL database."""

import asyncio
import os
import subprocess
import tempfile
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path
from types import SimpleNamespace

from tests.support.databases import free_port, require_program
from tests.support.server import ServerProcess
from tests.support.waiting import until

DEPLOY = Path(__file__).parents[2] / "deploy"


@asynccontextmanager
async def started_together(servers):
    async with AsyncExitStack() as running:
        starts = map(running.enter_async_context, servers)
        for outcome in await asyncio.gather(*starts, return_exceptions=True):
            if isinstance(outcome, BaseException):
                raise outcome
        yield servers


@asynccontextmanager
async def balanced(home, database, web=False):
    """Two of the three servers run. The third stands for one that is down."""
    haproxy, port = require_program("haproxy", "/usr/sbin"), free_port()
    options = {"database": database, "trusted_proxies": "127.0.0.1", "engine_table_mb": 16}
    options |= {"web_port": 0} if web else {}
    async with started_together([ServerProcess(home, **options) for _ in range(2)]) as servers:
        ports = {"BIND": port, "DOTS1": servers[0].port, "DOTS2": servers[1].port, "DOTS3": free_port()}
        addresses = {f"HAPROXY_{name}": f"127.0.0.1:{number}" for name, number in ports.items()}
        command, url = [haproxy, "-db", "-f", DEPLOY / "haproxy.cfg"], None
        if web:
            ports = {"WEB_BIND": free_port(), "WEB1": servers[0].web_port, "WEB2": servers[1].web_port}
            ports["WEB3"], url = free_port(), f"https://127.0.0.1:{ports['WEB_BIND']}"
            addresses |= {f"HAPROXY_{name}": f"127.0.0.1:{number}" for name, number in ports.items()}
            addresses["HAPROXY_CERTIFICATE"] = certificate(home)
            command += ["-f", DEPLOY / "haproxy-web.cfg"]
        async with listening_program(command, port, **addresses) as log:
            yield SimpleNamespace(port=port, servers=servers, url=url, log=log)


@asynccontextmanager
async def listening_program(command, port, **variables):
    """Yields the path of its output."""
    with (
        tempfile.NamedTemporaryFile() as log,
        subprocess.Popen(command, env=os.environ | variables, stdout=log) as program,
    ):
        try:
            await until(lambda: listens(port))
            yield Path(log.name)
        finally:
            program.terminate()


def certificate(folder):
    path = str(folder / "dots.pem")
    command = ["req", "-x509", "-nodes", "-newkey", "rsa:2048", "-subj", "/CN=localhost"]
    command += ["-addext", "subjectAltName=IP:127.0.0.1"]
    made = subprocess.run(
        [require_program("openssl"), *command, "-keyout", "-"], capture_output=True, check=True
    )
    Path(path).write_bytes(made.stdout)
    return path


async def listens(port, host="127.0.0.1"):
    with suppress(ConnectionRefusedError):
        (await asyncio.open_connection(host, port))[1].close()
        return True
