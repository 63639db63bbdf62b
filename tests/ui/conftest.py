import pytest

from tests.ui import driving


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
