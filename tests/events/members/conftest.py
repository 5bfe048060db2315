import pytest

from turnlog.members import Club


@pytest.fixture
async def bus(server):
    async with server.client() as client:
        await client.bus.redis.flushall()
        yield client.bus


@pytest.fixture
def club(bus):
    return Club(bus)
