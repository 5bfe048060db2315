import pytest

from tests.support.stack import Stack
from tests.upkeep.support import serving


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
