import pytest

from tests.events.upkeep.support import serving
from tests.support.stack import Stack


@pytest.fixture
async def served(stack):
    """A client of this test's own Redis, on which Lost Cities is served."""
    async with serving(stack) as client:
        yield client


@pytest.fixture
def other(tmp_path):
    """A second empty Redis."""
    with Stack(tmp_path / "other") as stack:
        yield stack
