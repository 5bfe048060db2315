"""A client that has its players' keys."""

import asyncio
import uuid

import pytest

from turnlog import LocalReferee, Signer, verify

KEYS = {name: Signer() for name in ("ann", "bob", "cy", "di", "ed")}
KNOWN = {name: key.public_key for name, key in KEYS.items()}
GAME, RESIGN = "carcassonne", {"type": "resign"}


@pytest.fixture
async def client(running):
    async with running.client(keys=KEYS) as client:
        yield client


def creating(*players, **fields):
    keys = [KNOWN[each] for each in players]
    return {"type": "create", "players": players, "keys": keys, "deal": None, **fields}


async def test_a_crowd_joins_and_resigns_at_once_and_may_repeat_it(client):
    match_id = uuid.uuid4().hex
    (await client.send(GAME, match_id, creating(*KEYS, check_in=600), player="ann")).unwrap()
    for duplicate in (False, True):
        joins = [client.join(GAME, match_id, each, id="j" * 128) for each in KEYS]
        replies = await asyncio.gather(*joins)
        leaving = [client.send(GAME, match_id, RESIGN, player=p, id="r") for p in list(KEYS)[1:]]
        replies += await asyncio.gather(*leaving)
        assert [reply.unwrap().duplicate for reply in replies] == [duplicate] * 9
    log = await client.export(GAME, match_id)
    assert any("~" in log.record(n).command_id for n in range(1, 11))
    assert verify(log, players=KNOWN).ok and len(log.records) == 10


@pytest.mark.parametrize("local", [False, True])
async def test_any_spelling_of_a_move_is_signed_and_played_once(client, local):
    match_id, referee = uuid.uuid4().hex, LocalReferee(GAME, keys=KEYS)

    async def send(command, player=None, **envelope):
        if local:
            return referee.send(match_id, command, player=player, **envelope)
        return await client.send(GAME, match_id, command, player=player, **envelope)

    (await send(creating("ann", "bob"))).unwrap()
    look = await send({"type": "view"}, "ann", include=["legal"])
    bare = next(move for move in look.legal if move["meeple"] is None)
    del bare["meeple"]
    assert (await send(bare, "ann", expect_version=5)).error.code == "version_conflict"
    (await send(bare, "ann", expect_version=1)).unwrap()
    assert (await send(bare, "ann", expect_version=1)).error.code == "version_conflict"
    say = {
        "type": "say",
        "text": (await send({"type": "view"}, "bob", include=["text"])).text.moves[0],
    }
    assert (await send(say, "ann")).error.code == "not_your_turn"
    assert (await send(say | {"text": "pardon"}, "bob")).error.code == "malformed"
    replies = [(await send(say, "bob", id="s")).unwrap() for _ in "12"]
    assert [(each.version, each.duplicate) for each in replies] == [(3, False), (3, True)]


async def test_a_move_is_signed_again_after_an_outage_but_after_nothing_else(stack):
    stack.serve(GAME)
    async with stack.client(keys=KEYS) as client:
        (await client.send(GAME, "m", creating("ann", "bob", clock={"seconds": 600}))).unwrap()
        look = await client.send(GAME, "m", {"type": "view"}, player="ann", include=["legal"])
        start = look.view.clock.as_of
        (await client.send(GAME, "m", {"type": "outage", "spans": [[start, start + 1]]})).unwrap()
        for duplicate in (False, True):
            reply = await client.move(
                GAME, "m", look.legal[0], player="ann", expect_version=1, id="x"
            )
            assert (reply.unwrap().version, reply.duplicate) == (3, duplicate)
        look = await client.send(GAME, "m", {"type": "view"}, player="bob", include=["legal"])
        (await client.send(GAME, "m", {"type": "add_time", "who": "ann", "seconds": 5})).unwrap()
        reply = await client.move(GAME, "m", look.legal[0], player="bob", expect_version=3)
        assert reply.error.code == "version_conflict"
