import os
import subprocess
import sys

import pytest

from tests.outside_game.support import EXAMPLE, register
from tests.services.cli.support import turnlog_up


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """A folder with the example built and installed in it, beside a game that cannot be loaded."""
    site = tmp_path_factory.mktemp("site")
    install = ["pip", "install", "--python", sys.executable, "--target", site, EXAMPLE]
    alone = ["--no-deps", "--no-build-isolation", "--offline", "--no-cache"]
    subprocess.run([sys.executable, "-m", "uv", *install, *alone], check=True)
    register(site, "wreck", "wreck", "import a_library_that_is_missing")
    return site


@pytest.fixture(scope="session")
def up(site, tmp_path_factory):
    data = tmp_path_factory.mktemp("outside") / "data"
    fewer = ["--without", "carcassonne", "--without", "thebes"]
    with turnlog_up(data, "--http-port", 0, *fewer, PYTHONPATH=site) as up:
        up.env |= {"PYTHONPATH": os.fspath(site)}
        yield up


@pytest.fixture
def scoop(site, monkeypatch):
    """The installed game, imported here but not registered, so other tests never meet it."""
    with monkeypatch.context() as patch:
        patch.syspath_prepend(site)
        from turnlog_scoop import GAME
    return GAME
