import pytest

from tests.online.cluster import Cluster


@pytest.fixture
async def cluster(database_url, engine):
    made = Cluster(database_url, engine)
    yield made
    await made.close()


@pytest.fixture
async def process(cluster):
    return await cluster.start()


@pytest.fixture
async def ada(process):
    return await process.visit("ada", "Ada")


@pytest.fixture
async def bo(process):
    return await process.visit("bo", "Bo")
