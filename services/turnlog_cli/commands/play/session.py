"""A player's session with a match: on the bus, or in this process."""

import asyncio
import secrets
from collections.abc import Iterable
from contextlib import aclosing
from typing import TYPE_CHECKING, Any

from turnlog import Action, Game, LocalReferee, Log, Record, Reply, Signer
from turnlog.protocol import Include, Join, Look
from turnlog.rules import bot_name
from turnlog_cli.commands.play.receipts import Receipts
from turnlog_cli.naming import MatchName

if TYPE_CHECKING:
    from turnlog import Client


class BusSession:
    def __init__(self, client: "Client", name: MatchName, player: str, command: str) -> None:
        from turnlog.members import MatchNames  # A match in this process never loads Redis.

        self._client, self.name, self.player = client, name, player
        self._names = MatchNames(client)
        self._receipts = Receipts(client, name, client.bus.settings.data)
        self.farewell = f"The match goes on. To come back: {command}"

    async def send(self, action: Action, **envelope: Any) -> Reply:
        return await self._client.send(*self.name, action, player=self.player, **envelope)

    async def look(self, *include: Include) -> Reply:
        reply = (await self.send(Look(), include=[*include, "receipt"])).unwrap()
        await self._receipts.take(reply.receipt)
        return reply

    async def check_final_log(self) -> None:
        await self._receipts.check_final_log()

    async def join(self) -> Reply:
        return await self._client.join(*self.name, self.player)

    async def names(self, players: Iterable[str]) -> dict[str, str]:
        return await self._names.of(*self.name, players)

    async def records(self, after: int) -> list[Record]:
        return await self._client.records(*self.name, after)

    async def changed(self, version: int) -> None:
        """Returns once the match is past this version."""
        async with aclosing(self._client.follow(*self.name, version)) as records:
            await anext(records, None)

    async def export(self) -> Log:
        return await self._client.export(*self.name)


class LocalSession:
    """Every other seat is a bot's, and moves as soon as it may."""

    farewell = "The match was only in this process, so it ends here."

    def __init__(
        self,
        game: Game,
        name: MatchName,
        player: str,
        bots: list[str],
        keys: dict[str, Signer] | None,
    ) -> None:
        self.name, self.player = name, player
        self._referee = LocalReferee(game, keys=keys)
        self._bots = {seat: bot_name(seat) for seat in bots}

    async def send(self, action: Action, **envelope: Any) -> Reply:
        reply = self._referee.send(self.name.match_id, action, player=self.player, **envelope)
        if reply.ok and reply.events:
            self._referee.play_out(self.name.match_id, self._bots)
        return reply

    async def look(self, *include: Include) -> Reply:
        return (await self.send(Look(), include=include)).unwrap()

    async def check_final_log(self) -> None:
        """There is no server to doubt."""

    async def join(self) -> Reply:
        for bot in self._bots:
            self._referee.send(self.name.match_id, Join(), player=bot).unwrap()
        return await self.send(Join(secrets.token_hex(16)))

    async def names(self, players: Iterable[str]) -> dict[str, str]:
        return {}

    async def records(self, after: int) -> list[Record]:
        log = await self.export()
        return [log.record(version + 1) for version in range(after, len(log.records))]

    async def changed(self, version: int) -> None:
        await asyncio.Event().wait()

    async def export(self) -> Log:
        return self._referee.export(self.name.match_id)


Session = BusSession | LocalSession
