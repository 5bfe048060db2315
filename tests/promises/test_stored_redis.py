"""What each release left in Redis, or in a backup, is taken up and finished, on any later date."""

import asyncio
import json

import msgspec
import pytest

from tests.promises import raw_keys
from tests.promises.club import KEYS, chatting, finish_tournament, plain, play, serving, turnlog
from tests.promises.making_redis import PLAYERS
from tests.promises.releases import holding, lost, unpack, unpack_json
from tests.support.stack import eventually
from turnlog import load_game, verify
from turnlog.members import Club
from turnlog.tournament_messages import TOURNAMENTS
from turnlog_chat import Incoming
from turnlog_gateway.access.tokens import Tokens
from turnlog_history.webhooks import Webhooks
from turnlog_tournaments import audit
from turnlog_tournaments.conductor.export import export


@pytest.mark.parametrize("source", ["keys", "backup"])
@pytest.mark.parametrize("release", holding("redis.json.gz"), ids=lambda release: release.name)
async def test_an_evening_cut_short_is_played_to_its_end(release, source, stack, tmp_path):
    expected = unpack_json(release / "redis.json.gz")
    keys = [expected["key"], stack.public_key]
    if source == "keys":
        raw_keys.load(stack.url, unpack_json(release / "keys.json.gz"))
    else:
        (tmp_path / "backup").write_bytes(unpack(release / "backup.jsonl.gz"))
        await turnlog(stack, "restore", tmp_path / "backup")

    async with stack.client(keys=KEYS) as client:
        if "members" in expected:
            await check_members(client, expected["members"])
            [hook] = await Webhooks(client).all()
            assert (hook.id, hook.lag) == (expected["webhook"], 2)
        for game, then in expected["games"].items():
            await check_what_is_read_without_a_worker(client, game, then)
            # An open lobby lasts a week and a refusal a day, so these are sent as of that evening.
            join = {"id": "late", "player": PLAYERS[1], "command": {"type": "join"}}
            await queue(client, game, "open", join, expected["at"])
            await queue(client, game, "clocked", then["refused"], expected["at"])
        async with serving(stack):
            games = expected["games"].items()
            await asyncio.gather(*(finish_game(client, game, then, keys) for game, then in games))
            await finish_cup(client, expected["cup"], keys)
            if "members" in expected:
                await finish_signed_cup(client, keys)
            await finish_chat(client, expected["chat"], keys)
            taken = await client.send("thebes", "archived", {"type": "create"})
            assert taken.error.code == "archived"
        assert (await Tokens(client.bus).grants_of([expected["token"]]))[0].player == "ann"

    with raw_keys.connect(stack.url) as server:
        results = expected["results"]
        [[_, pending]] = server.xreadgroup("statistics", "one", {results["key"]: "0"})
        assert plain(pending) == [results["pending"]]


async def queue(client, game, match_id, command, at):
    partition = await client.bus.partition(game, match_id)
    data = json.dumps(command | {"match_id": match_id, "reply_to": match_id})
    await client.bus.redis.xadd(partition.commands, {"__data__": data}, f"{at}-*")


async def reply_to_queued(client, game, match_id):
    replies = (await client.bus.partition(game, match_id)).replies(match_id)
    [(_, fields)] = await eventually(lambda: client.bus.redis.xrange(replies))
    return json.loads(fields[b"__data__"])


async def check_what_is_read_without_a_worker(client, game, then):
    listed = {each.match_id for each in (await client.matches(game, player="ann")).matches}
    assert listed == set(then["views"])
    for match_id, (view, _) in then["views"].items():
        public = {name: value for name, value in view.items() if name not in ("seat", "hand")}
        assert lost(public, plain(await client.public_view(game, match_id))) == []


async def check_members(client, then):
    club = Club(client.bus)
    assert await club.directory.find("eve early") == "web:eve"
    assert await club.directory.name("web:eve") == "Ève Early"
    assert await club.hosts.everyone() == {"web:eve"}
    assert await club.banned.everyone() == {"irc:mallory"}
    invitation = await club.invitations.look(then["invitation"])
    assert (invitation.uses, invitation.terms.friends) == (3, True)
    assert (await Tokens(client.bus).grants_of([then["token"]]))[0].expires_at


async def finish_game(client, game, then, keys):
    assert (await reply_to_queued(client, game, "open"))["ok"]
    again = await reply_to_queued(client, game, "clocked")
    assert not again["ok"], "the refusal was forgotten"
    assert (again["error"]["code"], again["duplicate"]) == ("version_conflict", True)
    for match_id, views in then["views"].items():
        for player, view in zip(PLAYERS, views, strict=True):
            assert (
                lost(view, plain(await client.view(game, match_id, player, view["version"]))) == []
            )
    mover = then["refused"]["player"]
    seen = await client.send(game, "clocked", {"type": "view"}, player=mover, include=["legal"])
    typed = load_game(game).typed_moves
    assert set(typed(seen.legal)) == set(typed(then["legal"]))

    await play(client, game, "clocked")
    for match_id in ("open", "invited"):
        await play(client, game, match_id, turns=6)
        (await client.send(game, match_id, {"type": "resign"}, player="ann")).unwrap()
    for match_id in then["views"]:
        verdict = verify(await client.export(game, match_id), keys)
        assert verdict.ok, verdict.fault
        assert verdict.result.reason == ("completed" if match_id == "clocked" else "resigned")


async def finish_cup(client, then, keys):
    assert lost(then, plain(await client.view(TOURNAMENTS, "cup", version=then["version"]))) == []
    await finish_tournament(client, "cup")
    found = audit(await export(client, "cup"), keys)
    assert (found.problems, found.ok) == ([], True)
    assert (found.matches, found.fair_deals) == (5, 5)


async def finish_signed_cup(client, keys):
    await finish_tournament(client, "signed-cup")
    bundle = await export(client, "signed-cup")
    found = audit(bundle, keys)
    assert (found.problems, found.ok) == ([], True)
    assert len(bundle.matches) >= 2
    assert all(log.record(len(log.records)).signed for log in bundle.matches)


async def finish_chat(client, then, keys):
    async with chatting(client) as room:
        await room.deliver(msgspec.convert(then["answered"], Incoming))
        assert not [post for post in room.posts if post.public], "said again after the restart"
        pressed = await room.deliver(room.message("ann", button=then["button"], channel=None))
        await room.pick_a_move("ann", next(post for post in pressed if post.buttons))
        await play(client, "lost_cities", then["match_id"])
        # Bob has not spoken since, so his name, like the channel, comes from what was stored.
        await eventually(lambda: outcome_told(room))
        assert "Bob Best" in outcome_told(room)
    assert verify(await client.export("lost_cities", then["match_id"]), keys).ok


def outcome_told(room):
    lines = [line for post in room.posts if post.to == "#main" for line in post.text.splitlines()]
    return next((line for line in lines if " wins " in line or " tie " in line), "")
