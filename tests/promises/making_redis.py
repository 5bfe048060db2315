"""Fills a Redis as a club would, and saves it in the middle of an evening."""

import time

from tests.promises import making_tournaments, raw_keys
from tests.promises.club import (
    KEYS,
    chatting,
    plain,
    play,
    play_round,
    serving,
    turnlog,
)
from tests.promises.releases import GAMES, pack
from tests.support.stack import Stack, eventually
from turnlog.members import Club
from turnlog.tournament_messages import TOURNAMENTS
from turnlog_gateway.access.tokens import Tokens, in_seconds
from turnlog_history.webhooks import Webhooks

PLAYERS = ["ann", "Zoë Müller"]
OPTIONS = {
    "carcassonne": {"surveyors": "2", "expansions": ["river", "abbot", "inns_and_cathedrals"]},
    "lost_cities": {"rounds": 2, "turn_limit": 16},
    "thebes": {"may_stop": True},
}
CLOCK = {"seconds": 300, "increment": 2, "max_seconds": 305}
CENTURY = 100 * 366 * 24 * 3600


async def make(release, scratch):
    """Gives the bundles of the tournaments that it finished, and the key that sealed them."""
    with Stack(scratch, partitions=2) as stack:
        async with stack.client(keys=KEYS) as client:
            async with serving(stack):
                expected = {"key": stack.public_key, "games": {}}
                await _archived(stack, client)
                for game in GAMES:
                    expected["games"][game] = await _matches(client, game)
                hook = await Webhooks(client).add("http://127.0.0.1:9/never-served")
                expected |= {"webhook": hook.id, "members": await _members(client)}
                terms = {"format": "knockout", "best_of": 3, "signed": True}
                await making_tournaments.begin(client, "signed-cup", 2, **terms)
                await play_round(client, "signed-cup")
                await making_tournaments.begin(client, "cup", 5, rounds=2, cut=2)
                await play_round(client, "cup", tables=1)
                expected["cup"] = plain(await client.view(TOURNAMENTS, "cup"))
                token = await Tokens(client.bus).issue("ann", operator=False)
                expected |= {"token": token.token, "chat": await _chat(client)}
                expected["results"] = _consumer(stack)
            await _save(stack, release, expected)
            async with serving(stack):
                return await making_tournaments.make(client), stack.public_key


async def _archived(stack, client):
    for command in ({"type": "create"}, {"type": "abort"}):
        (await client.send("thebes", "archived", command)).unwrap()
    await turnlog(stack, "archive", stack.folder / "archive")


async def _matches(client, game):
    async def create(match_id, **fields):
        create = {"type": "create", "options": OPTIONS.get(game, {}), **fields}
        (await client.send(game, match_id, create)).unwrap()

    await create("open", seats=2)
    await create("invited", players=PLAYERS, check_in=60)
    for match_id in ("open", "invited"):
        (await client.join(game, match_id, "ann")).unwrap()
    await create("ended", players=PLAYERS)
    (await client.send(game, "ended", {"type": "resign"}, player="ann")).unwrap()
    await create("clocked", players=PLAYERS, check_in=60, clock=CLOCK)
    mover = (await play(client, game, "clocked", turns=9)).to_move
    # Refused only for its version, so that it would be played if the refusal were forgotten.
    seen = await client.send(game, "clocked", {"type": "view"}, player=mover, include=["legal"])
    refused = {"id": "refused", "player": mover, "command": seen.legal[0]}
    assert not (await client.send(game, "clocked", **refused, expect_version=1)).ok
    views = {
        match_id: [await client.view(game, match_id, player) for player in PLAYERS]
        for match_id in ("open", "invited", "clocked", "ended")
    }
    return plain({"views": views, "legal": seen.legal, "refused": refused})


async def _members(client):
    club = Club(client.bus)
    await club.directory.choose("web:eve", "Ève Early")
    await club.hosts.add("web:eve")
    await club.banned.add("irc:mallory")
    invitation = await club.invitations.new(3, CENTURY, friends=True)
    token = await Tokens(client.bus).issue(
        "web:eve", operator=False, expires_at=in_seconds(CENTURY)
    )
    return {"invitation": invitation.code, "token": token.token}


async def _chat(client):
    async with chatting(client) as room:
        await room.say("ann", "!new lost_cities rounds=1 turn_limit=6", name="Ann Ames")
        await room.say("bob", "!join", name="Bob Best")
        await eventually(lambda: any(post.to == "ann" for post in room.posts))
        menu = next(post for post in await room.say("ann", "!play") if post.buttons)
        answered = room.message("ann", "!turn")
        await room.deliver(answered)
        match_id = (await room.view()).match_id
    return {
        "match_id": match_id,
        "answered": plain(answered),
        "button": next(iter(menu.buttons.values())),
    }


def _consumer(stack):
    """Someone else's consumer group, which has been handed a result and not acknowledged it."""
    with raw_keys.connect(stack.url) as server:
        key = min(server.scan_iter("turnlog:{lost_cities:*}:results"))
        server.xgroup_create(key, "statistics", "0")
        [[_, [entry]]] = server.xreadgroup("statistics", "one", {key: ">"}, 1)
    return {"key": key, "pending": plain(entry)}


async def _save(stack, release, expected):
    with raw_keys.connect(stack.url) as server:
        # A backup keeps the dates on which keys expire, and this one must outlast them all.
        for key in server.scan_iter("turnlog:chat:*"):
            server.expire(key, CENTURY)
    await turnlog(stack, "backup", stack.folder / "backup")
    pack(release / "backup.jsonl.gz", (stack.folder / "backup").read_bytes())
    pack(release / "keys.json.gz", raw_keys.dump(stack.url))
    pack(release / "redis.json.gz", expected | {"at": time.time_ns() // 1_000_000})
