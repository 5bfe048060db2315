"""A gateway process on a stack, and the few things that its tests do again and again."""

import json
import re
import time
import uuid
from contextlib import asynccontextmanager
from typing import NamedTuple

import httpx

from turnlog.members import Club
from turnlog_gateway.access.tokens import Tokens

ROOMY = ("--rate", 100_000, "--burst", 100_000, "--read-seconds", 60, "--reply-seconds", 60)
ROOMY += ("--sign-ups", 100_000, "--guesses", 100_000)


def unique(stem):
    return f"{stem}-{uuid.uuid4().hex[:8]}"


class Site:
    """A running gateway. If it is `roomy`, no limit but those in `flags` gets in the way."""

    def __init__(self, stack, *flags, port=0, roomy=True):
        self.stack = stack
        self.process = stack.spawn("gateway", "--http-port", port, *ROOMY * roomy, *flags)
        deadline = time.monotonic() + 120
        while not (found := re.search(r"on (http://\S+)", self.output)):
            assert self.process.poll() is None and time.monotonic() < deadline, self.output
            time.sleep(0.02)
        self.url = found[1]
        self.port = httpx.URL(self.url).port

    @property
    def output(self):
        return self.process.log.read_text()

    def http(self):
        # No TLS here, and loading its certificates is slow.
        return httpx.AsyncClient(base_url=self.url, timeout=90, trust_env=False, verify=False)


async def issue(client, player=None):
    """A player's token, or with no player the operator's."""
    return await Tokens(client.bus).issue(player, operator=player is None)


class Member(NamedTuple):
    player: str
    name: str
    token: str


async def join_club(http, client, friends=False):
    code = (await Club(client.bus).invitations.new(friends=friends)).code
    answer = await http.post("/v1/members", json={"name": unique("N"), "invite": code})
    return Member(**answer.json())


def bearer(issued):
    return {"authorization": f"Bearer {issued.token}"}


def refusal(response):
    return response.status_code, response.json()["error"]["code"]


async def start(client, *players, game="lost_cities", **fields):
    """Creates a match as the operator. Gives its id and its path."""
    match_id = unique("m")
    create = {"type": "create", "players": list(players), **fields}
    (await client.send(game, match_id, create)).unwrap()
    return match_id, f"/v1/{game}/matches/{match_id}"


async def play(client, match_id, moves=1, game="lost_cities"):
    for _ in range(moves):
        player = (await client.public_view(game, match_id)).to_move
        look = await client.send(game, match_id, {"type": "view"}, player=player, include=["legal"])
        (await client.send(game, match_id, look.legal[-1], player=player)).unwrap()


class Event(NamedTuple):
    id: str | None
    name: str
    data: dict


class Events:
    """Reads server-sent events by the standard's rules."""

    def __init__(self, response):
        self.lines = response.aiter_lines()
        self.last_id = None

    async def block(self):
        """The fields up to the next empty line; None at the end of the stream."""
        fields = {}
        async for line in self.lines:
            if not line:
                self.last_id = fields.get("id", self.last_id)
                return fields
            name, _, value = line.partition(": ")
            fields[name] = value
        return None

    async def next(self):
        while (fields := await self.block()) is not None:
            if "data" in fields:
                name = fields.get("event", "message")
                return Event(self.last_id, name, json.loads(fields["data"]))
        return None

    async def bookmark(self):
        """Reads on to an id that comes with no event, and checks that no event came first."""
        while "id" not in (fields := await self.block()):
            pass
        assert "data" not in fields
        return self.last_id


@asynccontextmanager
async def listening(http, path, token=None, last_id=None):
    headers = (bearer(token) if token else {}) | ({"last-event-id": last_id} if last_id else {})
    async with http.stream("GET", path, headers=headers) as response:
        assert response.status_code == 200, await response.aread()
        yield Events(response)
