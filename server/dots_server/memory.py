"""Loading and garbage collection, at moments when players do not feel them."""

import asyncio
import gc
import importlib
import pkgutil
import sys
from collections.abc import Callable

import dots_tui.overview
import dots_tui.ui.screens
from dots_server.session.freeing import free_what_has_finished
from dots_server.telemetry import FULL_COLLECTIONS
from dots_tui.accounts.names import clean_name, name_keys

BLOCKS_AN_APP = 40_000
"""Python's allocations for an app on a 5x5 board."""
LEAST_GARBAGE_BLOCKS, MOST_GARBAGE_BLOCKS = 100_000, 4_000_000
"""About 10 MB and 400 MB."""
QUIET_APPS = 5


def preload() -> None:
    """The app loads things as it needs them, to start quickly. Here each load would hold up everyone."""
    for module in pkgutil.walk_packages(dots_tui.ui.screens.__path__, "dots_tui.ui.screens."):
        importlib.import_module(module.name)
    name_keys(clean_name("José"))
    gc.collect()
    gc.freeze()
    # A query gives up the interpreter a dozen times, and would wait 5 ms for it each time while screens paint.
    sys.setswitchinterval(0.0003)


async def collect_garbage_rarely(count_apps: Callable[[], int], check_seconds: float = 0.25) -> None:
    """A full collection stops every player while it visits every live app, which takes seconds.

    So only young objects are collected, and closed screens and finished apps are taken apart by hand.
    The little that this misses waits for a quiet moment, or until there is too much of it.
    """
    gc.disable()  # No threshold keeps Python 3.14.0 to 3.14.4 from visiting old objects.
    try:
        blocks_then, apps_then = sys.getallocatedblocks(), count_apps()
        while True:
            await asyncio.sleep(check_seconds)
            await free_what_has_finished()
            gc.collect(0)
            apps = count_apps()
            garbage = sys.getallocatedblocks() - blocks_then - (apps - apps_then) * BLOCKS_AN_APP
            if garbage > (LEAST_GARBAGE_BLOCKS if apps <= QUIET_APPS else MOST_GARBAGE_BLOCKS):
                with FULL_COLLECTIONS.time():
                    gc.collect()
                blocks_then, apps_then = sys.getallocatedblocks(), apps
    finally:
        gc.enable()
