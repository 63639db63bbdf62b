import pytest

from tests.online.cluster import Cluster
from tests.tournaments.club import Club


@pytest.fixture
async def club(default_url, engine):
    cluster = Cluster(default_url, engine)
    made = Club(cluster)
    await made.restart()
    yield made
    await cluster.close()
