"""However its terminal or reader goes, `dots` ends with its workers, and the game is kept."""

import fcntl
import json
import os
import signal
import subprocess
import sys
import termios
from contextlib import asynccontextmanager, suppress

import psutil
import pytest

from tests.support.server import environment
from tests.support.waiting import until
from tests.ui.test_local import LocalTerminal

REPAINTS = "\x0c" * 200
ENDLESS_QUERY = b'{"size": "9x9", "ask": "value", "ms": 86400000}\n'


def command(*arguments, unread=3600, stopping=3600):
    """Unless a test is about a deadline, that deadline never comes to the rescue."""
    program = (
        "from dots_tui import cli; from dots_tui.text import stdio; from dots_tui.ui import local;"
        f"stdio.UNREAD_SECONDS, local.STOPPING_SECONDS = {unread}, {stopping}; cli.main()"
    )
    return [sys.executable, "-c", program, *arguments]


class Terminal(LocalTerminal):
    def close(self):
        if self.master is not None:
            super().close()
            self.master = None


@pytest.fixture
async def terminal():
    opened = Terminal()
    yield opened
    opened.close()


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@asynccontextmanager
async def ending(pid):
    """What happens inside must end the process and its workers."""
    parent = psutil.Process(pid)
    family = [parent]
    try:
        family += await until(parent.children)
        yield
        await until(lambda: all(map(has_ended, family)), lambda: str(family))
    finally:
        for process in family:
            with suppress(psutil.NoSuchProcess):
                process.kill()


@pytest.fixture
def start(tmp_path, terminal):
    started = []

    def run(arguments, sighup=False, unbuffered=True, **streams):
        """Only a process that the terminal controls is sent SIGHUP."""
        process = subprocess.Popen(
            arguments,
            env=environment(tmp_path, TERM="xterm-256color", PYTHONUNBUFFERED="1" * unbuffered),
            start_new_session=True,
            preexec_fn=lambda: sighup and fcntl.ioctl(0, termios.TIOCSCTTY),
            **dict.fromkeys(("stdin", "stdout", "stderr"), terminal.slave) | streams,
        )
        started.append(process)
        return process

    yield run
    for process in started:
        with process:
            process.kill()


async def stored_lines(home):
    text = [sys.executable, "-m", "dots_tui", "text", "--json"]
    result = subprocess.run(text, input=b"classic", capture_output=True, env=environment(home), check=True)
    return json.loads(result.stdout.splitlines()[-1])["lines"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("sighup", "unbuffered", "keys"),
    [(True, True, ""), (False, False, f"i{REPAINTS}")],
    ids=["idle", "thinking and painting"],
)
async def test_the_app_ends_with_its_terminal(start, terminal, tmp_path, sighup, unbuffered, keys):
    process = start(command("classic", "--size", "9x9", "--vs", "friend"), sighup, unbuffered)
    await terminal.sees("Red's turn")
    terminal.type(":b1\r")
    await terminal.sees("Blue's turn")
    async with ending(process.pid):
        painted = len(terminal.raw)
        terminal.type(keys)
        await until(lambda: not keys or len(terminal.raw) > painted)
        terminal.close()
    assert process.wait() in (0, 128 + signal.SIGHUP)
    assert await stored_lines(tmp_path) == ["b1"]


@pytest.mark.slow
async def test_sigterm_ends_an_app_whose_terminal_has_stopped_reading(start, terminal):
    process = start(command("classic", stopping=1))
    await terminal.sees("Your turn")
    async with ending(process.pid):
        termios.tcflow(terminal.slave, termios.TCOOFF)
        terminal.type(REPAINTS)
        process.terminate()
    assert process.wait() == -signal.SIGTERM


@pytest.mark.slow
async def test_a_non_blocking_terminal_gets_every_frame(start, terminal):
    os.set_blocking(terminal.slave, False)
    process = start(command("classic", "--size", "9x9"), unbuffered=False)
    await terminal.sees("Your turn")
    async with ending(process.pid):
        termios.tcflow(terminal.slave, termios.TCOOFF)
        terminal.type("q")
        await until(lambda: termios.tcgetattr(terminal.slave)[3] & termios.ICANON)
        termios.tcflow(terminal.slave, termios.TCOON)
        await until(lambda: terminal.restored)
    assert process.wait() == 0


@pytest.mark.slow
async def test_a_search_ends_with_its_terminal(start, terminal):
    process = start(command("engine", unread=0), stdin=subprocess.PIPE)
    process.stdin.write(b'{"size": "1x1", "ask": "value"}\n' + ENDLESS_QUERY)
    process.stdin.close()
    await terminal.sees("exact")
    async with ending(process.pid):
        terminal.close()


async def test_text_mode_ends_with_its_reader_while_it_waits_for_input(start):
    process = start(command("text", unread=0), stdout=subprocess.PIPE, stdin=subprocess.PIPE)
    process.stdin.write(b"classic 3x3 expert\nb1\n")
    process.stdin.flush()
    assert any(b"Expert drew" in line for line in process.stdout)
    async with ending(process.pid):
        process.stdout.close()
    assert process.wait() == 0
