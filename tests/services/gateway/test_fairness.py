"""What one caller may do, and what that leaves for the others."""

import asyncio
import gzip
import signal
import socket
from contextlib import ExitStack

import httpx
import psutil
import pytest
from litestar import get

from tests.services.gateway.support import Site, bearer, issue, listening, refusal, start
from tests.support.stack import eventually
from turnlog import Refusal
from turnlog_gateway.access.costs import AT_ONCE, Cost
from turnlog_gateway.access.identity import Caller
from turnlog_gateway.access.turns import Turns
from turnlog_gateway.views.cache import Cache
from turnlog_gateway.web.app import Router, make_app


def test_a_route_that_names_no_cost_keeps_the_gateway_from_starting():
    @get("/v1/new")
    async def new() -> None: ...

    with pytest.raises(TypeError, match="route new needs a `cost"):
        Router(make_app([new]))
    assert Router(make_app()) and set(AT_ONCE) == set(Cost)


def test_one_ipv6_network_is_one_caller():
    accounts = [Caller(each).account for each in ("2001:db8::1", "2001:db8::2", "2001:db8:1::1")]
    assert accounts[0] == accounts[1] != accounts[2]
    assert Caller("::ffff:192.0.2.1").account == Caller("192.0.2.1").account


async def test_a_queue_is_bounded_for_each_caller_and_loses_no_place():
    turns = Turns(at_once=1, queued=2, seconds=60)
    await turns.enter("ann")
    first, second = [asyncio.create_task(turns.enter("ann")) for _ in range(2)]
    await asyncio.sleep(0)
    with pytest.raises(Refusal, match="2 of your requests are waiting"):
        await turns.enter("ann")
    await turns.enter("bob")
    # It is called, but gives up before it runs.
    turns.leave("ann")
    first.cancel()
    await second
    turns.leave("ann")
    await turns.enter("ann")

    impatient = Turns(seconds=0)
    await impatient.enter("ann")
    with pytest.raises(Refusal, match="kept this one waiting"):
        await impatient.enter("ann")


async def test_the_cache_shares_results_but_not_a_callers_wait_or_refusal():
    cache, turns, made = Cache(), Turns(queued=1), []

    async def make():
        made.append(1)
        return b"picture"

    await turns.enter("ann")
    waiting, refused, bobs = (
        asyncio.create_task(cache.get("key", make, turns.turn(who)))
        for who in ("ann", "ann", "bob")
    )
    assert await bobs == b"picture" and not waiting.done()
    assert refused.exception().code == "rate_limited"
    turns.leave("ann")
    assert await waiting == b"picture" and made == [1]


async def test_a_caller_has_few_commands_in_flight_and_a_stop_answers_all_that_wait(stack):
    site = Site(stack)
    async with stack.client() as client, site.http() as http:
        ann, bob = [bearer(await issue(client, name)) for name in ("ann", "bob")]
        commands = (await client.bus.partition("thebes", "m")).commands

        async def queued():
            entries = await client.bus.redis.xrange(commands)
            return {fields[b"__data__"] for _, fields in entries}

        async def reached(count):
            return len(await queued()) >= count

        def create(token):
            return asyncio.create_task(http.post("/v1/thebes/matches", headers=token, json={}))

        most = AT_ONCE[Cost.COMMAND]
        anns = [create(ann) for _ in range(most + 5)]
        await eventually(lambda: reached(most))
        bobs = create(bob)
        await eventually(lambda: reached(most + 1))
        assert sum(b'"player":"ann"' in each for each in await queued()) == most

        site.process.send_signal(signal.SIGTERM)
        answers = sorted(map(refusal, await asyncio.gather(*anns)))
        assert answers == [(503, "unavailable")] * 5 + [(504, "unknown_outcome")] * most
        assert (await bobs).json()["id"].encode() in b"".join(await queued())
    assert site.process.wait(60) == 0 and "ERROR" not in site.output


async def long_log(client, records):
    """Copies of a first record, 4 kB each. A download does not look into them."""
    match_id, path = await start(client, "ann", seats=2)
    keys = await client.bus.partition("lost_cities", match_id)
    ((_, first),) = await client.bus.redis.xrange(keys.log(match_id))
    pipeline = client.bus.redis.pipeline()
    for version in range(2, records + 1):
        record = first[b"__data__"].replace(b'"version":1}', b'"version":%d}' % version)
        pipeline.xadd(keys.log(match_id), {"__data__": record + b" " * 4000}, id=f"{version}-0")
    await pipeline.execute()
    return match_id, path


async def test_a_long_log_is_read_only_as_fast_as_it_is_downloaded(stack):
    stack.serve("lost_cities")
    site = Site(stack)
    async with stack.client() as client, site.http() as http:
        match_id, path = await long_log(client, 5000)
        whole = (await client.export("lost_cities", match_id)).dump()
        assert whole.count(b"\n") == 5000
        assert (await http.get(f"{path}/log")).content == whole
        async with http.stream("GET", f"{path}/log") as packed:
            assert gzip.decompress(b"".join([part async for part in packed.aiter_raw()])) == whole

        async def sent_by_redis():
            return (await client.bus.redis.info("stats"))["total_net_output_bytes"]

        before, gateway = await sent_by_redis(), psutil.Process(site.process.pid)
        with ExitStack() as closing:
            for _ in range(4):
                unread = closing.enter_context(socket.socket())
                unread.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
                unread.connect(("127.0.0.1", site.port))
                unread.sendall(f"GET {path}/log HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
                assert unread.recv(12) == b"HTTP/1.1 200"
            await eventually(lambda: gateway.cpu_percent(0.2) == 0)
        await eventually(lambda: gateway.cpu_percent(0.2) == 0)
        # The kernel's buffers take a few megabytes for each.
        assert await sent_by_redis() - before < 2 * len(whole)
        assert "ERROR" not in site.output

        # A log that goes while it is read must not pass for a whole file.
        plain = {"accept-encoding": "identity"}
        async with http.stream("GET", f"{path}/log", headers=plain) as response:
            keys = await client.bus.partition("lost_cities", match_id)
            await client.bus.redis.delete(keys.log(match_id))
            with pytest.raises(httpx.TransportError):
                await response.aread()


async def test_a_callers_streams_catch_up_one_read_at_a_time(stack):
    stack.serve("lost_cities")
    async with stack.client() as client:
        await asyncio.gather(*(start(client) for _ in range(100)))
        turns, reading, most = Turns(), 0, 0
        entries = client.bus.entries

        async def counted(*args, block=False):
            nonlocal reading, most
            reading += not block
            most = max(most, reading)
            try:
                return await entries(*args, block=block)
            finally:
                reading -= not block

        async def catch_up(**turn):
            async for entry in client.feed("lost_cities", {}, **turn):
                if entry.sequence == 100:
                    return

        client.bus.entries = counted
        await asyncio.gather(*(catch_up(each_read=lambda: turns.turn("ann")) for _ in range(10)))
        assert most == 1
        await asyncio.gather(*(catch_up() for _ in range(10)))
        assert most > 1


async def test_partition_counts_are_fixed_at_the_start_so_a_stream_can_precede_its_worker(stack):
    site = Site(stack, "--partitions", 3)
    async with stack.client() as client, site.http() as http:
        await eventually(lambda: stack.redis().hget("turnlog:partitions", "tournaments") == b"3")
        async with listening(http, "/v1/feed?game=thebes") as events:
            assert await events.bookmark() == "thebes:0.0.0"
            stack.serve("thebes")
            match_id, _ = await start(client, game="thebes")
            assert (await events.next()).data["match_id"] == match_id
