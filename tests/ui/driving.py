"""Uses the app as a person would: through a terminal emulator, by what is on its screen."""

import asyncio
from contextlib import asynccontextmanager

from textual import events
from textual.driver import Driver
from textual.geometry import Size
from textual.keys import _character_to_key

from dots_server.session.stylesheet import SharedStylesheet
from dots_tui.notation import parse_line
from dots_tui.ui.app import DotsApp
from dots_tui.ui.board.geometry import middle_of
from dots_tui.ui.cards.card import Card
from dots_tui.ui.input_queue import OPENING
from dots_tui.ui.terminal.abilities import Abilities
from dots_tui.ui.terminal.reader import InputReader
from tests.support.emulator import Emulator
from tests.support.waiting import until

PHONES = (46, 40), (46, 49), (83, 22), (101, 22)
"""In cells: 360×640 and 390×844, upright and on their sides."""
SHARE_STYLES = True
"""As a server does, which is quicker. The fixture `local_stylesheet` gives local players Textual's own."""


class EmulatedTerminal(Driver):
    def start_application_mode(self):
        self.screen, self.written = Emulator(*self._size), []
        self.screen.feed("\x1b[?7l")
        self.resize(*self._size)

    def resize(self, width, height):
        self._size = (width, height)
        self.screen.resize(height, width)
        self._app.post_message(events.Resize(Size(width, height), Size(width, height)))

    def write(self, data):
        self.written.append(data := self._app.adapt(data))
        self.screen.feed(data.replace("\n", "\r\n"))

    def disable_input(self):
        pass

    def stop_application_mode(self):
        pass


def typed(text):
    """The events of what a terminal sends."""
    return InputReader().events(text.encode())


def click(x, y):
    return f"\x1b[<0;{x + 1};{y + 1}M\x1b[<0;{x + 1};{y + 1}m"


class User:
    def __init__(self, app, pilot):
        self.app, self.pilot, self.terminal = app, pilot, app._driver
        self._clock = 0

    @property
    def page(self):
        return next(screen for screen in reversed(self.app.screen_stack) if not screen.is_modal)

    @property
    def card(self):
        return self.app.screen if isinstance(self.app.screen, Card) else None

    @property
    def rows(self):
        screen = self.terminal.screen
        return ["".join(screen.buffer[y][x].data for x in range(screen.columns)) for y in range(screen.lines)]

    @property
    def text(self):
        return "\n".join(row.rstrip() for row in self.rows)

    def cell(self, name):
        x, y = self.square(name)
        return self.terminal.screen.buffer[y][x]

    def shows(self, text):
        """Whether the words are on the screen, on one row."""
        return text in self.text

    async def until(self, condition, what="the condition"):
        def unless_crashed():
            if not (held := condition()) and self.app._exception:
                raise self.app._exception
            return held

        await until(unless_crashed, lambda: f"Never saw {what}:\n{self.text}")

    async def sees(self, text):
        await self.until(lambda: self.shows(text), repr(text))
        await self.painted()

    def _at_rest(self):
        app = self.app
        if app.return_code is not None:
            return True
        if app._batch_count or not app.inputs.idle or any(worker.group == OPENING for worker in app.workers):
            return False
        screens = [screen for screen in app.screen_stack if screen is self.page or screen.is_modal]
        nodes = [app, *(node for screen in screens for node in screen.walk_children(with_self=True))]
        if any(node.message_queue_size or not node._is_mounted for node in nodes):
            return False
        return not any(screen._update_timer._active.is_set() for screen in screens)

    async def painted(self):
        """Returns once the terminal shows all that has happened so far."""
        for _ in range(2):
            await asyncio.sleep(0)
            await self.until(self._at_rest, "the screen at rest")

    async def send(self, *sent):
        """Returns once the events have had their effect."""
        await self.until(lambda: not self.app.inputs.deaf)
        for event in sent:
            await self.app.on_event(event)
        await self.painted()

    def _at_once(self, sent):
        """Stamps the events as one burst, a second after the last."""
        self._clock += 1
        for event in sent:
            event.time = self._clock
        return sent

    async def burst(self, sent):
        await self.send(*self._at_once(sent))

    async def press(self, *keys):
        sent = [
            events.Key(_character_to_key(key), key) if len(key) == 1 else events.Key(key, None)
            for key in keys
        ]
        for event in sent:
            self._at_once([event])
        await self.send(*sent)

    async def type(self, text):
        await self.press(*text)

    async def tap_at(self, x, y, times=1):
        await self.burst(typed(click(x, y) * times))

    async def point_at(self, x, y):
        await self.send(*typed(f"\x1b[<35;{x + 1};{y + 1}M"))

    async def tap(self, text, times=1):
        """Taps the lowest place where the text shows."""
        await self.until(lambda: any(text in row for row in self.rows), repr(text))
        await self.painted()
        y, row = [(y, row) for y, row in enumerate(self.rows) if text in row][-1]
        cells, before = self.terminal.screen.buffer[y], row[: row.rindex(text)]
        x = next(x for x in range(len(cells) + 1) if "".join(cells[i].data for i in range(x)) == before)
        await self.tap_at(x + len(text) // 2, y, times)

    def square(self, name):
        """The cell at the middle of a dot, slot or box."""
        board = self.page.stage.board
        region = board.geometry.square(ord(name[0]) - ord("a"), int(name[1:]) - 1)
        return middle_of(region.translate(board.region.offset))

    async def draw(self, *names):
        for name in names:
            await self.painted()
            parse_line(self.page.stage.board.position.game.board, name)
            await self.tap_at(*self.square(name))

    async def resize(self, width, height):
        self.terminal.resize(width, height)
        await self.until(lambda: self.app.screen.outer_size == (width, height), "the new size")
        await self.painted()


@asynccontextmanager
async def playing(
    services, destination=None, size=(80, 24), depth="truecolor", unicode=True, kind=DotsApp, touch=False
):
    app = kind(services, destination, Abilities(depth, unicode, touch), driver_class=EmulatedTerminal)
    if services.online or SHARE_STYLES:
        app.stylesheet = SharedStylesheet(app.get_css_variables())
    # As `run_async` does, and `run_test` does not. It changes the order in which a screen is put together.
    asyncio.get_running_loop().set_task_factory(getattr(asyncio, "eager_task_factory", None))
    async with app.run_test(headless=False, size=size) as pilot:
        user = User(app, pilot)
        await user.until(lambda: app.return_code is not None or app.signed_in.is_set())
        await user.painted()
        yield user


async def show(user, page):
    user.app.open(page)
    await user.until(lambda: page.is_mounted and user.shows(page.title[:6]))
    await user.painted()
    return page
