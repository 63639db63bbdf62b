"""Runs the app in this process's own terminal."""

import asyncio
import os
import signal
import sys

from dots_tui.destination import Destination
from dots_tui.services import Services
from dots_tui.ui.app import DotsApp
from dots_tui.ui.terminal.abilities import Abilities

if sys.platform == "win32":
    from dots_tui.ui.terminal.windows import LocalDriver
else:
    from dots_tui.ui.terminal.posix import LocalDriver

STOPPING_SECONDS = 5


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
            signal.signal(number, _insist)  # The loop still hears of it, through its wake-up descriptor.
    return await app.run_async(), app.return_code or 0


def _insist(number: int, _: object) -> None:
    """A terminal that has stopped reading holds up the loop, so the signal is given a deadline outside it."""

    def die(*_: object) -> None:
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    if not any(signal.getitimer(signal.ITIMER_REAL)):
        signal.signal(signal.SIGALRM, die)
        signal.alarm(STOPPING_SECONDS)
