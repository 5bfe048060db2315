"""The feed's side: what was missed is told, once, and only then acknowledged."""

import pytest

from tests.services.chat.room import Room
from tests.support.stack import eventually
from turnlog import TurnlogError
from turnlog.protocol import Abort, Create
from turnlog_chat import chat


async def stride(room, view, user):
    now = await room.client.public_view(view.game, view.match_id)
    reply = await room.client.move(
        view.game, view.match_id, "stride 1", player=room.player(user), expect_version=now.version
    )
    reply.unwrap()


async def feed_of(room):
    return (await room.client.bus.partitions("stroll"))[0].feed


async def pending(room):
    return (await room.client.bus.redis.xpending(await feed_of(room), f"chat-{room.name}"))[
        "pending"
    ]


async def drained(room):
    groups = await room.client.bus.redis.xinfo_groups(await feed_of(room))
    group = next(each for each in groups if each["name"].decode() == f"chat-{room.name}")
    return group["lag"] == 0 and group["pending"] == 0


async def test_a_notice_is_acknowledged_only_once_delivered_and_outlasts_a_restart(room):
    view = await room.begin("stroll")
    await eventually(lambda: drained(room))
    room.failing.add("bob")
    before = len(room.posts)
    await stride(room, view, "ann")
    await eventually(lambda: room.failures >= 2)
    await room.stop()
    assert await pending(room) == 1
    room.failing.clear()
    await room.start()
    await eventually(lambda: drained(room))
    assert [post.to for post in room.posts[before:]] == ["#main", "bob"]


async def test_a_failing_channel_holds_up_no_other(room):
    stuck, other = await room.begin("stroll", "#stuck"), await room.begin("stroll")
    room.failing.add("#stuck")
    await stride(room, stuck, "ann")
    await stride(room, other, "ann")
    await eventually(lambda: room.last("#main").pinged == ["bob"])
    room.failing.clear()
    await eventually(lambda: room.last("#stuck").pinged == ["bob"])


async def test_news_that_was_trimmed_from_the_feed_is_told_from_the_logs(room):
    view = await room.begin("stroll")
    await room.stop()
    await stride(room, view, "ann")
    for user, id in (("cy", "open"), ("dee", "gone")):
        create = Create([room.player(user), "someone"], check_in=600)
        (await room.client.send("stroll", f"{room.name}-{id}", create)).unwrap()
    (await room.client.send("stroll", f"{room.name}-gone", Abort())).unwrap()
    await room.client.bus.redis.xtrim(await feed_of(room), 0, approximate=False)
    before = len(room.posts)
    await room.start()
    await eventually(lambda: {p.to for p in room.posts[before:]} == {"#main", "bob", "cy", "dee"})
    assert "Check in" in room.last("cy").buttons and "called off" in room.last("dee").text


async def test_a_new_bot_tells_of_open_matches_but_not_of_old_ones(client):
    room = Room(client)
    for id in ("old", "open"):
        create = Create([room.player(id), "someone"])
        (await client.send("stroll", f"{room.name}-{id}", create)).unwrap()
    (await client.send("stroll", f"{room.name}-old", Abort())).unwrap()
    async with room:
        await eventually(lambda: room.posts)
        await room.chat.idle()
    assert [(post.to, "Which move?" in post.text) for post in room.posts] == [("open", True)]


async def test_the_bot_carries_on_when_its_group_is_lost(room):
    view = await room.begin("stroll")
    await room.client.bus.redis.xgroup_destroy(await feed_of(room), f"chat-{room.name}")
    await stride(room, view, "ann")
    await eventually(lambda: room.last("#main").pinged == ["bob"])


async def test_an_older_copy_of_the_bot_gives_way(client, monkeypatch):
    monkeypatch.setattr(chat, "_RIVAL_CHECK_SECONDS", 0.05)
    older, newer = Room(client), Room(client)
    newer.name = older.name
    await older.start()
    async with newer:
        with pytest.raises(TurnlogError, match="A newer bot"):
            await older.running


async def test_every_key_of_the_bot_expires(room):
    await room.begin()
    redis = room.client.bus.redis
    keys = await redis.keys(f"turnlog:chat:{room.name}:*")
    assert len(keys) > 5 and all([await redis.ttl(key) > 0 for key in keys])


async def test_with_redis_down_users_are_told_so_and_service_resumes(stack):
    async with stack.client() as client:
        room = Room(client)
        await room.start()
        stack.server.kill()
        assert "cannot reach the referee" in await room.hear("ann", "!matches")
        stack.server.start()

        async def answers():
            return "You are in no match" in await room.hear("ann", "!matches")

        await eventually(answers)
        await room.stop()
