import asyncio

import pytest

from tests.services.bots.support import GAME, bots, completes, create, reaches
from tests.support.stack import Stack, eventually
from turnlog import Client, verify
from turnlog_bots import service


@pytest.fixture
def stack(tmp_path):
    with Stack(tmp_path, lease_ms=500) as stack:
        yield stack


async def test_bots_outlast_the_death_of_redis_and_of_the_worker(stack, caplog):
    stack.server.kill()
    async with bots(stack, timeout=0.5), stack.client() as client:
        await eventually(lambda: "Cannot reach Redis" in caplog.text)
        await asyncio.to_thread(stack.server.start)
        worker = stack.worker(GAME)
        await create(client, "m", "bot:random", "bot:sensible", options={"turn_limit": 100})
        await reaches(client, "m", lambda view: view.version > 5)
        worker.kill()
        await eventually(lambda: "Is a worker running?" in caplog.text)
        stack.server.kill()
        await asyncio.to_thread(stack.server.start)
        assert (await client.public_view(GAME, "m")).status == "playing"
        stack.serve(GAME)
        await completes(client, "m")
        assert verify(await client.export(GAME, "m")).ok


def hold_the_feed(monkeypatch):
    """Makes the service's reader lag until the event is set. The list notes each sweep."""
    feed, matches, released, sweeps = Client.feed, Client.matches, asyncio.Event(), []

    async def lagging(self, *arguments):
        await released.wait()
        async for entry in feed(self, *arguments):
            yield entry

    async def noted(self, *arguments, **keywords):
        sweeps.append(await matches(self, *arguments, **keywords))
        return sweeps[-1]

    monkeypatch.setattr(Client, "feed", lagging)
    monkeypatch.setattr(Client, "matches", noted)
    return released, sweeps


async def test_a_gap_in_the_feed_sends_the_bots_to_the_lists(served, client, monkeypatch):
    monkeypatch.setattr(service, "SWEEP_SECONDS", 3600)
    released, sweeps = hold_the_feed(monkeypatch)
    async with bots(served):
        await eventually(lambda: sweeps)
        await create(client, "gap", "bot:random", "bot:sensible")
        for partition in await client.bus.partitions(GAME):
            await client.bus.redis.xtrim(partition.feed, maxlen=0, approximate=False)
        # Entries after the gap, in both partitions, that call on no bot.
        for name in ("a", "d"):
            await create(client, f"after-gap-{name}", "ann", "bob")
        released.set()
        await completes(client, "gap")


async def test_a_slow_timer_finds_what_the_feed_never_told(served, client, monkeypatch):
    monkeypatch.setattr(service, "SWEEP_SECONDS", 0.05)
    monkeypatch.setattr(service, "_PAGE", 1)
    await create(client, "older", "ann", "bot:random")
    await create(client, "newer", "ann", "bob")
    _, sweeps = hold_the_feed(monkeypatch)
    async with bots(served):
        await eventually(lambda: sweeps and sweeps[-1].next is None)
        card = (await client.view(GAME, "older", "ann")).hand[0]
        await client.move(GAME, "older", f"discard {card}", player="ann", expect_version=1)
        await reaches(client, "older", lambda view: view.version == 3)
