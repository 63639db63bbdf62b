import pytest

from tests.support.server import server_here


@pytest.fixture
async def port(tmp_path, sqlite_url):
    """The port of a whole server with the default settings, in this process."""
    async with server_here(tmp_path, database=sqlite_url) as served:
        yield served
