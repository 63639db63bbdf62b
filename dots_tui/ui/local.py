"""Runs the app in this process's own terminal."""

import asyncio
import os
import signal
import sys

from dots_tui.play.destination import Destination
from dots_tui.play.services import Services
from dots_tui.ui.app import DotsApp
from dots_tui.ui.paint.depth import depth_of


async def run_app(services: Services, destination: Destination) -> tuple[str | None, int]:
    """A line to print, if there is one, and the exit code."""
    # Only Windows sets no TERM, and its terminal has every colour.
    depth = depth_of(os.environ.get("TERM", "truecolor"), os.environ)
    if sys.platform == "win32":
        app = DotsApp(services, destination, depth)
    else:
        from dots_tui.ui.terminal import TolerantDriver

        app = DotsApp(services, destination, depth, driver_class=TolerantDriver)
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            why = f"Stopped by {number.name}. Your games are saved."
            asyncio.get_running_loop().add_signal_handler(number, app.exit, why, 128 + number)
    return await app.run_async(), app.return_code or 0
