import pytest

from tests.support.pools import lasting_pool
from tests.support.stack import Stack
from turnlog import game_names
from turnlog.runtime import ProcessPool
from turnlog_bots import runner


@pytest.fixture(scope="package")
def served(tmp_path_factory):
    """Not the shared Redis: the service would play other tests' bots too."""
    with Stack(tmp_path_factory.mktemp("bots"), partitions=2) as stack:
        stack.serve(*game_names())
        yield stack


@pytest.fixture(scope="package")
def warm_pool():
    with lasting_pool() as pool:
        yield pool


@pytest.fixture(autouse=True)
def shared_pool(warm_pool, monkeypatch):
    monkeypatch.setattr(runner, "ProcessPool", lambda size, **options: warm_pool)
    monkeypatch.setattr(runner, "AT_ONCE", 1)


@pytest.fixture
def own_pool(shared_pool, monkeypatch):
    monkeypatch.setattr(runner, "ProcessPool", ProcessPool)


@pytest.fixture
async def client(served):
    async with served.client() as client:
        yield client
