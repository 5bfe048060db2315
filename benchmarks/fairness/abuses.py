"""What one caller can do within the documented sizes, with one token or none.

Each function sets the scene as the operator, and gives the abuse itself to be run.
"""

import asyncio
import random
import socket
from collections import Counter
from contextlib import suppress
from functools import cache
from itertools import count

import httpx
import msgspec

from benchmarks.fairness.bystanders import connection
from benchmarks.gateway import request
from benchmarks.load import DECK, GAME, KEYS
from tests.services.gateway.support import bearer
from tests.support.stack import eventually
from turnlog import LocalReferee
from turnlog import tournament_messages as messages
from turnlog.bus import DATA

MATCHES = f"/v1/{GAME}/matches"
LONG = 30_000
"""Records in a log of 11 MB."""


class Abuser:
    """The player `mal`, and what the gateway has answered them."""

    def __init__(self, url, issued):
        self.url, self.issued, self.answers = httpx.URL(url), issued, Counter()

    async def ask(self, path, body=None):
        with suppress(httpx.TransportError):
            method, headers = "POST" if body else "GET", bearer(self.issued)
            async with connection(self.url) as http:
                response = await http.request(method, path, json=body, headers=headers)
            self.answers[str(response.status_code)] += 1

    async def repeat(self, times, path, body):
        numbers = iter(range(times))

        async def one_by_one():
            for _ in numbers:
                await self.ask(path, body)

        await asyncio.gather(*(one_by_one() for _ in range(8)))

    async def waves(self, width, ask):
        """So many at once, and again a second after the last is answered."""
        for wave in count():
            await asyncio.gather(*(ask(wave * width + n) for n in range(width)))
            await asyncio.sleep(1)

    async def hold(self, path, token=None, reading=True):
        loop = asyncio.get_running_loop()
        with socket.socket() as wire:
            wire.setblocking(False)
            if not reading:
                wire.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
            await loop.sock_connect(wire, ("127.0.0.1", self.url.port))
            await loop.sock_sendall(wire, request(path, token))
            self.answers[(await loop.sock_recv(wire, 12))[-3:].decode()] += 1
            while reading and await loop.sock_recv(wire, 1 << 20):
                await asyncio.sleep(0)
            await asyncio.Event().wait()


async def nobody(client, mal):
    return asyncio.sleep(0)


async def lobbies(client, mal):
    """1,000 lobbies with 16 labels of 256 emoji, for a Redis of 50 MB."""
    await client.bus.redis.config_set("maxmemory", "50mb")
    labels = {f"label{n}": "🎲" * 256 for n in range(16)}
    return mal.repeat(1000, MATCHES, {"players": ["mal"], "seats": 2, "labels": labels})


async def past_versions(client, mal):
    """20 past versions of a long match at once, again and again."""
    await _long_match(client, LONG)
    return mal.waves(20, lambda n: mal.ask(f"{MATCHES}/long?version={LONG - 1 - n}"))


async def streams(client, mal):
    """250 streams from the start of a feed of 10,000."""
    await _long_match(client, 10_000)
    paths = ["/v1/turns?after=0", "/v1/feed?after=0"] * 125
    return _together(mal.hold(path, mal.issued.token) for path in paths)


async def downloads(client, mal):
    """40 downloads of a long log that are never read."""
    await _long_match(client, LONG)
    return _together(mal.hold(f"{MATCHES}/long/log", reading=False) for _ in range(40))


async def stories(client, mal):
    """20 stories and verdicts of a long log at once, again and again."""
    await _long_match(client, LONG)
    paths = (f"{MATCHES}/long/story?after={{}}", f"{MATCHES}/long/verdict")
    return mal.waves(20, lambda n: mal.ask(paths[n % 2].format(n)))


async def bot_matches(client, mal):
    """400 matches of bot against bot, of 50 rounds each."""
    players = ["bot:sensible", "bot:sensible:2"]
    return mal.repeat(400, MATCHES, {"players": players, "check_in": 60, "options": {"rounds": 50}})


async def tournament_text(client, mal):
    """200 views with text of a tournament of 1,000 at once, again and again."""
    entrants = [messages.Entry(f"p{n}") for n in range(999)] + [messages.Entry("mal")]
    create = messages.Create(messages.Settings(GAME, in_person=True), entrants)
    for action in (create, messages.Start()):
        (await client.send(messages.TOURNAMENTS, "large", action)).unwrap()

    async def paired():
        return (await client.public_view(messages.TOURNAMENTS, "large")).table["rounds"]

    await eventually(paired)
    body = {"command": {"type": "view"}, "include": ["text"]}
    return mal.waves(200, lambda _: mal.ask("/v1/tournaments/large/commands", body))


async def _together(jobs):
    await asyncio.gather(*jobs)


async def _long_match(client, records):
    """Queues the commands without waiting for each, which would take a minute."""
    for start in range(0, records, 500):
        pipeline = client.bus.redis.pipeline()
        for command in _endless_match()[start : start + 500]:
            pipeline.xadd(KEYS.commands, {DATA: command})
        await pipeline.execute()

        async def served(version=start + 500):
            return await client.bus.redis.xlen(KEYS.log("long")) == version

        await eventually(served)


@cache
def _endless_match():
    """Two players who draw only each other's discards."""
    referee, players = LocalReferee(GAME, seed=1), ["mal", "friend"]
    deck = random.Random(1).sample(DECK, len(DECK))
    create = {"players": players, "options": {"rounds": 1}, "deal": {"decks": [deck]}}
    action, player, commands = {"type": "create", **create}, None, []
    for number in range(LONG):
        referee.send("long", action, player=player).unwrap()
        envelope = {"id": f"{number:036}", "match_id": "long", "player": player, "command": action}
        commands.append(msgspec.json.encode(envelope))
        player = players[number % 2]
        legal = referee.send("long", {"type": "view"}, player=player, include=["legal"]).legal
        discards = [each for each in legal if each["action"] == "discard"]
        action = next((each for each in discards if each["draw"] != "deck"), discards[0])
    return commands
