from contextlib import closing

import pytest

from tests.events.conformance.race import RACE
from tests.services.gateway.support import Site
from tests.support.shared import ROOT
from tests.support.stack import Stack
from turnlog.history import Database
from turnlog.match import MatchHandler


def install_race(stack):
    """Installs a fourth game, which has no picture and no steps, as an outside package would."""
    package = stack.folder / "site" / "race-1.dist-info"
    package.mkdir(parents=True)
    (package / "METADATA").write_text("Metadata-Version: 2.1\nName: race\nVersion: 1\n")
    (package / "entry_points.txt").write_text(
        "[turnlog.games]\nrace = tests.events.conformance.race:RACE"
    )
    stack.env["PYTHONPATH"] = f"{package.parent}:{ROOT}"


@pytest.fixture(scope="package")
def site(tmp_path_factory):
    """A gateway and all services but history, on two partitions. It is shared: break nothing."""
    # A long lease, or a busy machine's pause is an outage, which adds a record to clocked matches.
    with Stack(tmp_path_factory.mktemp("site"), partitions=2, lease_ms=8000) as stack:
        install_race(stack)
        stack.serve("lost_cities", "carcassonne", "thebes", MatchHandler(RACE), "tournaments")
        stack.spawn("bots")
        with closing(Database(stack.settings)) as database:
            database.prepare()
        site = Site(stack)
        yield site
        assert "ERROR" not in site.output
        assert "tl_" not in site.output


@pytest.fixture
async def client(site):
    async with site.stack.client() as client:
        yield client


@pytest.fixture
async def http(site):
    async with site.http() as http:
        yield http
