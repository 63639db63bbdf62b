from contextlib import AsyncExitStack

import pytest

from tests.support.browser import chromium
from tests.support.server import ServerProcess, settings_here
from tests.support.web import visitor


@pytest.fixture
async def closing():
    async with AsyncExitStack() as stack:
        yield stack


@pytest.fixture
def serve(tmp_path, default_url, closing):
    """Starts a server in this process. It returns the SSH port, and a way to make visitors to the web port."""

    async def start(**options):
        serving = settings_here(tmp_path, database=default_url, web_port=0, **options)
        settings = await closing.enter_async_context(serving)
        return settings.port, lambda **given: closing.enter_async_context(visitor(settings.web_port, **given))

    return start


@pytest.fixture
async def browser():
    async with chromium() as launched:
        yield launched


@pytest.fixture
async def server(tmp_path):
    async with ServerProcess(tmp_path, web_port=0, engine_table_mb=16) as started:
        yield started
        assert "traceback" not in started.log
