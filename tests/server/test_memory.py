import asyncio
import gc
import weakref

import pytest

from dots_server.memory import BLOCKS_AN_APP, LEAST_GARBAGE_BLOCKS, collect_garbage_rarely
from tests.support.server import until


class Heavy:
    def __init__(self, blocks):
        self.cycle, self.parts = self, [object() for _ in range(blocks)]


@pytest.fixture
def thresholds_restored():
    before = gc.get_threshold()
    gc.collect()
    yield
    gc.set_threshold(*before)


async def test_old_garbage_is_freed_once_it_outweighs_the_live_apps(thresholds_restored):
    apps = 0
    collector = asyncio.create_task(collect_garbage_rarely(lambda: apps, check_seconds=0))
    await asyncio.sleep(0)
    apps = 20
    heavy = Heavy(LEAST_GARBAGE_BLOCKS + apps * BLOCKS_AN_APP)
    gc.collect()  # It is now in the oldest generation.
    finished = weakref.ref(heavy)
    del heavy
    for _ in range(10):
        await asyncio.sleep(0)
    assert finished() is not None
    apps = 0
    await until(lambda: finished() is None)
    collector.cancel()
