"""`turn` and `deadline_near`."""

import pytest

from tests.events.bus.support import GAME, created, play, turn
from tests.events.upkeep.support import resigned
from tests.services.history.webhooks.support import delivering, listed, settled
from tests.support.stack import eventually
from tests.support.workers import serving
from turnlog import reminders
from turnlog.bus import DATA


def calls(receiver):
    return [(m["type"], m["data"].get("player"), m["data"]["version"]) for m in receiver.taken]


async def test_each_turn_is_told_once_and_holds_no_hand(stack, client, receiver):
    await created(client, "before")
    await receiver.register(client, "turn")
    async with delivering(stack.settings):
        await created(client, "with-a-bot", players=["bot:random", "ann"])
        await created(client, "m", clock={"move_seconds": 3600})
        for number in range(3):
            call = (await receiver.takes(number + 1))[-1]["data"]
            view, (player, move) = await client.public_view(GAME, "m"), turn(number)
            assert call == {
                "game": GAME,
                "match_id": "m",
                "player": player,
                "version": number + 1,
                "deadline": view.clock.deadline,
            }
            await client.move(GAME, "m", move, player=player, expect_version=call["version"])
        await settled(client, receiver)
    async with delivering(stack.settings):
        await play(client, "before", [0])
        await receiver.takes(5)
        assert receiver.matches == [*"mmmm", "before"] and len(set(receiver.ids)) == 5
        await settled(client, receiver)
        for name in ("m", "before"):
            await client.send(GAME, name, {"type": "abort"})
        await eventually(lambda: not stack.redis().keys("turnlog:webhooks:*:told:*"))


async def test_stale_turns_are_dropped_and_the_rest_keep_their_order(stack, client, receiver):
    await receiver.register(client, "turn", "match_ended")
    receiver.status = 503
    async with delivering(stack.settings):
        await created(client, "moved-on")
        await receiver.is_tried()
        await created(client, "waits")
        await resigned(client, "over")
        await play(client, "moved-on", range(3))
        await receiver.is_tried(len(receiver.requests) + 2)
        assert (await listed(client, receiver)).lag == 3
    receiver.status = 200
    async with delivering(stack.settings):
        await settled(client, receiver)
    assert receiver.matches == ["waits", "over", "moved-on"]
    assert calls(receiver) == [("turn", "ann", 1), ("match_ended", None, 4), ("turn", "bob", 4)]


async def test_a_turn_that_the_feed_has_lost_is_found(stack, client, receiver):
    await receiver.register(client, "turn")
    await created(client, "first")
    async with delivering(stack.settings):
        await receiver.takes(1)
        # The feed refuses what the worker numbers lower, and the next record shows the gap.
        partition, redis = await client.bus.partition(GAME, "lost"), client.bus.redis
        await redis.hsetnx(partition.state, "sequence", 0)
        await redis.xadd(partition.feed, {DATA: "junk"}, "1000-0")
        await created(client, "lost")
        assert not any(b'lost"' in fields[DATA] for _, fields in await redis.xrange(partition.feed))
        await redis.xadd(partition.feed, {DATA: (await client.export(GAME, "first")).records[0]})
        await receiver.takes(2)
    assert receiver.matches == ["first", "lost"]


async def test_a_paused_match_calls_on_nobody_until_it_resumes(stack, client, receiver):
    await receiver.register(client, "turn")
    await created(client, "m", clock={"seconds": 3600})
    await client.send(GAME, "m", {"type": "pause", "reason": "lunch"})
    assert (await listed(client, receiver)).lag == 0
    async with delivering(stack.settings):
        await client.send(GAME, "m", {"type": "resume", "reason": "fed"})
        await settled(client, receiver)
    assert calls(receiver) == [("turn", "ann", 3)]


@pytest.mark.slow
async def test_time_given_back_for_an_outage_is_no_new_turn(stack, receiver):
    async def credited():
        return (await client.public_view(GAME, "m")).version > 1

    def beat_is_old():
        redis = stack.redis()
        return 1000 * redis.time()[0] - int(redis.hget(keys.state, "beat")) > 2000

    async with serving(stack, GAME) as client, delivering(stack.settings):
        await receiver.register(client, "turn")
        await created(client, "m", clock={"seconds": 3600})
        await settled(client, receiver)
        keys = await client.bus.partition(GAME, "m")
    await eventually(beat_is_old)
    async with serving(stack, GAME) as client:
        await client.send(GAME, "m", turn(1)[1], player="bob")  # Refused, after the credit.
        await eventually(credited)
        assert (await listed(client, receiver)).lag == 0


async def test_a_deadline_is_near_once_for_each_who_has_not_checked_in(stack, client, receivers):
    live, dead = await receivers(), await receivers()
    await live.register(client, "deadline_near", "match_ended")
    await dead.register(client, "deadline_near", "match_ended")
    dead.status = 500
    async with delivering(stack.settings):
        await created(client, "m", check_in=3)
        *near, end = await live.takes(3)
        await dead.is_tried(len(dead.requests) + 1)
        dead.status = 200
        assert await dead.takes(1) == [end]
    assert calls(live)[:2] == [("deadline_near", "ann", 1), ("deadline_near", "bob", 1)]
    deadline = (await client.records(GAME, "m"))[0].at + 3000
    assert {each["data"]["deadline"] for each in near} == {deadline}
    assert 1000 * live.requests[0].at >= deadline - 750 and len(set(live.ids)) == 3


@pytest.mark.slow
async def test_a_long_turn_gets_one_reminder(stack, client, receiver, monkeypatch):
    monkeypatch.setattr(reminders, "LONG_TURN_MS", 6000)
    await receiver.register(client, "deadline_near")
    async with delivering(stack.settings):
        await created(client, "short", clock={"move_seconds": 5})
        await created(client, "long", clock={"move_seconds": 6})
        await play(client, "long", [0])
        await receiver.takes(1)
        await settled(client, receiver)
    async with delivering(stack.settings):
        assert [record async for record in client.follow(GAME, "long")][-1].ended
    assert (receiver.matches, calls(receiver)) == (["long"], [("deadline_near", "bob", 2)])
