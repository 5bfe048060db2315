import pytest

from tests.events.bus.support import GAME
from tests.services.history.webhooks.support import Receiver
from tests.support.stack import Stack
from tests.support.workers import serving
from turnlog_history.webhooks import sender, service


@pytest.fixture(autouse=True)
def brisk(monkeypatch):
    monkeypatch.setattr(sender, "POLL_SECONDS", 0.02)
    monkeypatch.setattr(sender, "FIRST_WAIT_MS", 20)
    monkeypatch.setattr(service, "TICK_SECONDS", 0.05)
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture
def stack(tmp_path):
    with Stack(tmp_path, partitions=3) as stack:
        yield stack


@pytest.fixture
async def client(stack):
    async with serving(stack, GAME) as client:
        (await client.send(GAME, "any", {"type": "help"})).unwrap()
        yield client


@pytest.fixture
async def receivers():
    started = []

    async def start():
        started.append(receiver := Receiver())
        await receiver.start()
        return receiver

    yield start
    for receiver in started:
        await receiver.stop()


@pytest.fixture
async def receiver(receivers):
    return await receivers()
