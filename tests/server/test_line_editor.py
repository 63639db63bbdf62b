"""Text mode's editing, as a terminal emulator shows it."""

import asyncio
import random

import pyte
import pytest

from dots_server.session.channel import Channel
from dots_server.session.console import Keyboard
from dots_server.session.line_editor import Echo, Line
from dots_server.session.pacing import Meter, cpu_share
from dots_server.settings import load_settings
from tests.support.clients import DOWN, LEFT, RIGHT, UP

HOME, END, DELETE, BACKSPACE = "\x1b[H", "\x1b[F", "\x1b[3~", "\x7f"


class Typist(Channel):
    """Each read gets one of the pieces."""

    environment = exit = None

    def __init__(self, pieces):
        super().__init__(load_settings(), Meter(cpu_share(1)))
        self.term, self.screen, self._pieces = "xterm", pyte.Screen(*self.size), iter(pieces)

    def write(self, text, error=False):
        pyte.Stream(self.screen).feed(text)

    async def read(self, paced=True):
        return next(self._pieces, b"")

    @property
    def rows(self):
        return "\n".join(row.rstrip() for row in self.screen.display).rstrip().split("\n")


@pytest.mark.parametrize("size", [1, 2, 256])
@pytest.mark.parametrize(
    ("keys", "lines"),
    [
        (f"halx{BACKSPACE}l\r", ["hall"]),
        (f"al{HOME}h{END}l\n", ["hall"]),
        (f"hxl{LEFT * 5}{RIGHT}{DELETE}al\r", ["hall"]),
        (f"hallx{LEFT}\x04\x1bOM", ["hall"]),
        ("junk\x15hall\r", ["hall"]),
        (f"llha{LEFT * 2}\x0b\x01\x19\r", ["hall"]),
        (f"a\rb\r{UP * 5}\r{UP * 2}{DOWN}\r{UP}{DOWN * 3}c\r", ["a", "b", "a", "a", "c"]),
        ("na\x1b[15;2~me\x1bOP \x00\x1bZoë 李\r", ["name Zoë 李"]),
        ("a\r\x04b\r", ["a"]),
    ],
)
async def test_keys_edit_a_line_however_they_arrive(keys, lines, size):
    data = keys.encode()
    typist = Typist(data[start : start + size] for start in range(0, len(data), size))
    keyboard, entered = Keyboard(typist, 80), []
    while line := await keyboard.read():
        entered.append(line.decode())
    assert entered == [f"{line}\n" for line in lines]
    assert typist.rows == lines


async def test_news_goes_above_a_line_that_is_half_typed():
    typist = Typist([b"x" * 100 + LEFT.encode() * 30])
    keyboard = Keyboard(typist, 200)
    await asyncio.wait_for(keyboard.read(), 20)
    keyboard.write("Ada challenges you.\n")
    assert typist.rows == ["Ada challenges you.", "x" * 80, "x" * 20]
    assert (typist.screen.cursor.x, typist.screen.cursor.y) == (70, 1)


@pytest.mark.parametrize("seed", range(20))
def test_the_terminal_always_shows_the_line_and_its_cursor(seed):
    chance, width = random.Random(seed), 7
    keys = [*"abcdefgh" * 2, *[LEFT, RIGHT, BACKSPACE] * 3, HOME, END, DELETE, "\x0b", "\x19"]
    line, echo, screen = Line(30), Echo(), pyte.Screen(width, 6)
    for _ in range(200):
        for key in chance.choices(keys, k=chance.choice([1, 1, 5])):
            line.press(key)
        pyte.Stream(screen).feed(echo.show(line.text, len(line.before), width))
        assert "".join(screen.display).rstrip() == line.text and len(line.text) <= 30
        assert (screen.cursor.y, screen.cursor.x) == divmod(len(line.before), width)


def test_a_wide_character_is_erased_whole_and_only_changes_are_sent():
    echo = Echo()
    shown = [("a李", 2), ("a李b", 3), ("a李b", 1), ("a李b", 2), ("ab", 1)]
    assert [echo.show(*each, 80) for each in shown] == ["a李", "b", "\b\b\b", "李", "\b\bb  \b\b\b"]
