"""The baseline: a 5x5 board written the obvious way in Textual, behind the same listener and driver.

It is 121 `Static` widgets in a `Grid`, with focus as the cursor. It has no game, opponent or database.
"""

import asyncio
import sys

from textual.containers import Grid
from textual.widgets import Static

from dots_server.session.app_runner import AppRunner
from dots_server.session.door import bind
from dots_server.session.places import Places
from dots_server.session.textual_internals import Tenant
from dots_server.settings import load_settings
from dots_server.ssh.host_key import load_host_key
from dots_server.ssh.listener import Listener
from dots_tui.paths import dots_home

SIDE = 11


class Slot(Static, can_focus=True):
    pass


class StockApp(Tenant):
    CSS = """
    Screen { align: center middle; }
    Grid { grid-size: 11 11; grid-columns: 1 5; grid-rows: 1 2; width: 31; height: 16; }
    Screen > Static { width: 31; }
    Slot { height: 100%; background: $surface; }
    Slot:focus { background: $accent; }
    Slot.drawn { background: $primary; }
    """
    BINDINGS = [  # noqa: RUF012
        ("up", "step(-2, 0)", "Up"),
        ("down", "step(2, 0)", "Down"),
        ("left", "step(0, -2)", "Left"),
        ("right", "step(0, 2)", "Right"),
        ("enter", "draw", "Draw"),
        ("q", "quit", "Quit"),
    ]

    def compose(self):
        self.cells = [
            Slot() if (row + column) % 2 else Static(" " if row % 2 else "·")
            for row in range(SIDE)
            for column in range(SIDE)
        ]
        yield Static("Your turn")
        yield Grid(*self.cells)

    def action_step(self, down, right):
        row, column = divmod(self.cells.index(self.focused), SIDE)
        row = (row + down) % (SIDE + 1 if row % 2 == 0 else SIDE - 1)
        column = (column + right) % (SIDE + 1 if column % 2 == 0 else SIDE - 1)
        self.cells[row * SIDE + column].focus()

    def action_draw(self):
        self.focused.toggle_class("drawn")


async def serve(settings):
    runner = AppRunner(settings)

    async def session(channel, _caller):
        playing = asyncio.create_task(runner.run(channel, StockApp))
        await asyncio.wait([playing, channel.ending], return_when=asyncio.FIRST_COMPLETED)
        playing.cancel()
        await asyncio.wait([playing])
        channel.exit(0)

    sock = bind(settings.host, settings.port)
    Listener(settings, load_host_key(dots_home() / "host_key"), Places(settings), session).start(sock)
    print(f"listening on {settings.host}:{sock.getsockname()[1]}", flush=True)
    await asyncio.Event().wait()


if __name__ == "__main__":
    options = (argument.removeprefix("--").partition("=") for argument in sys.argv[1:])
    asyncio.run(serve(load_settings(**{name.replace("-", "_"): value for name, _, value in options})))
