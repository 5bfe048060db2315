"""What cannot come right raises, and a read leaves nothing behind."""

import asyncio

import pytest

from tests.events.bus.support import GAME, created
from tests.support.stack import eventually
from turnlog import Client, NoReply, Refusal, Unavailable
from turnlog.bus import PARTITIONS

FOLLOWERS = {
    "follow": lambda client, match_id: client.follow(GAME, match_id, after=1),
    "feed": lambda client, _: client.feed("thebes", {0: 2**40}),
    "results": lambda client, _: client.results("thebes", {0: f"{2**50}-0"}),
    "an unserved game": lambda client, _: client.feed("chess"),
}


async def drain(follower):
    async for _ in follower:
        pass


@pytest.mark.parametrize("kind", FOLLOWERS)
async def test_a_follower_with_a_wrong_password_says_so(running, kind):
    async with Client(running.url.replace("://", "://nobody:wrong@")) as client:
        with pytest.raises(Unavailable, match="refused the user name or password"):
            await drain(FOLLOWERS[kind](client, "m"))
        with pytest.raises(Unavailable, match="refused the user name or password"):
            await client.send(GAME, "m", {"type": "resign"}, timeout=3600)


async def test_a_follower_that_may_not_wait_for_the_feed_says_so(running, client):
    running.redis().execute_command("ACL SETUSER deaf on >word ~* +@all -xread")
    async with Client(running.url.replace("://", "://deaf:word@")) as deaf:
        with pytest.raises(Unavailable, match="no permissions to run the 'xread'"):
            await drain(deaf.follow(GAME, await created(client)))


@pytest.mark.parametrize("kind", FOLLOWERS)
async def test_a_follower_raises_when_its_client_closes(client, kind):
    waiting = asyncio.create_task(drain(FOLLOWERS[kind](client, await created(client))))
    await client.view(GAME, await created(client))
    assert not waiting.done()
    await client.close()
    with pytest.raises(Unavailable, match="client was closed"):
        await waiting


async def test_reading_a_misspelt_game_writes_nothing(stack):
    async with stack.client(timeout=0.05) as client:
        assert (await client.matches("lost_city")).matches == []
        assert await client.feed_position("lost_city") == {0: 0}
        for read in (client.public_view, client.records, client.export):
            with pytest.raises(Refusal, match="no match lost_city/m"):
                await read("lost_city", "m")
        for command in ({"type": "view"}, {"type": "help"}):
            with pytest.raises(NoReply, match="No worker has ever served lost_city"):
                await client.send("lost_city", "m", command)
    assert stack.redis().keys() == []


async def test_a_feed_followed_before_the_first_worker_has_all_of_its_partitions(stack):
    async with stack.client() as client:
        feed = client.feed(GAME, {})
        first = asyncio.create_task(anext(feed))
        assert await client.feed_position(GAME) == {0: 0}
        stack.spawn("worker", GAME, "--partitions", 4)
        await eventually(lambda: stack.redis().hget(PARTITIONS, GAME) == b"4")
        await created(client, "a")
        entry = await first
        assert (entry.partition, entry.record.match_id) == (3, "a")
