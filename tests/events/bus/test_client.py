import asyncio
import json
import uuid
from contextlib import aclosing

import pytest
from faststream.redis import RedisBroker, StreamSub

from tests.events.bus.support import CREATE, GAME, TURNS, Wire, created, play, turn
from tests.support.stack import Stack, eventually
from turnlog import Client, Malformed, NoReply, Record, Refusal, Unavailable, Unreadable, verify
from turnlog.bus.embedded import free_port


async def versions(records):
    return [record.version async for record in records]


async def test_a_match_can_be_followed_from_any_version_to_its_end(client):
    match_id = await created(client)
    await play(client, match_id, range(10))
    starts = (0, 7, 11, 30, 99)
    following = asyncio.gather(*(versions(client.follow(GAME, match_id, n)) for n in starts))
    await play(client, match_id, range(10, TURNS))
    expected = [list(range(start + 1, TURNS + 2)) for start in starts]
    assert await following == expected
    assert [await versions(client.follow(GAME, match_id, n)) for n in starts] == expected
    assert await versions(client.follow(GAME, match_id, TURNS + 1)) == []


async def test_a_follower_that_falls_behind_misses_nothing(client):
    match_id = await created(client)
    records = client.follow(GAME, match_id)
    await anext(records)
    await play(client, match_id)
    assert await versions(records) == list(range(2, TURNS + 2))


@pytest.mark.parametrize("at_once", [1, 7, TURNS, TURNS + 1])
async def test_an_export_read_in_parts_is_whole_and_sealed(client, monkeypatch, at_once):
    match_id = await created(client)
    await play(client, match_id)
    whole = await client.export(GAME, match_id)
    monkeypatch.setattr("turnlog.bus.reader._RECORDS_AT_ONCE", at_once)
    assert whole.seal and await client.export(GAME, match_id) == whole


async def test_an_unknown_match_is_refused_by_every_read(client):
    for read in (client.export, client.public_view, client.view, client.records):
        with pytest.raises(Refusal, match="no match lost_cities/nobody"):
            await read(GAME, "nobody")
    with pytest.raises(Refusal, match="no match"):
        await anext(client.follow(GAME, "nobody"))


async def test_many_calls_at_once_share_a_few_connections(stack):
    stack.serve(GAME)
    async with stack.client() as client:
        match_id = await created(client)
        views = await asyncio.gather(*(client.view(GAME, match_id, "ann") for _ in range(1500)))
        assert {view.seat for view in views} == {0}
        assert stack.redis().info("clients")["connected_clients"] < 20


async def test_joining_adds_fresh_entropy_after_reading_the_commitment(running, client):
    match_id = uuid.uuid4().hex
    await client.send(GAME, match_id, {"type": "create", "seats": 2})
    first = await client.join(GAME, match_id, "ann", id="j")
    again = await client.join(GAME, match_id, "ann", id="j")
    assert (again.duplicate, again.head) == (True, first.head)
    await client.join(GAME, match_id, "bob")
    await client.send(GAME, match_id, {"type": "resign"}, player="bob")
    log = await client.export(GAME, match_id)
    assert log.record(2).command["commitment"] == log.record(1).events[0]["commitment"]
    assert verify(log, [running.public_key]).entropy_from == ["ann", "bob"]


async def test_lists_follow_each_match_through_its_statuses_and_page_without_loss(client):
    player = f"{{odd}}: *{uuid.uuid4()}"
    ids = await asyncio.gather(*(created(client, players=[player], seats=2) for _ in range(7)))
    await client.join(GAME, ids[0], "bob")
    await client.send(GAME, ids[1], {"type": "abort"})
    await client.send(GAME, ids[2], {"type": "leave"}, player=player)
    listed, after = {}, None
    for _ in range(3):
        page = await client.matches(GAME, player=player, limit=2, after=after)
        listed |= {match.match_id: match.status for match in page.matches}
        after = page.next
    assert after is None
    assert listed == {ids[0]: "playing", ids[1]: "aborted", **dict.fromkeys(ids[3:], "lobby")}
    (playing,) = (await client.matches(GAME, player=player, status="playing")).matches
    assert (playing.players, playing.to_move) == ([player, "bob"], player)
    with pytest.raises(Malformed, match="earlier page"):
        await client.matches(GAME, after="nonsense")


async def test_nothing_public_in_redis_holds_the_secret_until_the_end(running, client):
    match_id, wire = await created(client), Wire(running)
    keys = wire.keys(match_id)
    secret = json.loads(wire.redis.get(keys.secret(match_id)))["secret"]
    await play(client, match_id, range(TURNS - 1))

    def public():
        streams = (wire.redis.xrange(key) for key in (keys.log(match_id), keys.feed, keys.results))
        return str([wire.redis.get(keys.view(match_id)), *streams])

    assert secret not in public()
    await play(client, match_id, [TURNS - 1])
    assert secret in public()
    assert not wire.redis.exists(keys.secret(match_id))


