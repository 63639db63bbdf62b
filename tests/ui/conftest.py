import pytest
from pytest_asyncio import is_async_test

from tests.ui import driving


def pytest_itemcollected(item):
    """Running the app costs about a second, so each test of a screen does it once in the quick run."""
    if is_async_test(item):
        item.add_marker("slow_variants")


@pytest.fixture
def local_stylesheet(monkeypatch):
    monkeypatch.setattr(driving, "SHARE_STYLES", False)


@pytest.fixture
def arrive(visit):
    """A player who has a key and a name."""

    async def named(name, key=None):
        services = await visit(key or name)
        await services.account.rename(name)
        return services

    return named


@pytest.fixture
async def ada(arrive):
    return await arrive("Ada", "ada")


@pytest.fixture
async def bo(arrive):
    return await arrive("Bo", "bo")
