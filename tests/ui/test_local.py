import asyncio
import fcntl
import os
import pty
import re
import struct
import subprocess
import sys
import termios

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dots_tui.ui.terminal.reader import InputDecoder
from tests.support.clients import Screen
from tests.support.server import environment
from tests.support.waiting import until


@given(st.text().filter(lambda text: "\x1b" not in text), st.integers(1, 4))
def test_characters_survive_any_split(text, size):
    data, decoder = text.encode(), InputDecoder()
    assert "".join(decoder.feed(data[at : at + size]) for at in range(0, len(data), size)) == text


def test_an_old_style_mouse_report_becomes_a_tap():
    decoder = InputDecoder()
    assert decoder.feed(b"a\x1b[M ") + decoder.feed(b"\x80$b") == "a\x1b[<0;96;4Mb"


class LocalTerminal(Screen):
    def __init__(self):
        self.raw = bytearray()
        self.start_screen((80, 24))
        self.master, self.slave = pty.openpty()
        fcntl.ioctl(self.slave, termios.TIOCSWINSZ, struct.pack("HHHH", 24, 80, 0, 0))
        asyncio.get_running_loop().add_reader(
            self.master, lambda: self.raw.extend(os.read(self.master, 65536))
        )

    def type(self, keys):
        os.write(self.master, keys if isinstance(keys, bytes) else keys.encode())

    def close(self):
        asyncio.get_running_loop().remove_reader(self.master)
        os.close(self.master)
        os.close(self.slave)


@pytest.fixture
async def dots(tmp_path, request):
    """The real command, at a board in a pseudo-terminal."""
    terminal, variables = LocalTerminal(), dict(getattr(request, "param", {}))
    stderr = variables.pop("stderr", terminal.slave)
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-c", "from dots_tui.cli import main; main()", "classic", "--vs", "friend"),
        env=environment(tmp_path, TERM="xterm-256color", COLUMNS="80", LINES="24", **variables),
        stdin=terminal.slave,
        stdout=terminal.slave,
        stderr=stderr,
    )
    try:
        await terminal.sees("Red's turn")
        yield process, terminal
    finally:
        if process.returncode is None:
            process.kill()
        await process.wait()
        terminal.close()


async def test_odd_bytes_do_no_harm_and_quitting_restores_the_terminal(dots):
    process, terminal = dots
    terminal.type(b"\x1b[M \x80$\xff\xfe\x1b[<0;1;;M\x1b[99999999999u:b1\r")
    await terminal.sees("Blue's turn")
    await terminal.tap_on("Quit")
    await until(lambda: process.returncode == 0 and terminal.restored, lambda: terminal.text)


@pytest.mark.slow
async def test_sigterm_restores_the_terminal_and_says_why(dots):
    process, terminal = dots
    process.terminate()
    await until(
        lambda: terminal.restored and "Stopped by SIGTERM" in terminal.after_app, lambda: terminal.text
    )
    assert await process.wait() == 143


@pytest.mark.slow
@pytest.mark.parametrize("dots", [{"stderr": subprocess.DEVNULL}], indirect=True)
async def test_the_app_shows_when_errors_go_elsewhere(dots):
    assert "Red's turn" in dots[1].text


@pytest.mark.slow
@pytest.mark.parametrize("dots", [{"LC_ALL": "en_US.ISO-8859-1"}], indirect=True)
async def test_a_locale_with_another_encoding_gets_ascii(dots):
    _, terminal = dots
    assert terminal.raw.isascii() and re.search(r"o +\. +o", terminal.text)
