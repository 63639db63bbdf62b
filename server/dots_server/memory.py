"""Loading and garbage collection, at moments when players do not feel them."""

import asyncio
import gc
import importlib
import pkgutil
import sys
from collections.abc import Callable

import dots_tui.ui
from dots_server.telemetry import FULL_COLLECTIONS
from dots_tui.play.accounts.names import clean_name, name_keys

BLOCKS_AN_APP = 11_000
"""Python's allocations for an app on a 5x5 board, which come to about 1.3 MB."""
LEAST_GARBAGE_BLOCKS = 100_000
NEVER = 2**30


def preload() -> None:
    """The app loads things as it needs them, to start quickly. Here each load would hold up everyone."""
    for module in pkgutil.walk_packages(dots_tui.ui.__path__, "dots_tui.ui."):
        importlib.import_module(module.name)
    name_keys(clean_name("José"))
    gc.collect()
    gc.freeze()


async def collect_garbage_rarely(count_apps: Callable[[], int], check_seconds: float = 0.5) -> None:
    """Only a full collection frees a finished app, and it stops every player while it visits every live one.

    So it waits until there is about as much to free as to visit.
    """
    # Even a young collection visits every cell of every player's latest frame, so those are rare too.
    gc.set_threshold(25_000, 1, NEVER)
    blocks_then, apps_then = sys.getallocatedblocks(), count_apps()
    while True:
        await asyncio.sleep(check_seconds)
        apps = count_apps()
        garbage = sys.getallocatedblocks() - blocks_then - (apps - apps_then) * BLOCKS_AN_APP
        if garbage > LEAST_GARBAGE_BLOCKS + apps * BLOCKS_AN_APP:
            with FULL_COLLECTIONS.time():
                gc.collect()
            blocks_then, apps_then = sys.getallocatedblocks(), apps
