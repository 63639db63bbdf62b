"""Garbage collection that players do not feel."""

import asyncio
import gc


async def collect_garbage_rarely() -> None:
    gc.collect()
    gc.freeze()
    gc.set_threshold(20_000, 10, 10)
    await asyncio.Event().wait()
