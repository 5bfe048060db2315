import pytest

from tests.support.stack import Stack


@pytest.fixture(scope="package")
def served(tmp_path_factory):
    """Not the shared Redis: the service would play other tests' bots too."""
    with Stack(tmp_path_factory.mktemp("bots"), partitions=2) as stack:
        stack.worker("lost_cities")
        yield stack


@pytest.fixture
async def client(served):
    async with served.client() as client:
        yield client
