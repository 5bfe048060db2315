"""No move lost or doubled, with real processes, at one partition and at four."""

import asyncio
import json

import pytest

from tests.events.bus.support import CREATE, GAME, TURNS, Wire, created, outcome, play, turn
from tests.support.stack import SHORT_LEASE_MS, Stack, eventually
from turnlog import verify


@pytest.fixture(scope="module", params=[1, 4], ids=["1 partition", "4 partitions"])
def stack(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("delivery")
    with Stack(folder, durable=True, partitions=request.param, lease_ms=SHORT_LEASE_MS) as stack:
        stack.early = wire = Wire(stack)
        for match_id in "abcdefgh":
            player, move = turn(0)
            wire.post(
                wire.command("1", CREATE, match_id),
                wire.command("2", move, match_id, player=player),
                keys=wire.keys(match_id),
            )
        stack.current = stack.worker(GAME)
        yield stack


@pytest.fixture
async def client(stack):
    async with stack.client() as client:
        yield client


def test_commands_sent_before_the_first_worker_starts_are_served(stack):
    wire = stack.early
    for match_id in "abcdefgh":
        replies = wire.replies(2, wire.keys(match_id))
        assert [(r["match_id"], outcome(r)) for r in replies] == [(match_id, 1), (match_id, 2)]


async def test_a_command_sent_three_times_is_played_once(stack, client):
    match_id, wire = await created(client), Wire(stack)
    player, move = turn(0)
    command, keys = wire.command("x", move, match_id, player=player), wire.keys(match_id)
    wire.post(command, command, keys=keys)
    first, second = wire.replies(2, keys)
    wire.post(command, keys=keys)
    assert [second, *wire.replies(1, keys)] == [first | {"duplicate": True}] * 2
    assert wire.redis.xlen(keys.log(match_id)) == 2


async def test_of_two_racing_moves_one_wins_and_the_other_is_answered(stack, client):
    match_id = await created(client)
    async with stack.client() as other:
        replies = await asyncio.gather(
            client.move(GAME, match_id, "play y2 draw deck", player="ann", expect_version=1),
            other.move(GAME, match_id, "play y3 draw deck", player="ann", expect_version=1),
        )
    assert {reply.error and reply.error.code for reply in replies} == {None, "version_conflict"}
    assert len(await client.records(GAME, match_id)) == 2


async def test_two_players_who_use_one_id_at_once_each_get_their_own_reply(client):
    match_id = await created(client)
    ann, bob = await asyncio.gather(
        *(client.send(GAME, match_id, {"type": "view"}, player=p, id="1") for p in ("ann", "bob"))
    )
    assert (ann.player, "Y2" in ann.view.hand, "Y7" in ann.view.hand) == ("ann", True, False)
    assert (bob.player, "Y2" in bob.view.hand, "Y7" in bob.view.hand) == ("bob", False, True)


async def test_one_id_sent_at_once_with_two_commands_gets_two_answers(client):
    match_id = await created(client)
    first, second = await asyncio.gather(
        client.send(GAME, match_id, turn(0)[1], player="ann", id="1"),
        client.send(GAME, match_id, {"type": "resign"}, player="ann", id="1"),
    )
    assert (first.version, second.error.code) == (2, "id_reused")


@pytest.mark.parametrize("victim", ["worker", "redis"])
async def test_after_a_kill_in_mid_load_each_acknowledged_move_is_there_once_and_in_order(
    stack, client, victim
):
    match_ids = await asyncio.gather(*(created(client) for _ in range(40)))
    load = asyncio.gather(*(play(client, match_id) for match_id in match_ids))
    async for record in client.follow(GAME, match_ids[0]):
        if record.version == 5:
            break
    assert not load.done()
    if victim == "worker":
        stack.current.kill()
        stack.current = stack.worker(GAME)
    else:
        stack.server.kill()
        stack.server.start()
    for match_id, replies in zip(match_ids, await load, strict=True):
        log = await client.export(GAME, match_id)
        assert verify(log, [stack.public_key]).head == replies[-1].head
        assert [reply.version for reply in replies] == list(range(2, TURNS + 2))
        assert [json.loads(r)["command_id"] for r in log.records[1:]] == [r.id for r in replies]


async def test_ids_and_refusals_outlive_a_clean_stop(stack, client):
    match_id = await created(client)
    early = {"player": "bob", "id": "early"}
    assert not (await client.send(GAME, match_id, turn(1)[1], **early)).ok
    (first,) = await play(client, match_id, [0])
    stack.current.terminate()
    await eventually(lambda: stack.current.poll() is not None)
    assert stack.current.returncode == 0
    assert stack.redis().keys("*:lease") == []
    stack.current = stack.worker(GAME)
    (again,) = await play(client, match_id, [0])
    assert (again.duplicate, again.head, again.events) == (True, first.head, first.events)
    assert (await client.send(GAME, match_id, turn(1)[1], **early)).error.code == "not_your_turn"
    assert (await client.view(GAME, match_id, version=1)).version == 1
