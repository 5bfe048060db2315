"""Each guard of the commit script has a mishap that it alone stops, and does harm without it."""

import json
import re

import pytest

from tests.events.bus.support import CREATE, GAME, Wire, outcome, turn
from turnlog.bus import Script
from turnlog.match import match_handler
from turnlog.worker.batch import Batch, Context
from turnlog.worker.cache import Cache
from turnlog.worker.commit import COMMIT
from turnlog.worker.loading import Loader
from turnlog.worker.quotas import Quotas


class SlowWorker:
    """Decides and commits only when told to."""

    def __init__(self, stack, bus, script):
        self.bus, self.script, self.keys = bus, script, Wire(stack).keys()
        handler = match_handler(GAME)
        loader = Loader(bus, self.keys, handler, stack.signer)
        quotas = Quotas(bus, self.keys)
        self.context = Context(handler, self.keys, 1, loader, Cache(loader), quotas, None)
        self.cursor = ""

    async def serve(self, skip=0):
        entries = (await self.bus.redis.xrange(self.keys.commands))[skip:]
        batch = Batch(self.context, [], now=2**50)
        await batch.decide(entries)
        commit, first, last = batch.commit, entries[0][0], entries[-1][0]
        arguments = commit.arguments("me", self.cursor, first, last, 1000)
        if (await self.bus.run(self.script, commit.keys, *arguments))[0] == b"ok":
            self.context.cache.keep(commit.referees)
            self.cursor = last.decode()


def move(wire, number):
    player, move = turn(number)
    return wire.command(f"turn-{number}", move, player=player)


async def record_missing_from_the_feed(wire, worker, _):
    wire.redis.set(worker.keys.feed, "no stream")
    wire.post(move(wire, 0))
    await worker.serve()
    return wire.redis.xlen(worker.keys.log("m")) > 1


async def two_workers_serving(wire, worker, _):
    wire.redis.set(worker.keys.lease, "another")
    wire.post(move(wire, 0))
    await worker.serve()
    return wire.redis.xlen(worker.keys.log("m")) > 1


async def refused_and_then_played(wire, worker, other):
    other.cursor = worker.cursor
    wire.post(move(wire, 1))
    await other.serve()
    assert outcome(wire.replies(1)[0]) == "not_your_turn"
    wire.post(move(wire, 0), move(wire, 1))
    await worker.serve()
    return wire.redis.xlen(worker.keys.log("m")) == 3


async def command_dropped_unanswered(wire, worker, _):
    wire.post(move(wire, 0), wire.command("look", {"type": "view"}))
    await worker.serve(skip=1)
    return wire.redis.xlen(worker.keys.commands) == 0


async def log_without_its_beginning(wire, worker, _):
    log = worker.keys.log("m")
    wire.redis.delete(log)
    wire.post(move(wire, 0))
    await worker.serve()
    return [json.loads(each[b"__data__"])["version"] for _, each in wire.redis.xrange(log)] == [2]


HARMS = {
    "type": record_missing_from_the_feed,
    "lease": two_workers_serving,
    "cursor": refused_and_then_played,
    "order": command_dropped_unanswered,
    "length": log_without_its_beginning,
}


@pytest.mark.parametrize("guard", re.findall(r"-- guard: (\w+)", COMMIT.source))
async def test_a_guard_stops_a_harm_that_no_other_does(stack, guard):
    async def harm_is_done(script):
        wire = Wire(stack)
        wire.redis.flushall()
        worker, other = (SlowWorker(stack, client.bus, script) for _ in range(2))
        wire.post(wire.command("create", CREATE))
        await worker.serve()
        assert outcome(wire.replies(1)[0]) == 1
        return await HARMS[guard](wire, worker, other)

    async with stack.client() as client:
        assert not await harm_is_done(COMMIT)
        assert await harm_is_done(Script(re.sub(f".*-- guard: {guard}", "", COMMIT.source)))
