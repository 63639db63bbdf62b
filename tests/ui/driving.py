"""Uses the app as a person would: through a terminal emulator, by what is on its screen."""

import asyncio
import time
from contextlib import asynccontextmanager

import pyte
from textual import events
from textual.driver import Driver
from textual.geometry import Size

from dots_tui.notation import parse_line
from dots_tui.ui.app import DotsApp
from dots_tui.ui.internals import InputParser
from dots_tui.ui.widgets.geometry import middle_of

PATIENCE_SECONDS = 60


class EmulatedTerminal(Driver):
    def start_application_mode(self):
        self.screen, self.written = pyte.Screen(*self._size), []
        self.stream = pyte.Stream(self.screen)
        self.resize(*self._size)

    def resize(self, width, height):
        self._size = (width, height)
        self.screen.resize(height, width)
        self._app.post_message(events.Resize(Size(width, height), Size(width, height)))

    def write(self, data):
        self.written.append(data)
        self.stream.feed(data.replace("\n", "\r\n"))

    def disable_input(self):
        pass

    def stop_application_mode(self):
        pass


class User:
    def __init__(self, app, pilot):
        self.app, self.pilot, self.terminal = app, pilot, app._driver
        self._clock = 0

    @property
    def page(self):
        return self.app.page

    @property
    def rows(self):
        screen = self.terminal.screen
        return ["".join(screen.buffer[y][x].data for x in range(screen.columns)) for y in range(screen.lines)]

    @property
    def text(self):
        return "\n".join(row.rstrip() for row in self.rows)

    def shows(self, text):
        """Whether the words are on the screen, on one row."""
        return text in self.text

    async def until(self, condition, what="the condition"):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            assert time.monotonic() < deadline, f"Never saw {what}:\n{self.text}"
            await asyncio.sleep(0.005)

    async def sees(self, text):
        await self.until(lambda: self.shows(text), repr(text))

    async def send(self, *sent):
        """Returns once the events have had their effect."""
        await self.until(lambda: not self.app.inputs.deaf)
        for event in sent:
            await self.app.on_event(event)
        await self.until(lambda: self.app.inputs.idle or self.app.return_code is not None, "the keys' effect")
        await self.until(lambda: self.app.return_code is not None or self.page.ready, "the page")

    def _at_once(self, sent):
        """Stamps the events as one burst, a second after the last."""
        self._clock += 1
        for event in sent:
            event.time = self._clock
        return sent

    async def burst(self, sent):
        await self.send(*self._at_once(sent))

    async def press(self, *keys):
        sent = [events.Key(key, key if len(key) == 1 else None) for key in keys]
        for event in sent:
            self._at_once([event])
        await self.send(*sent)

    async def type(self, text):
        await self.press(*text)

    async def tap_at(self, x, y, times=1):
        await self.burst(InputParser().events(f"\x1b[<0;{x + 1};{y + 1}M" * times))

    async def tap(self, text, times=1):
        """Taps the lowest place where the text shows."""
        await self.until(lambda: any(text in row for row in self.rows), repr(text))
        y, row = [(y, row) for y, row in enumerate(self.rows) if text in row][-1]
        cells, before = self.terminal.screen.buffer[y], row[: row.rindex(text)]
        x = next(x for x in range(len(cells) + 1) if "".join(cells[i].data for i in range(x)) == before)
        await self.tap_at(x + len(text) // 2, y, times)

    def square(self, name):
        """The cell at the middle of a dot, slot or box."""
        board = self.page.board
        region = board.geometry.square(ord(name[0]) - ord("a"), int(name[1:]) - 1)
        return middle_of(region.translate(board.place.offset))

    async def draw(self, *names):
        for name in names:
            parse_line(self.page.board.game.board, name)
            await self.tap_at(*self.square(name))

    async def resize(self, width, height):
        self.terminal.resize(width, height)
        await self.until(lambda: self.page.canvas.region.size == (width, height), "the new size")


@asynccontextmanager
async def playing(services, destination=None, size=(80, 24), depth="truecolor"):
    app = DotsApp(services, destination, depth, driver_class=EmulatedTerminal)
    async with app.run_test(headless=False, size=size) as pilot:
        user = User(app, pilot)
        await user.until(lambda: app.return_code is not None or (app.signed_in.is_set() and app.page.ready))
        yield user
