"""Leases, partitions that move, and deadlines that nobody has to ask about."""

import asyncio
import signal
import time
from collections import Counter

from tests.events.bus.support import CREATE, GAME, TURNS, Wire, created, outcome, play, turn
from tests.support.stack import SHORT_LEASE_MS, Stack, eventually
from turnlog import verify
from turnlog.bus import Partition, workers_key


def shares(stack):
    """How many partitions each worker's process holds."""
    leases = [Partition(GAME, n).lease for n in range(stack.settings.partitions)]
    return Counter(int(lease.split(b":")[2]) for lease in stack.redis().mget(leases) if lease)


async def last_record(client, match_id):
    return [record async for record in client.follow(GAME, match_id)][-1]


async def test_partitions_spread_over_workers_and_move_when_one_joins_or_leaves(tmp_path):
    with Stack(tmp_path, partitions=4, lease_ms=SHORT_LEASE_MS) as stack:
        first = stack.worker(GAME)
        await eventually(lambda: shares(stack) == {first.pid: 4})
        async with stack.client() as client:
            ids = [await created(client, name) for name in "abcdefgh"]
            await asyncio.gather(*(play(client, each, range(10)) for each in ids))
            second = stack.worker(GAME)
            await eventually(lambda: shares(stack) == {first.pid: 2, second.pid: 2})
            await asyncio.gather(*(play(client, each, range(10, 20)) for each in ids))

            # A worker that was paused wakes with a cache that has fallen behind.
            first.send_signal(signal.SIGSTOP)
            await asyncio.gather(*(play(client, each, range(20, 30)) for each in ids))
            await eventually(lambda: shares(stack) == {second.pid: 4})
            first.send_signal(signal.SIGCONT)
            second.terminate()
            await asyncio.gather(*(play(client, each, range(30, TURNS)) for each in ids))
            await eventually(lambda: shares(stack) == {first.pid: 4})
            for each in ids:
                assert verify(await client.export(GAME, each)).ok

        wire = Wire(stack)
        right = wire.keys("m")
        wrong = Partition(GAME, (right.number + 1) % 4)
        wire.post(wire.command("1", CREATE), keys=wrong)
        (reply,) = wire.replies(1, wrong)
        assert outcome(reply) == "wrong_partition"
        assert right.commands in reply["error"]["message"]


async def test_a_spare_takes_over_from_a_dead_worker_before_its_lease_ends(tmp_path):
    with Stack(tmp_path, lease_ms=10_000) as stack:
        redis, roll, owner = stack.redis(), workers_key(GAME), stack.worker(GAME)
        async with stack.client() as client:
            match_id, spare = await created(client), stack.worker(GAME)
            await eventually(lambda: redis.zcard(roll) == 2)
            owner.kill()
            owner.wait()
            # So only the lost subscription can free the partition.
            redis.persist(Partition(GAME, 0).lease)
            redis.zadd(roll, {min(redis.zrange(roll, 0, -1)): 1e9}, xx=True, incr=True)
            await play(client, match_id, range(2))
        assert shares(stack) == {spare.pid: 1}


async def test_a_worker_that_may_not_subscribe_is_not_taken_for_dead(stack):
    redis = stack.redis()
    redis.execute_command("ACL", "SETUSER", "old", "on", ">pw", "~*", "resetchannels", "+@all")
    owner = stack.spawn("worker", GAME, "--redis-url", stack.url.replace("//", "//old:pw@"))
    await eventually(lambda: shares(stack) == {owner.pid: 1})
    spare, roll, beats = stack.worker(GAME), workers_key(GAME), set()

    def spare_has_looked_often():
        beats.update(score for _, score in redis.zrange(roll, 0, -1, withscores=True) if score % 1)
        return len(beats) > 3

    await eventually(spare_has_looked_often)
    assert "Serving" not in spare.log.read_text()
    assert owner.log.read_text().count("wait out its lease") == 1


async def test_a_worker_waits_for_a_redis_that_is_down_at_its_start(stack):
    stack.server.kill()
    worker = stack.spawn("worker", GAME, "--redis-url", stack.url + "?protocol=3")
    await eventually(lambda: "Cannot reach Redis" in worker.log.read_text())
    stack.server.start()
    async with stack.client() as client:
        await play(client, await created(client), range(2))


async def test_deadlines_are_recorded_without_anyone_asking(client):
    clocked = await created(client, clock={"move_seconds": 1})
    unattended = await created(client, check_in=1)
    ended = (await last_record(client, clocked)).event("match_ended")
    assert (ended["reason"], ended["winners"]) == ("timeout", ["bob"])
    ended = (await last_record(client, unattended)).event("match_ended")
    assert (ended["reason"], ended["absent"]) == ("no_show", ["ann", "bob"])


async def test_time_while_the_worker_was_down_is_given_back_and_then_runs_out(stack):
    worker = stack.worker(GAME)
    async with stack.client() as client:
        await created(client)  # So that the worker's start is not on the clock.
        match_id = await created(client, clock={"seconds": 3})
        worker.kill()
        deadline = (await client.public_view(GAME, match_id)).clock.deadline
        await eventually(lambda: stack.redis().time()[0] * 1000 > deadline)
        stack.worker(GAME)
        last = await last_record(client, match_id)
        verdict = verify(await client.export(GAME, match_id))
    assert (verdict.ok, verdict.result.reason) == (True, "timeout")
    assert verdict.credited_ms > 2000
    assert last.at >= deadline + verdict.credited_ms


async def test_a_move_and_a_timeout_that_race_give_one_outcome_the_same_on_replay(running, client):
    async def race(offset_ms):
        match_id = await created(client, clock={"seconds": 1})
        deadline = (await client.public_view(GAME, match_id)).clock.deadline
        await asyncio.sleep((deadline + offset_ms) / 1000 - time.time())
        moved, _ = await asyncio.gather(
            client.send(GAME, match_id, turn(0)[1], player="ann"),
            client.send(GAME, match_id, {"type": "timeout"}),
        )
        await last_record(client, match_id)
        verdict = verify(await client.export(GAME, match_id), [running.public_key])
        assert verdict.ok
        assert verdict.result.winners == (["ann"] if moved.ok else ["bob"])

    await asyncio.gather(*map(race, range(-100, 100, 5)))
