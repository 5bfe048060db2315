import pytest

from tests.promises import first_release


@pytest.fixture(scope="session")
def released(tmp_path_factory):
    return first_release.unpacked(tmp_path_factory.mktemp("released"))
