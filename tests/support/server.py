"""A real `dots-server run`: in a process of its own, or in this one."""

import asyncio
import json
import os
import signal
import sys
import tempfile
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path
from unittest import mock

from dots_server.serve import start
from dots_server.session.app_runner import AppRunner
from dots_server.settings import flag, load_settings
from dots_tui.engine import Engine
from tests.support.waiting import CRASHES, PATIENCE, crash_reports, until

DOTS_SERVER = (sys.executable, "-m", "dots_server")
ENGINE_CACHE = Path(__file__).parents[2] / ".pytest_cache" / "engine"


def environment(home, **extra):
    """Every home shares one cache, so that the engine is compiled once."""
    for folder in (ENGINE_CACHE, Path(home)):
        folder.mkdir(parents=True, exist_ok=True)
    with suppress(FileExistsError):
        Path(home, "cache").symlink_to(ENGINE_CACHE)
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("DOTS_")}
    return {**inherited, "DOTS_HOME": str(home), **extra}


class _LazyEngine(Engine):
    def warm_up(self):
        """A worker costs a second, and most tests never ask it anything."""


@asynccontextmanager
async def server_here(home, **options):
    """Yields the port. It starts in a fraction of the time, and a test can reach into it."""
    async with settings_here(home, **options) as settings:
        yield settings.port


@asynccontextmanager
async def settings_here(home, **options):
    async with AsyncExitStack() as running:
        with (
            mock.patch.dict(os.environ, environment(home), clear=True),
            mock.patch("dots_server.serve.Engine", _LazyEngine),
        ):
            settings = load_settings(port=0, engine_table_mb=16, **options)
            settings = await start(settings, AppRunner(settings), running)
        yield settings


class ServerProcess:
    """`async with ServerProcess(home, max_connections=3) as server`. Keywords are the options of `run`."""

    def __init__(self, home, *, env=None, cwd=None, program=(*DOTS_SERVER, "run"), **options):
        self.home, self.port, self.process = Path(home), options.pop("port", 0), None
        self._env = environment(home) if env is None else env
        self._cwd, self._program, self._options = cwd, program, options
        self._log = tempfile.NamedTemporaryFile(suffix=".log")  # noqa: SIM115

    async def __aenter__(self):
        await self.start()
        crash_reports.append(self._crash_report)
        return self

    async def __aexit__(self, *_):
        crash_reports.remove(self._crash_report)
        await self.stop()
        self._log.close()

    async def start(self):
        """After `kill` or `stop`, starts again on the same port."""
        options = [f"{flag(name)}={value}" for name, value in {"port": self.port, **self._options}.items()]
        self.process = await asyncio.create_subprocess_exec(
            *self._program,
            *options,
            env=self._env,
            cwd=self._cwd,
            stdin=asyncio.subprocess.DEVNULL,
            stdout=asyncio.subprocess.PIPE,
            stderr=self._log,
        )
        try:
            line = (await asyncio.wait_for(self.process.stdout.readline(), PATIENCE)).decode()
            assert line.startswith("listening on "), self.log
            if "web_port" in self._options:
                web_line = (await self.process.stdout.readline()).decode()
                assert web_line.startswith("web on "), self.log
                self.web_port = self._options["web_port"] = int(web_line.rpartition(":")[2])
                self.url = f"http://127.0.0.1:{self.web_port}"
        except BaseException:
            await self.kill()
            raise
        self.port = int(line.rpartition(":")[2])
        return self

    async def kill(self):
        """kill -9."""
        return await self._signal(signal.SIGKILL)

    async def stop(self):
        """SIGTERM. Returns the exit status."""
        try:
            return await asyncio.wait_for(self._signal(signal.SIGTERM), 20)
        except TimeoutError:
            await self.kill()
            raise

    async def _signal(self, number):
        if self.process.returncode is None:
            self.process.send_signal(number)
        await until(lambda: self.process.returncode is not None)
        return self.process.returncode

    def _crash_report(self):
        log = self.log
        return any(crash in log for crash in CRASHES) and log

    @property
    def log(self):
        return Path(self._log.name).read_text()

    def events(self, name):
        entries = [
            json.loads(line) for line in self.log.splitlines() if line.startswith("{") and line.endswith("}")
        ]
        return [entry for entry in entries if entry["event"] == name]

    async def get(self, path):
        """The status and text of a page on the metrics port. Start the server with `metrics_port=0`."""
        reader, writer = await asyncio.open_connection(
            "127.0.0.1", self.events("started")[-1]["metrics_port"]
        )
        writer.write(f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
        head, _, body = (await reader.read()).decode().partition("\r\n\r\n")
        writer.close()
        return int(head.split()[1]), body

    async def health_becomes(self, status):
        async def has_it():
            return (await self.get("/health"))[0] == status

        await until(has_it)
