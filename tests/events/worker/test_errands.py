"""What grows with a log or a field holds up no batch. The order of replies shows it."""

import asyncio

import msgspec
import pytest

from tests.events.bus.support import CREATE, GAME, Wire, created, outcome, play, turn
from tests.support.stack import eventually
from tests.support.workers import serving
from turnlog import LocalReferee
from turnlog.bus import Partition
from turnlog.worker import batch, loading
from turnlog_tournaments import HANDLER

EVERYTHING = ["view", "legal", "text", "receipt"]


@pytest.fixture
def wire(server, monkeypatch):
    monkeypatch.setattr(loading, "_PAGE", 4)
    server.redis().flushall()
    return Wire(server)


def look(wire, id, version=None, **fields):
    return wire.command(id, {"type": "view", "version": version}, **fields)


async def replies(wire, count, keys=None):
    return await asyncio.to_thread(wire.replies, count, keys)


async def test_a_move_overtakes_past_versions_and_their_callers_take_turns(server, wire):
    async with serving(server, GAME) as client:
        await play(client, await created(client, "m"), range(40))
        wire.post(
            *(look(wire, f"eve{n}", 40 - n, player="eve") for n in range(10)),
            look(wire, "bob", 20, player="bob"),
            wire.command("move", turn(40)[1], player="ann"),
        )
        order = [reply["id"] for reply in await replies(wire, 12)]
    assert order == ["move", "bob", *(f"eve{n}" for n in range(10))]


async def test_each_past_version_is_as_it_was(server, wire):
    async with serving(server, GAME) as client:
        await created(client, "m")
        then = []
        for number in range(44):
            player, move = turn(number)
            then.append(await client.send(GAME, "m", move, player=player, include=EVERYTHING))
        for was in [*then, *then[::-7]]:
            command = {"type": "view", "version": was.version}
            now = await client.send(GAME, "m", command, player=was.player, include=EVERYTHING)
            assert msgspec.structs.replace(now, id=was.id, events=was.events) == was


async def test_only_so_many_wait_for_one_player_and_a_resend_is_not_one(server, wire, monkeypatch):
    monkeypatch.setattr(server.settings, "max_waiting_reads", 3)
    async with serving(server, GAME) as client:
        await play(client, await created(client, "m"), range(20))
        wire.post(
            *(look(wire, "1", 15, player=p) for p in ["eve", None, "bot:random"] for _ in range(5))
        )
        answers = [(reply["player"], outcome(reply)) for reply in await replies(wire, 15)]
        assert answers[:2] == [("eve", "rate_limited")] * 2
        assert {answer for _, answer in answers[2:]} == {15}
        wire.post(
            *[look(wire, "2", 15, player="eve", ref=1)] * 2, look(wire, "3", 15, player="eve")
        )
        assert [reply["id"] for reply in await replies(wire, 2)] == ["2", "3"]


async def test_a_full_queue_hides_no_outcome(server, wire, monkeypatch):
    monkeypatch.setattr(server.settings, "max_waiting_reads", 1)
    monkeypatch.setattr(batch, "_QUICK_FIELD", 0)
    move = wire.command("move", turn(0)[1], player="ann", include=["view"])
    resign = wire.command("resign", {"type": "resign"}, player="ann", include=["view"])
    wire.post(wire.command("c", CREATE), move, move, resign)
    async with serving(server, GAME):
        _, repeat, refused, first = await replies(wire, 4)
    assert (outcome(repeat), outcome(refused), first["view"]["version"]) == (2, "rate_limited", 2)
    assert wire.redis.xlen(wire.keys().log("m")) == 2


async def test_no_batch_waits_for_an_ended_match_to_be_loaded(server, wire):
    async with serving(server, GAME) as client:
        last = (await play(client, await created(client, "m")))[-1]
    wire.post(
        wire.command(last.id, turn(43)[1], player=last.player),
        wire.command("late", {"type": "resign"}, player=last.player),
        wire.command("new", CREATE, "other"),
    )
    async with serving(server, GAME):
        new, again, late = await replies(wire, 3)
    assert (new["id"], again["head"], outcome(late)) == ("new", last.head, "match_over")


async def test_a_past_version_of_a_log_that_was_damaged_meanwhile_says_so(server, wire):
    async with serving(server, GAME) as client:
        await play(client, await created(client, "m"), range(20))
        log = wire.keys().log("m")
        entries = wire.redis.xrange(log)
        change = wire.redis.pipeline().delete(log)
        for entry_id, fields in entries:
            change.xadd(log, {"__data__": fields[b"__data__"].replace(b"turn-7", b"x")}, entry_id)
        change.execute()
        reply = await client.send(GAME, "m", {"type": "view", "version": 15})
        assert reply.error.code == "damaged"


async def test_a_flood_of_reads_holds_up_no_move_and_sees_the_version_that_it_met(server, wire):
    async with serving(server, GAME) as client:
        await created(client, "m")
        wire.post(
            *(look(wire, str(n), player="eve", include=["text"]) for n in range(50)),
            wire.command("move", turn(0)[1], player="ann"),
        )
        answers = await replies(wire, 51)
    assert answers.pop(20)["id"] == "move"
    assert [(reply["id"], outcome(reply)) for reply in answers] == [(str(n), 1) for n in range(50)]


async def test_a_large_fields_views_hold_up_no_other_tournament(server, wire):
    keys, local = Partition(HANDLER.name, 0), LocalReferee(HANDLER)
    create = {"type": "create", "settings": {"game": GAME, "open": True}}
    large = create | {"entrants": [{"name": f"p{n}"} for n in range(40)]}
    sent = [
        wire.command("1", large),
        wire.command("2", {"type": "sign_up"}, player="eve", include=["text", "legal"]),
        wire.command("3", {"type": "sign_up"}, player="eve", include=["text"]),
        look(wire, "4", player="eve", include=["text"]),
        wire.command("5", {"type": "withdraw"}, player="p1"),
        wire.command("6", create, "small"),
    ]
    wire.post(*sent, keys=keys)
    async with serving(server, HANDLER):
        answers = await replies(wire, 6, keys)
    assert [reply["id"] for reply in answers] == list("156234")
    for raw, reply in zip(sent, sorted(answers, key=lambda reply: reply["id"]), strict=True):
        expected = msgspec.json.decode(local.handle(raw))
        for field in ("ok", "version", "text", "legal", "error"):
            assert reply.get(field) == expected.get(field)


async def test_a_batch_ends_once_its_replies_are_large(server, wire, monkeypatch):
    sizes, decide = [], batch.Batch.decide

    async def watched(self, entries):
        count = await decide(self, entries)
        sizes.append(self.commit.reply_bytes)
        return count

    monkeypatch.setattr(batch.Batch, "decide", watched)
    labels = {f"l{n}": "\N{GAME DIE}" * 256 for n in range(16)}
    wire.post(
        wire.command("c", CREATE | {"labels": labels}),
        *(look(wire, str(n), player=f"p{n}") for n in range(300)),
        b"junk",
    )
    async with serving(server, GAME):
        await eventually(lambda: not wire.redis.xlen(wire.keys().commands))
    assert [reply["id"] for reply in wire.replies(301)] == ["c", *map(str, range(300))]
    assert len(sizes) == 3 and max(sizes) < batch.REPLY_BYTES + 20_000
    assert wire.redis.xlen(wire.keys().dead) == 1
