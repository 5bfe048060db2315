import os

import pytest
import redis

from tests.services.chat import outside
from tests.services.chat.room import GAMES, Room
from tests.support.pools import lasting_pool
from tests.support.shared import ROOT
from tests.support.stack import Stack
from turnlog_chat import app


@pytest.fixture(scope="session")
def world(tmp_path_factory):
    """Not the shared stack: it has a fourth game, and bots that would take other tests' seats."""
    folder = tmp_path_factory.mktemp("chat")
    outside.install(folder / "site")
    with Stack(folder) as stack:
        paths = [folder / "site", ROOT]
        stack.env["PYTHONPATH"] = os.pathsep.join(map(str, paths))
        # Only a new process has the fourth game installed.
        stack.worker("stroll")
        stack.worker("tournaments")
        stack.serve(*GAMES.keys() - {"stroll"})
        stack.spawn("bots")
        yield stack


@pytest.fixture(scope="package")
def warm_pool():
    with lasting_pool() as pool:
        yield pool


@pytest.fixture(autouse=True)
def shared_pool(warm_pool, monkeypatch):
    monkeypatch.setattr(app, "ProcessPool", lambda size: warm_pool)


@pytest.fixture
def no_names(world):
    """Or each test's Ann would be a namesake of the last one's."""
    with redis.Redis.from_url(world.url) as server:
        for key in server.keys("turnlog:members:{names}:*"):
            server.delete(key)


@pytest.fixture
async def client(world, no_names):
    async with world.client() as client:
        yield client


@pytest.fixture
async def room(client):
    async with Room(client) as room:
        yield room
