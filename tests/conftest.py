import gc
import os
import sys
from contextlib import contextmanager

import pytest

from tests.support.stack import Stack
from turnlog import game_names


def pytest_configure():
    Stack.durable = False
    # Container images often turn bytecode off. Each process that a test starts would then compile
    # every module that it imports, which takes several times as long as the import.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    sys.dont_write_bytecode = False


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup():
    # A full collection of all that earlier tests left takes seconds on a busy machine. Within a
    # test it would outlast Redis's timeouts and the leases of the workers in this process.
    gc.collect()
    gc.freeze()


def docker_answers():
    import docker

    try:
        return docker.from_env(timeout=1).ping()
    except Exception:
        return False


@contextmanager
def container_url():
    """The URL of a Redis in a container, or None where no Docker engine runs."""
    if not docker_answers():
        yield None
        return
    from testcontainers.community.redis import RedisContainer

    with RedisContainer("redis:8") as container:
        yield f"redis://{container.get_container_host_ip()}:{container.get_exposed_port(6379)}"


@pytest.fixture(scope="session")
def running(tmp_path_factory):
    """Redis and a worker process for each game, shared by all tests: use match ids and player
    names of your own, and break nothing."""
    with container_url() as url, Stack(tmp_path_factory.mktemp("running"), url) as stack:
        for game in game_names():
            stack.worker(game)
        yield stack


@pytest.fixture
async def client(running):
    async with running.client() as client:
        yield client


@pytest.fixture
def stack(tmp_path):
    """An empty Redis of this test's own, with no process on it yet."""
    with Stack(tmp_path) as stack:
        yield stack
