import pytest

from tests.support.stack import Stack
from turnlog.members import Club


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    with Stack(tmp_path_factory.mktemp("members")) as stack:
        yield stack


@pytest.fixture
async def bus(store):
    async with store.client() as client:
        await client.bus.redis.flushall()
        yield client.bus


@pytest.fixture
def club(bus):
    return Club(bus)
