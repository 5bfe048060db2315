"""What both the making of a stored Redis and its tests do on a bus."""

import asyncio
import json
import time
from contextlib import asynccontextmanager
from itertools import count

import msgspec

from tests.promises.releases import GAMES
from tests.services.chat.room import Room
from tests.support import workers
from tests.support.stack import eventually
from turnlog import Chance, Refusal
from turnlog.tournament_messages import TOURNAMENTS, tournament_in
from turnlog_cli import main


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


async def play_round(client, cup, tables=None):
    """Plays the current round, or so many of its tables. False once there is none to play."""

    async def settled():
        tournament = tournament_in(await client.view(TOURNAMENTS, cup))
        return tournament.waiting_for in ("results", "close", None) and tournament

    tournament = await eventually(settled)
    game = tournament.settings.game
    live = [table.live.match_id for table in tournament.rounds[-1].tables if table.live][:tables]

    async def created():
        try:
            return [await client.public_view(game, match_id) for match_id in live]
        except Refusal:
            return False

    async def counted():
        rounds = tournament_in(await client.view(TOURNAMENTS, cup)).rounds
        return not any(t.live and t.live.match_id in live for r in rounds for t in r.tables)

    if live:
        await eventually(created)
        await asyncio.gather(*(play(client, game, match_id) for match_id in live))
        await eventually(counted)
    return bool(live)


async def finish_tournament(client, cup):
    while await play_round(client, cup):
        pass
    (await client.send(TOURNAMENTS, cup, {"type": "close"})).unwrap()