async def test_a_typed_faststream_handler_reads_a_log_as_it_is(running, client):
    match_id, seen = await created(client), []
    await play(client, match_id)
    broker = RedisBroker(running.url, logger=None)

    @broker.subscriber(stream=StreamSub(Wire(running).keys().log(match_id), last_id="0"))
    async def take(record: dict):
        seen.append(Record(**record))

    async with broker:
        await broker.start()
        await eventually(lambda: len(seen) == TURNS + 1)
    assert seen == await client.records(GAME, match_id)


async def test_a_consumer_behind_a_trimmed_feed_is_told_and_still_gets_every_result(tmp_path):
    with Stack(tmp_path, feed_length=10, partitions=2) as stack:
        stack.serve(GAME)
        async with stack.client() as client:
            ids = [await created(client, name) for name in "abcdefgh"]
            await asyncio.gather(*(play(client, match_id) for match_id in ids))
            async with aclosing(client.feed(GAME, {})) as feed:
                oldest, following = await anext(feed), await anext(feed)
            assert (oldest.missed, following.missed) == (True, False)
            assert following.sequence == oldest.sequence + 1 > 2
            position = await client.feed_position(GAME)
            assert sum(position.values()) == 8 * (TURNS + 1)
            async with aclosing(client.feed(GAME, position)) as feed:
                await created(client, "late")
                entry = await anext(feed)
            assert (entry.record.match_id, entry.missed) == ("late", False)
            async with aclosing(client.results(GAME)) as results:
                assert sorted([(await anext(results)).record.match_id for _ in ids]) == ids
                await client.send(GAME, "late", {"type": "abort"})
                assert (await anext(results)).record.match_id == "late"


async def test_with_no_worker_the_outcome_is_unknown_and_the_backlog_is_bounded(tmp_path):
    with Stack(tmp_path, max_backlog=2) as stack:
        async with stack.client(timeout=1) as client:
            for id in "12":
                with pytest.raises(NoReply, match="worker for lost_cities"):
                    await client.send(GAME, f"m{id}", CREATE, id=id)
            with pytest.raises(Unavailable, match="2 commands are waiting") as raised:
                await client.send(GAME, "m3", CREATE)
            assert not isinstance(raised.value, NoReply)
            stack.serve(GAME)
            await eventually(lambda: not stack.redis().xlen(Wire(stack).keys().commands))
            assert (await client.send(GAME, "m1", CREATE, id="1", timeout=60)).duplicate


async def test_a_lost_command_is_sent_again_under_its_id(stack):
    wire = Wire(stack)
    async with stack.client() as client:
        sending = asyncio.create_task(client.send(GAME, "m", CREATE))
        ((entry_id, lost),) = await eventually(lambda: wire.redis.xrange(wire.keys().commands))
        wire.redis.xdel(wire.keys().commands, entry_id)
        stack.serve(GAME)
        assert (await sending).unwrap().id == json.loads(lost[b"__data__"])["id"]


async def test_a_redis_that_is_down_is_named_without_its_password():
    url = f"redis://ann:hunter2@127.0.0.1:{free_port()}"
    async with Client(url, patient=False) as client:
        with pytest.raises(Unavailable, match=r"Cannot reach Redis at redis://127") as raised:
            await client.send(GAME, "m", turn(0)[1])
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize(
    "url", ["localhost", "http://x", "redis://x:port", "redis+sentinel://x:1", "redis+cluster://"]
)
def test_a_bad_url_is_explained(url):
    with pytest.raises(Unreadable, match="should look like"):
        Client(url)


async def test_a_reader_finds_a_match_after_the_partition_count_has_changed(stack):
    async with stack.client() as viewer, stack.client() as exporter:
        for client in (viewer, exporter):
            await client.matches(GAME)
        stack.redis().hset("turnlog:partitions", GAME, 4)
        stack.serve(GAME)
        async with stack.client() as client:
            await created(client, "a")
        assert (await viewer.public_view(GAME, "a")).version == 1
        assert len((await exporter.export(GAME, "a")).records) == 1


async def test_large_replies_do_not_stay_in_redis_once_read(running, client, monkeypatch):
    monkeypatch.setattr("turnlog.bus.channel._UNTRIMMED_BYTES", 10_000)
    match_id, wire = await created(client), Wire(running)
    look = {"type": "view"}
    await asyncio.gather(*(client.send(GAME, match_id, look, player="ann") for _ in range(60)))

    def kept():
        streams = wire.redis.keys(wire.keys(match_id).replies("*"))
        replies = (fields[b"__data__"] for key in streams for _, fields in wire.redis.xrange(key))
        return sum(len(reply) for reply in replies if match_id.encode() in reply)

    await eventually(lambda: 0 < kept() < 12_000)
