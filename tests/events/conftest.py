import pytest

from tests.support.stack import Stack


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """A Redis of this module's own, with no process on it."""
    with Stack(tmp_path_factory.mktemp("server")) as stack:
        yield stack
