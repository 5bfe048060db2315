"""`match_ended` and `tournament_ended`, and where a webhook's cursor stands."""

from datetime import datetime

import pytest
import standardwebhooks

from tests.events.bus.support import GAME, created
from tests.events.upkeep.support import HANDLERS, cli, resigned
from tests.services.history.support import ended_log, load
from tests.services.history.webhooks.support import delivering, listed, settled
from tests.support.stack import Stack, eventually
from tests.support.workers import serving
from turnlog.bus import DATA
from turnlog.log import digest
from turnlog.members import Directory
from turnlog.upkeep import backup, rebuild
from turnlog_history.webhooks import endings


async def test_a_result_is_signed_and_names_its_players(stack, client, receiver):
    await Directory(client.bus).choose("ann", "Ännchen")
    await receiver.register(client)
    async with delivering(stack.settings):
        create = {"type": "create", "players": ["ann", "bob"], "labels": {"club": "north"}}
        await client.send(GAME, "m.1", create)
        await client.send(GAME, "m.1", {"type": "resign"}, player="bob")
        (message,) = await receiver.takes(1)
    log = await client.export(GAME, "m.1")
    wanted = {
        "game": GAME,
        "match_id": "m.1",
        "players": ["ann", "bob"],
        "names": ["Ännchen", "bob"],
        "scores": [0, 0],
        "ranks": [1, 2],
        "reason": "resigned",
        "ended_at": log.record(2).at,
        "options": log.record(1).event("match_created")["options"],
        "labels": {"club": "north"},
        "rated": True,
        "head": digest(log.records[-1]),
    }
    assert message["type"] == "match_ended" and message["data"] | wanted == message["data"]
    assert (
        round(datetime.fromisoformat(message["timestamp"]).timestamp() * 1000) == log.record(2).at
    )
    (request,) = receiver.requests
    assert "." not in request.headers["webhook-id"]
    with pytest.raises(standardwebhooks.WebhookVerificationError):
        forged = request.body.replace(b"north", b"south")
        standardwebhooks.Webhook(receiver.secret).verify(forged, request.headers)


async def test_results_come_in_order_from_the_registration_on(stack, client, receiver, monkeypatch):
    monkeypatch.setattr(endings, "_AT_ONCE", 2)
    await resigned(client, "before")
    await receiver.register(client)
    names = [f"m{number}" for number in range(12)]
    for name in names:
        await resigned(client, name)
    assert (await listed(client, receiver)).lag == 12
    async with delivering(stack.settings):
        await receiver.takes(12)
    assert receiver.matches == names and len(set(receiver.ids)) == 12
    assert not any(b"deck" in each.body or b"secret" in each.body for each in receiver.requests)


async def test_a_restart_and_a_rebuild_send_nothing_again(stack, client, receiver):
    await receiver.register(client)
    async with delivering(stack.settings):
        await resigned(client, "first")
        await settled(client, receiver)
    await client.bus.redis.delete((await client.bus.partition(GAME, "first")).results)
    assert (await rebuild(client.bus, HANDLERS)).results == 1
    async with delivering(stack.settings):
        await resigned(client, "second")
        await receiver.takes(2)
    assert receiver.matches == ["first", "second"]


async def test_junk_is_passed_over_and_an_archived_match_is_not(stack, client, receiver, capsys):
    await receiver.register(client)
    results = (await client.bus.partition(GAME, "old")).results
    for junk in ({DATA: "junk"}, {DATA: "{}"}, {"other": "field"}):
        await client.bus.redis.xadd(results, junk)
    await resigned(client, "old")
    assert (await cli(stack, capsys, "archive", stack.folder / "shelf"))[0] == 0
    async with delivering(stack.settings):
        (message,) = await receiver.takes(1)
    assert (message["data"]["ranks"], message["data"]["options"]) == ([1, 2], None)


@pytest.mark.parametrize("partitions", [3, 2])
async def test_a_backup_holds_what_waits(stack, client, receiver, capsys, partitions):
    await receiver.register(client, "match_ended", "turn")
    await resigned(client, "told")
    await created(client, "open")
    async with delivering(stack.settings):
        await settled(client, receiver)
    await resigned(client, "waiting")
    await backup(client.bus, file := stack.folder / "backup")
    with Stack(stack.folder / "other") as other:
        assert (await cli(other, capsys, "restore", file, "--partitions", partitions))[0] == 0
        async with other.client() as there, delivering(other.settings):
            assert len(await there.bus.known_partitions(GAME)) == partitions
            await settled(there, receiver)
    # With other partitions, the last minute's results come again.
    assert receiver.matches == ["told", "open", *["told"] * (partitions != 3), "waiting"]
    assert len(set(receiver.ids)) == 3


async def test_a_tournament_ends_after_its_matches(stack, receivers, capsys):
    async def tournament(*words):
        code, _, errors = await cli(stack, capsys, "tournament", *words)
        assert code == 0, errors

    async def is_open():
        return (await client.matches(GAME, status="playing")).matches

    both, cups, late = await receivers(), await receivers(), await receivers()
    async with stack.client() as client:  # Before any game has been served.
        await both.register(client, "match_ended", "tournament_ended")
        await cups.register(client, "tournament_ended")
        await late.register(client)
    late.status = 500
    async with serving(stack, GAME, "tournaments") as client, delivering(stack.settings):
        await client.send("tournaments", "cup", {"type": "help"})
        await tournament("create", "cup", "--game", GAME, "--rounds", 1, "--check-in", "none")
        await tournament("enter", "cup", "Ann", "Bo")
        await tournament("start", "cup")
        (match,) = await eventually(is_open)
        await client.send(GAME, match.match_id, {"type": "resign"}, player=match.players[0])
        await both.takes(1)
        await tournament("result", "cup", "1.1", 30, 20, "--reason", "appeal")
        await tournament("close", "cup")
        played, ended = await both.takes(2)
        assert await cups.takes(1) == [ended]
        await late.is_tried(len(late.requests) + 1)
        late.status = 200
        (overruled,) = await late.takes(1)
    assert (played["data"]["tournament"], played["data"]["rated"]) == ("cup", True)
    assert (overruled["data"]["set_aside"], overruled["data"]["rated"]) == (True, False)
    assert (ended["type"], ended["data"]["match_id"]) == ("tournament_ended", "cup")
    assert ended["data"]["winners"] == match.players[:1]
    assert sorted(ended["data"]["names"]) == ["Ann", "Bo"]
    assert [row["player"] for row in ended["data"]["standings"]] == match.players


async def test_an_import_dated_past_any_calendar_holds_back_nothing(stack, client, receiver):
    await receiver.register(client)
    await load(client, ended_log("microseconds", 18 * 10**14), ended_log("usual", 18 * 10**11))
    async with delivering(stack.settings):
        messages = await receiver.takes(2)
    assert {each["data"]["ended_at"]: each["timestamp"][:4] for each in messages} == {
        18 * 10**14: "9999",
        18 * 10**11: "2027",
    }
