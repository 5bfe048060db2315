"""The load, and a note of everything that was acknowledged."""

import asyncio
import json
import random
from itertools import count

import msgspec

from tests.events.bus.support import CREATE, GAME, TURNS, turn
from turnlog import load_game
from turnlog.bus import BUS_ERRORS
from turnlog.log import Signer
from turnlog.runtime import RETRY_SECONDS

PLAYERS = [f"p{seat}" for seat in range(6)]
RESENT = 0.05
SIGNED = 0.25
HTTP_EVERY = 10
"""One table in so many plays through the gateway."""
PROBE_EVERY = 20
"""A probe sends one command for each this many that the tables get through."""


class _Turn(msgspec.Struct):
    to_move: str | None


# Replies stay encoded, or reading them would take longer than all that is being tested.
_read_turn = msgspec.json.Decoder(_Turn).decode
_split = msgspec.json.Decoder(list[msgspec.Raw]).decode


class Load:
    def __init__(self, client, gateway, seed):
        self.client, self.gateway = client, gateway
        self.signers = {player: Signer() for player in PLAYERS}
        self.seed = seed
        self.stopping = False
        self.acknowledged = []
        """(game, match id, player, command id, version, head) for each `ok` reply."""
        self.stale = []
        """(game, match id, player, command id) for each signed move that was refused."""
        self.queued = {}
        """For each probe's match, the ids of the commands that Redis took, in order."""
        self.surprises = []
        self.commands = 0
        self.progress = asyncio.Condition()

    async def reached(self, commands):
        async with self.progress:
            await self.progress.wait_for(lambda: self.commands >= commands or self.stopping)

    async def stop(self):
        self.stopping = True
        async with self.progress:
            self.progress.notify_all()

    async def table(self, game, number):
        """Plays random matches through our client or the gateway. Some are signed, and some
        commands are sent twice."""
        way = self.client if number % HTTP_EVERY else self.gateway
        for serial in count():
            match_id = f"table-{number}-{serial}"
            dice = random.Random(f"{self.seed}/{game}/{match_id}")
            players = dice.sample(PLAYERS, dice.choice(load_game(game).seats))
            options = {"rounds": 1} if game == GAME else {}
            if game == "carcassonne" and len(players) == 6:
                options = {"expansions": ["river", "abbot", "inns_and_cathedrals"]}
            create = {
                "type": "create",
                "players": players,
                "options": options,
                "clock": dice.choice([None, {"seconds": 86_400}]),
            }
            if keyed := dice.random() < SIGNED:
                create["keys"] = [self.signers[player].public_key for player in players]
            reply = await self.send(way, game, match_id, create, dice, id="create")
            while reply and (player := _read_turn(reply.view).to_move) and not self.stopping:
                look = await self.client.send(
                    game, match_id, {"type": "view"}, player=player, include=["legal"], encoded=True
                )
                if not (legal := _split(look.legal or b"[]")) or look.version < reply.version:
                    self.surprises.append(f"{game}/{match_id} went back after {reply.version}")
                    break
                move = msgspec.json.decode(dice.choice(legal))
                envelope = {"id": f"move-{look.version}", "expect_version": look.version}
                if keyed:
                    sign = self.signers[player].sign
                    envelope["signed"] = sign(game, match_id, player, look.head, move)
                moved = await self.send(way, game, match_id, move, dice, player=player, **envelope)
                reply = look if moved and moved.error else moved
            if self.stopping:
                return

    async def send(self, way, game, match_id, command, dice, **envelope):
        sends = [
            way.send(game, match_id, command, include=["view"], encoded=True, **envelope)
            for _ in range(1 + (dice.random() < RESENT))
        ]
        replies = await asyncio.gather(*sends)
        # Time given back for an outage makes a signature stale.
        if "signed" in envelope and all(
            each.error and each.error.code == "version_conflict" for each in replies
        ):
            self.stale.append((game, match_id, envelope["player"], envelope["id"]))
            return replies[0]
        for reply in replies:
            if not reply.ok:
                self.surprises.append(f"{game}/{match_id} {reply.id}: {reply.error}")
                return None
            self.acknowledged.append(
                (game, match_id, reply.player, reply.id, reply.version, reply.head)
            )
        self.commands += 1
        if self.commands % PROBE_EVERY == 0:
            async with self.progress:
                self.progress.notify_all()
        return reply

    async def probe(self, number):
        """Queues whole matches without waiting for replies, and never sends again what Redis
        took. A client that waits for each reply could not see a command skipped or overtaken."""
        for serial in count():
            match_id = f"probe-{number}-{serial}"
            for player, command in [(None, CREATE), *map(turn, range(TURNS))]:
                await self.reached(self.commands + 1)
                if self.stopping:
                    return
                queued = self.queued.setdefault(match_id, [])
                envelope = {"id": str(len(queued)), "match_id": match_id, "player": player}
                await self.queue(match_id, json.dumps(envelope | {"command": command}))
                queued.append(envelope["id"])

    async def queue(self, match_id, command):
        bus = self.client.bus
        while True:
            try:
                keys = await bus.partition(GAME, match_id)
                return await bus.read(keys, "XADD", keys.commands, "*", "__data__", command)
            except BUS_ERRORS:
                await asyncio.sleep(RETRY_SECONDS)
