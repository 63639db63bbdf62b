"""Runs the app in this process's own terminal."""

import asyncio
import os
import signal
import sys

from dots_tui.play.destination import Destination
from dots_tui.play.services import Services
from dots_tui.ui.app import DotsApp
from dots_tui.ui.terminal.abilities import Abilities

if sys.platform == "win32":
    from dots_tui.ui.terminal.windows import LocalDriver
else:
    from dots_tui.ui.terminal.posix import LocalDriver


def local_app(services: Services, destination: Destination) -> DotsApp:
    # Only Windows sets no TERM, and its terminal has every colour.
    abilities = Abilities.of(os.environ.get("TERM", "truecolor"), os.environ)
    return DotsApp(services, destination, abilities, driver_class=LocalDriver)


async def run_app(services: Services, destination: Destination) -> tuple[str | None, int]:
    """A line to print, if there is one, and the exit code."""
    app = local_app(services, destination)
    if sys.platform != "win32":
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            why = f"Stopped by {number.name}. Your games are saved."
            asyncio.get_running_loop().add_signal_handler(number, app.exit, why, 128 + number)
    return await app.run_async(), app.return_code or 0
