"""A damaged key takes out one match at most, and never its partition."""

import json

import pytest

from tests.events.bus.support import CREATE, GAME, Wire, created, outcome, play, turn
from tests.events.log.test_ids import buggy
from tests.support.stack import Stack, eventually
from turnlog import verify
from turnlog.match import MatchHandler


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    with Stack(tmp_path_factory.mktemp("damage")) as stack:
        stack.serve(GAME)
        yield stack


@pytest.fixture
async def client(stack):
    async with stack.client() as client:
        yield client


def rewritten(redis, log):
    entries = redis.xrange(log)
    redis.delete(log)
    for entry_id, fields in entries[:-1]:
        redis.xadd(log, {"__data__": fields[b"__data__"].replace(b"turn-0", b"other")}, entry_id)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda redis, log: redis.set(log, "oops"), "not a stream"),
        (lambda redis, log: redis.delete(log), "log is missing"),
        (lambda redis, log: redis.xadd(log, {"a": "b"}), "added to its log or taken"),
        (lambda redis, log: redis.xdel(log, "4-0"), "added to its log or taken"),
        (lambda redis, log: redis.xdel(log, redis.xadd(log, {"a": "b"})), "added to its log"),
        (rewritten, "record 3: it does not follow"),
    ],
)
async def test_a_damaged_log_takes_out_only_its_match(stack, client, damage, cause):
    hurt, sound, wire = await created(client), await created(client), Wire(stack)
    await play(client, hurt, range(3))
    damage(wire.redis, wire.keys().log(hurt))
    player, move = turn(3)
    wire.post(
        wire.command("x", move, hurt, player=player),
        wire.command("y", turn(0)[1], sound, player="ann"),
    )
    error = (await client.send(GAME, hurt, move, player=player, id="x")).error
    assert (error.code, cause in error.message) == ("damaged", True), error
    assert (await client.view(GAME, sound)).version == 2
    assert (await client.send(GAME, hurt, CREATE)).error.code == "damaged"


async def test_a_lost_or_swapped_secret_is_noticed_and_a_repair_takes_effect(stack, client):
    match_id, wire = await created(client), Wire(stack)
    key = wire.keys().secret(match_id)
    secret = wire.redis.get(key)
    wire.redis.hdel(wire.keys().state, "cursor")  # So that the worker drops its cache.
    for stored, cause in [("x", "secret is missing"), ('{"secret":"00"}', "does not fit")]:
        wire.redis.set(key, stored)
        assert cause in (await client.send(GAME, match_id, {"type": "view"})).error.message
    wire.redis.set(key, secret)
    await play(client, match_id, [0])


@pytest.mark.parametrize(
    "name", ["feed", "results", "state", "lease", "deadlines", "outages", "matches:finished"]
)
async def test_a_shared_key_of_the_wrong_type_is_set_aside(stack, client, name):
    match_id, wire = await created(client), Wire(stack)
    key = wire.keys().prefix + name
    wire.redis.pipeline().delete(key).sadd(key, "junk").execute()
    await play(client, match_id)
    assert verify(await client.export(GAME, match_id)).ok
    assert await eventually(lambda: wire.redis.smembers(wire.keys().damaged(key))) == {b"junk"}


async def test_a_reply_stream_or_view_of_the_wrong_type_stops_nothing(stack, client):
    match_id, wire = await created(client), Wire(stack)
    view = wire.keys().view(match_id)
    wire.redis.pipeline().delete(view).sadd(view, "junk").execute()
    wire.redis.set(wire.keys().replies(wire.reply_to), "junk")
    wire.post(wire.command("x", turn(0)[1], match_id, player="ann"))
    await play(client, match_id, [1])
    assert outcome(*wire.replies(1)) == 2
    assert json.loads(wire.redis.get(view))["version"] == 3


async def test_play_goes_on_after_the_scripts_or_all_keys_are_flushed(stack, client):
    match_id, redis = await created(client), stack.redis()
    redis.script_flush()
    await play(client, match_id, [0])
    redis.flushall()
    assert (await client.send(GAME, match_id, {"type": "view"})).error.code == "unknown_match"
    await play(client, await created(client, match_id))


async def test_a_bug_in_the_rules_fails_one_command_and_not_its_batch(tmp_path):
    with Stack(tmp_path) as stack:
        stack.serve(MatchHandler(buggy(KeyError())))
        wire = Wire(stack)
        wire.post(wire.command("create", CREATE))
        wire.replies(1)
        wire.post(
            *(wire.command(str(n), turn(n)[1], player=turn(n)[0]) for n in (0, 1)),
            wire.command("bug", turn(0)[1] | {"card": "Y3"}, player="ann"),
            wire.command("2", turn(2)[1], player="ann"),
            wire.command("end", {"type": "resign"}, player="ann"),
        )
        assert list(map(outcome, wire.replies(5))) == [2, 3, "internal", 4, 5]
        async with stack.client() as client:
            assert verify(await client.export(GAME, "m")).ok
