"""Guests of one address who repeat a command. They have a process to themselves, so that they hold up no stopwatch."""

import asyncio
import itertools
import json
import sys
from contextlib import asynccontextmanager, suppress

import aiohttp

from benchmarks.ssh.bench import run
from dots_tui.notation import line_name, parse_size
from tests.support.clients import connect

GUESTS, ADDRESS = 75, "127.0.0.2"
BOARD = parse_size("9x9")
LINES = [line_name(BOARD, slot) for slot in range(BOARD.slot_count)]


class Guest:
    """It reads its replies, but spends nothing on parsing them."""

    async def arrive(self, port, browser):
        self._port, self._browser, self._app = port, browser, None
        self._connection = await connect(port, local_addr=(ADDRESS, 0))
        self._text = await self._connection.create_process("text --json", encoding=None)
        await self._text.stdout.readline()
        self._lines = itertools.cycle(["classic 9x9 friend", *LINES])
        return self

    async def prepare(self, command):
        if command.startswith("app ") and not self._app:
            self._app = await self._connection.create_process(
                term_type="xterm-256color", term_size=(80, 24), encoding=None
            )
            await self._app.stdout.readuntil(b"Hall of Fame")

    async def do(self, command):
        if command.startswith("/"):
            async with self._browser.get(command, raise_for_status=True) as page:
                await page.read()
        elif command.startswith("ssh "):
            async with connect(self._port, local_addr=(ADDRESS, 0)) as connection:
                await connection.run(command.removeprefix("ssh "), encoding=None, check=True)
        elif command.startswith("app "):
            for key, shown in ((command.removeprefix("app "), b"Back"), ("\x1b", b"Hall of Fame")):
                self._app.stdin.write(key.encode())
                await self._app.stdout.readuntil(shown)
        else:
            self._text.stdin.write(f"{next(self._lines) if command == 'lines' else command}\n".encode())
            reply = await self._text.stdout.readline()
            assert reply and not reply.startswith(b'{"type":"error"'), reply


async def flood(guests, command, stopped):
    """How many were served. Any refusal ends the run."""
    served = 0

    async def repeat(guest):
        nonlocal served
        while not stopped.done():
            await guest.do(command)
            served += not stopped.done()

    tasks = [asyncio.create_task(repeat(guest)) for guest in guests]
    await stopped
    for task in tasks if command.startswith("ssh ") else ():  # These would take a minute to finish.
        task.cancel()
    for task in tasks:
        with suppress(asyncio.CancelledError):
            await task
    return served


async def obey(port, url):
    def order():
        return asyncio.ensure_future(asyncio.to_thread(sys.stdin.readline))

    sockets = aiohttp.TCPConnector(local_addr=(ADDRESS, 0))
    async with aiohttp.ClientSession(url, connector=sockets) as browser:
        guests = [await Guest().arrive(port, browser) for _ in range(GUESTS)]
        while line := await order():
            verb, command = json.loads(line)
            answer = None
            if verb == "prepare":
                for guest in guests:
                    await guest.prepare(command)
            elif verb == "once":
                await guests[0].do(command)
            else:
                answer = await flood(guests, command, order())
            print(json.dumps(answer), flush=True)


class Crowd:
    def __init__(self, process):
        self._process = process

    def tell(self, verb, command=""):
        self._process.stdin.write(json.dumps([verb, command]).encode() + b"\n")

    async def ask(self, verb, command=""):
        """`prepare` or `once`; or `stop`, after being told `repeat`."""
        self.tell(verb, command)
        return json.loads(await self._process.stdout.readline())


@asynccontextmanager
async def crowd_at(server):
    pipes = {"stdin": asyncio.subprocess.PIPE, "stdout": asyncio.subprocess.PIPE}
    arguments = "-m", "benchmarks.ssh.crowd", str(server.port), server.url
    process = await asyncio.create_subprocess_exec(sys.executable, *arguments, **pipes)
    try:
        yield Crowd(process)
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()


if __name__ == "__main__":
    run(obey(int(sys.argv[1]), sys.argv[2]))
