"""Receivers that fail, and senders that stop."""

import asyncio
from itertools import pairwise

import pytest

from tests.events.bus.support import GAME, created
from tests.events.upkeep.support import resigned
from tests.services.history.webhooks.support import delivering, listed, settled
from tests.support.stack import Stack, eventually
from tests.support.topology import Cluster
from tests.support.workers import serving
from turnlog_history.webhooks import Webhooks, sender
from turnlog_history.webhooks import receiver as requests


async def failing(client, receiver):
    async def has_failed():
        return (hook := await listed(client, receiver)).failures and hook

    return await eventually(has_failed, 30)


def test_the_wait_doubles_up_to_ten_minutes(monkeypatch):
    monkeypatch.undo()
    assert [sender.back_off(n) for n in (1, 2, 3, 11, 10**9)] == [
        1000,
        2000,
        4000,
        600_000,
        600_000,
    ]
    assert [sender.back_off(3, rest) for rest in (1, 30, 10**8)] == [4000, 30_000, 600_000]


async def test_a_message_is_tried_until_it_is_taken_and_none_overtakes_it(stack, client, receiver):
    await receiver.register(client)
    receiver.status = 500
    await resigned(client, "first")
    await resigned(client, "second")
    async with delivering(stack.settings):
        await receiver.is_tried(5)
        hook = await listed(client, receiver)
        assert (hook.lag, hook.last_error) == (2, "HTTP 500 Internal Server Error.")
        assert hook.lag_ms > 0 and len(set(receiver.ids)) == 1
        receiver.status = 200
        await settled(client, receiver)
    gaps = [later.at - earlier.at for earlier, later in pairwise(receiver.requests[:5])]
    assert all(gap >= 0.019 * 2**number for number, gap in enumerate(gaps))
    assert receiver.matches == ["first", "second"]
    hook = await listed(client, receiver)
    assert (hook.failures, hook.retry_at, hook.lag_ms) == (0, None, 0) and hook.last_error


async def test_a_back_off_outlasts_a_restart_and_a_good_test_ends_it(stack, client, receivers):
    resting, witness = await receivers(), await receivers()
    await resting.register(client)
    resting.status, resting.extra = 429, "retry-after: 300\r\n"
    await resigned(client, "first")
    async with delivering(stack.settings):
        hook = await failing(client, resting)
        assert hook.retry_at - hook.last_error_at == 300_000
    resting.status = 200
    await witness.register(client)
    async with delivering(stack.settings):
        await resigned(client, "second")
        await witness.takes(1)
        assert len(resting.requests) == 1
        assert (await Webhooks(client).test(resting.id)).ok
        types = [message["type"] for message in await resting.takes(3)]
    assert types == ["test", "match_ended", "match_ended"]


async def test_dead_and_slow_receivers_delay_no_other(stack, client, receivers, monkeypatch):
    monkeypatch.setattr(requests, "ANSWER_SECONDS", 600)
    slow, dead, sound = [await (await receivers()).register(client) for _ in range(3)]
    slow.status = None
    await dead.stop()
    async with delivering(stack.settings):
        await resigned(client, "first")
        await slow.is_tried()
        assert (await failing(client, dead)).last_error == "No answer: Connection refused."
        await resigned(client, "second")
        await sound.takes(2)
        await dead.start()
        await dead.takes(2)
    assert len(slow.requests) == 1 and dead.ids == sound.ids and dead.secret != sound.secret


async def test_no_redirect_is_followed(stack, client, receivers):
    moved, elsewhere = await (await receivers()).register(client), await receivers()
    moved.status, moved.extra = 307, f"location: {elsewhere.url}\r\n"
    await resigned(client, "m")
    async with delivering(stack.settings):
        assert "Redirects are not followed" in (await failing(client, moved)).last_error
    assert elsewhere.requests == []


async def test_odd_answers(client, receiver, monkeypatch):
    hooks = Webhooks(client)
    await receiver.register(client)
    receiver.raw = b"HTTP/1.1 200 OK\r\ncontent-length: 999999999\r\n\r\nand no more"
    assert (await hooks.test(receiver.id)).ok
    receiver.raw = b"\x1b[2J nonsense\r\n\r\n"
    assert "does not speak HTTP" in (await hooks.test(receiver.id)).error
    monkeypatch.setattr(requests, "ANSWER_SECONDS", 0.1)
    receiver.status = None
    assert (await hooks.test(receiver.id)).error == "No answer within 0.1 seconds."


async def test_of_two_services_one_sends_and_the_other_takes_over(stack, client, receiver):
    await receiver.register(client)
    names = [f"m{number}" for number in range(8)]
    first = delivering(stack.settings)
    await first.__aenter__()
    await eventually(lambda: stack.redis().keys("turnlog:webhooks:*:lease"))
    async with delivering(stack.settings):
        for name in names:
            await resigned(client, name)
            if name == "m4":
                await settled(client, receiver)
                await first.__aexit__(None, None, None)
        await settled(client, receiver)
    assert receiver.matches == names


async def test_a_removed_webhook_leaves_no_key_and_is_tried_no_more(stack, client, receivers):
    gone, kept = [await (await receivers()).register(client) for _ in range(2)]
    gone.status = None
    async with delivering(stack.settings):
        await resigned(client, "first")
        await gone.is_tried()
        await Webhooks(client).remove(gone.id)
        await resigned(client, "second")
        await kept.takes(2)
    assert len(gone.requests) == 1 and stack.redis().keys(f"*{gone.id}*") == []


async def test_delivery_goes_on_when_redis_is_full_or_was_down(stack, client, receiver):
    await receiver.register(client)
    await resigned(client, "full")
    stack.redis().config_set("maxmemory", 1)
    async with delivering(stack.settings):
        await settled(client, receiver)
        stack.server.kill()
        await asyncio.to_thread(stack.server.start)
        await resigned(client, "after")
        await receiver.takes(2)
    assert receiver.matches == ["full", "after"]


@pytest.mark.slow
async def test_on_a_cluster(tmp_path, receiver):
    with (
        Cluster(tmp_path / "cluster", replicas=False) as cluster,
        Stack(tmp_path, cluster.url, partitions=4) as stack,
    ):
        async with serving(stack, GAME) as client:
            await receiver.register(client, "match_ended", "turn")
            for name in "abcd":
                await resigned(client, name)
            await created(client, "e")
            async with delivering(stack.settings):
                await settled(client, receiver)
            await Webhooks(client).remove(receiver.id)
    assert receiver.matches == [*"abcde"]


@pytest.mark.slow
async def test_the_service_is_killed_mid_request_and_its_database_rebuilt(stack, client, receiver):
    await receiver.register(client)
    receiver.status = None
    service = stack.spawn("history", "run")
    await resigned(client, "first")
    await receiver.is_tried()
    service.kill()
    receiver.status = 200
    service = stack.spawn("history", "run")
    await settled(client, receiver)
    assert (await asyncio.to_thread(stack.run, "history", "rebuild")).returncode == 0
    await resigned(client, "second")
    await receiver.takes(2)
    assert receiver.matches == ["first", "second"] and receiver.ids[0] == receiver.ids[1]
    assert receiver.secret not in service.log.read_text()
    assert receiver.url not in service.log.read_text()
