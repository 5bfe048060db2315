import pytest

from tests.support.databases import database_url, postgres  # noqa: F401
from tests.support.stack import Stack
from turnlog.history import History


@pytest.fixture
def stack(tmp_path, database_url):  # noqa: F811
    with Stack(tmp_path, database_url=database_url, partitions=2) as stack:
        yield stack


@pytest.fixture
async def client(stack):
    async with stack.client() as client:
        yield client


@pytest.fixture
async def history(client):
    async with History(client) as history:
        yield history
