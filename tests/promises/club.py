"""What both the making of a stored Redis and its tests do on a bus."""

import asyncio
import json
import time
from contextlib import asynccontextmanager
from hashlib import sha256
from itertools import count

import msgspec

from tests.promises.releases import GAMES
from tests.services.chat.room import Room
from tests.support import workers
from tests.support.stack import eventually
from turnlog import Chance, Signer
from turnlog.tournament_messages import TOURNAMENTS, tournament_in
from turnlog_cli import main

KEYS = {player: Signer(sha256(player.encode()).digest()) for player in ("s1", "s2", "s3", "signer")}
"""Of the players who sign. Each follows from the name, so that a later release can play on."""


def plain(value):
    return json.loads(msgspec.json.encode(value))


async def turnlog(stack, *words):
    """Runs a command in this process."""
    assert await asyncio.to_thread(main, [*map(str, words), "--redis-url", stack.url]) == 0


def serving(stack):
    return workers.serving(stack, *GAMES, TOURNAMENTS)


@asynccontextmanager
async def chatting(client):
    room = Room(client)
    room.name = "club"
    room._ids = count(time.time_ns())  # The bot ignores a message whose id it has met before.
    await room.start()
    try:
        yield room
    finally:
        await room.stop()


async def play(client, game, match_id, turns=10_000):
    """Checks in whoever is awaited, and moves at random."""
    dice = Chance(match_id.encode()).dice("moves")
    for player in (await client.view(game, match_id)).awaiting:
        (await client.join(game, match_id, player)).unwrap()
    view = await client.view(game, match_id)
    for _ in range(turns):
        if (player := view.to_move) is None:
            break
        seen = await client.send(game, match_id, {"type": "view"}, player=player, include=["legal"])
        move = dice.choice(seen.legal)
        reply = await client.send(game, match_id, move, player=player, include=["view"])
        view = reply.unwrap().view
    return view


async def tournament(client, cup):
    return tournament_in(await client.view(TOURNAMENTS, cup))


async def created(client, game, match_id):
    async def found():
        return (await client.send(game, match_id, {"type": "view"})).ok

    await eventually(found)


async def play_round(client, cup, tables=None):
    """Plays the current round, or so many of its tables. False once there is none to play."""

    async def settled():
        now = await tournament(client, cup)
        return now.waiting_for in ("results", "close", None) and now

    def live(now):
        return [t.live.match_id for each in now.rounds for t in each.tables if t.live]

    async def counted():
        return set(chosen).isdisjoint(live(await tournament(client, cup)))

    now = await eventually(settled)
    game, chosen = now.settings.game, live(now)[:tables]
    for match_id in chosen:
        await created(client, game, match_id)
    await asyncio.gather(*(play(client, game, match_id) for match_id in chosen))
    await eventually(counted)
    return bool(chosen)


async def finish_tournament(client, cup):
    while await play_round(client, cup):
        pass
    (await client.send(TOURNAMENTS, cup, {"type": "close"})).unwrap()
