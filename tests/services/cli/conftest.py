import os
import uuid

import pytest

from tests.services.cli.support import Ran, turnlog_up
from turnlog_cli import main


@pytest.fixture(scope="session")
def up(tmp_path_factory):
    """One whole `turnlog up`, shared: use match ids of your own, and break nothing."""
    with turnlog_up(tmp_path_factory.mktemp("up") / "data", "--http-port", 0) as up:
        yield up


@pytest.fixture
def cli(capsys, monkeypatch, tmp_path):
    """Runs a command in this process, in an empty folder and with no turnlog running."""
    for name in [name for name in os.environ if name.startswith("TURNLOG_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("TURNLOG_DATA", str(tmp_path / "data"))
    monkeypatch.chdir(tmp_path)

    def run(*words):
        try:
            code = main([str(word) for word in words])
        except SystemExit as exit:
            code = exit.code
        return Ran(code, *capsys.readouterr())

    return run


@pytest.fixture
def beside_up(cli, up, monkeypatch):
    """Points `cli` at the shared `turnlog up`."""
    monkeypatch.setenv("TURNLOG_DATA", str(up.data))


@pytest.fixture
def name():
    return f"lost_cities/cli-{uuid.uuid4().hex[:8]}"
