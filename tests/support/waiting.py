"""Waiting for what a test means to happen: patiently, but not once a server has crashed."""

import asyncio
import inspect

PATIENCE = 90
"""Long enough for a loaded machine to compile the engine."""
CRASHES = ("session crashed", "connection crashed", "page crashed")

crash_reports = []
"""For each server of the test, a function that returns its log if that tells of a crash."""


async def until(condition, describe=lambda: "", seconds=PATIENCE):
    """Waits for `condition()`, which may be a coroutine, to be true, and returns its value."""
    clock = asyncio.get_running_loop().time
    began = clock()
    while True:
        asked_at, value = clock(), condition()
        cost = clock() - asked_at
        if value := await value if inspect.iscoroutine(value) else value:
            return value
        for report in crash_reports:
            assert not (log := report()), f"The server crashed.\n{log}\n{describe()}"
        waited = clock() - began
        assert waited < seconds, f"Gave up waiting.\n{describe()}"
        # Looking must leave most of the time to what is looked at.
        await asyncio.sleep(max(min(0.003 + waited / 20, 0.05), min(3 * cost, 0.5)))
