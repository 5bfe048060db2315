"""Nothing that is sent or stored stops a partition or its followers for good."""

import dataclasses
import time
from contextlib import aclosing

import pytest

from tests.events.bus.support import CREATE, GAME, Wire, created, play, turn
from tests.support.stack import eventually
from tests.support.workers import serving
from turnlog import load_game
from turnlog.match import MatchHandler

LAST = 2**64 - 1


@pytest.fixture
def wire(server):
    server.redis().flushall()
    return Wire(server)


@pytest.mark.parametrize("entry_id", [f"{10**18}-0", f"1-{LAST}", f"{LAST}-{LAST}"])
async def test_a_command_with_an_outlandish_entry_id_upsets_no_clock(server, wire, entry_id):
    create = wire.command("1", CREATE | {"clock": {"seconds": 600}})
    wire.redis.xadd(wire.keys().commands, {"__data__": create}, entry_id)
    async with serving(server, GAME) as client:
        await eventually(lambda: not wire.redis.xlen(wire.keys().commands), 20)
        await eventually(
            lambda: entry_id[:2] == "1-" or not wire.redis.exists(wire.keys().commands)
        )
        other = await created(client, clock={"seconds": 600})
        await play(client, other, range(2))
        records = await client.records(GAME, "m") + await client.records(GAME, other)
    assert max(record.at for record in records) <= 1000 * time.time()
    assert wire.redis.xlen(wire.keys().replies(wire.reply_to)) == 1


async def test_junk_in_a_partitions_own_keys_is_passed_over(server, wire):
    wire.redis.rpush(wire.keys().outages, "junk", "1 2 3")
    wire.redis.hset(wire.keys().state, "cursor", b"\xff")
    wire.redis.xadd(wire.keys().results, {"junk": "1"})
    wire.redis.xadd(wire.keys().results, {"__data__": "{}"})
    async with serving(server, GAME) as client, aclosing(client.results(GAME)) as results:
        await created(client, "m")
        (await client.send(GAME, "m", {"type": "abort"})).unwrap()
        assert (await anext(results)).record.match_id == "m"


async def test_a_log_whose_entry_ids_are_not_its_versions_is_damaged(server, wire):
    async with serving(server, GAME) as client:
        await play(client, await created(client, "m"), [0])
        log = wire.keys().log("m")
        (_, first), (_, second) = wire.redis.xrange(log)
        change = wire.redis.pipeline().delete(log).xadd(log, first, "0-1").xadd(log, second, "2-0")
        change.execute()
        reply = await client.send(GAME, "m", {"type": "view", "version": 1})
        assert reply.error.code == "damaged"


async def test_a_bug_in_reading_a_move_fails_only_that_command(server, wire):
    class Fussy(MatchHandler):
        def read_action(self, raw):
            if b"Y3" in bytes(raw) and b"turn" in bytes(raw):
                raise KeyError
            return super().read_action(raw)

    async with serving(server, Fussy(load_game(GAME))) as client:
        await created(client, "m")
        reply = await client.send(GAME, "m", turn(0)[1] | {"card": "Y3"}, player="ann")
        assert reply.error.code == "internal"
        await play(client, "m", [0])


async def test_the_lease_is_renewed_during_a_slow_batch(server, wire):
    game, beats = load_game(GAME), set()

    def board(view):
        beats.add(wire.redis.hget(wire.keys().state, "beat"))
        time.sleep(0.02 * (len(beats) == 1))
        return ""

    view = {"type": "view"}
    views = (wire.command("v", view, player=f"p{n}", include=["text"]) for n in range(300))
    wire.post(wire.command("0", CREATE), *views)
    async with serving(server, MatchHandler(dataclasses.replace(game, board=board))):
        await eventually(lambda: not wire.redis.xlen(wire.keys().commands))
    assert len(beats) > 1


async def test_a_timeout_that_meets_a_bug_is_put_off(server, wire):
    def ranks(table):
        raise KeyError

    game = load_game(GAME)
    rules = {n: dataclasses.replace(each, ranks=ranks) for n, each in game.rules.items()}
    async with serving(server, MatchHandler(dataclasses.replace(game, rules=rules))) as client:
        await created(client, "m", clock={"seconds": 1})
        due = wire.redis.zscore(wire.keys().deadlines, "m")
        await eventually(lambda: wire.redis.zscore(wire.keys().deadlines, "m") != due, 20)
        assert (await client.view(GAME, "m")).status == "playing"
        assert wire.redis.zscore(wire.keys().deadlines, "m") > due


async def test_a_backlog_of_large_commands_is_served_a_few_at_a_time(server, wire):
    waiting = []

    class Watched(MatchHandler):
        def read_action(self, raw):
            waiting.append(wire.redis.xlen(wire.keys().commands))
            return super().read_action(raw)

    wire.post(*(wire.command(str(n), {"type": "say", "text": "x" * 60_000}) for n in range(30)))
    async with serving(server, Watched(load_game(GAME))):
        await eventually(lambda: not wire.redis.xlen(wire.keys().commands))
    assert [reply["id"] for reply in wire.replies(30)] == list(map(str, range(30)))
    assert sorted(set(waiting)) == [3, 12, 21, 30]
