"""Reserves the ids that are in use, so that a newcomer cannot take one for a name.

A new token reserves its own. This finds the rest: those of older tokens, and of whoever plays
straight on the bus. It looks only when someone signs up, and only at what is new.
"""

from collections.abc import Sequence
from contextlib import suppress

import msgspec
from msgspec import Struct

from turnlog import Client, Refusal, load_game
from turnlog.bus import open_matches
from turnlog.members import Directory
from turnlog.protocol import JSON_ERRORS, STATUSES, TOURNAMENTS
from turnlog.rules import BOT
from turnlog_gateway.access.tokens import Tokens

KEY = "turnlog:gateway:roll"
_PAGE = 100
_OVERLAP_MS = 60_000
"""A match is dated by its command, which may have waited while later ones were served."""


class _Progress(Struct):
    newest: int | None = None
    lobbies: set[tuple[str, str]] = set()
    """They can still gain players."""


class Roll:
    def __init__(self, client: Client, games: Sequence[str]) -> None:
        self._client, self._games = client, games
        self._directory = Directory(client.bus)

    async def call(self) -> None:
        client, before = self._client, await self._progress()
        games, now = [*self._games, TOURNAMENTS], _Progress(before.newest or 0)
        players = self._bots()
        if before.newest is None:
            players.update(each.player for each in await Tokens(client.bus).grants() if each.player)
        async for match in open_matches(client, games, status=STATUSES, page_size=_PAGE):
            if match.created_at < (before.newest or 0) - _OVERLAP_MS:
                break
            now.newest = max(now.newest or 0, match.created_at)
            players.update(match.players)
            if _admits(match.game, match.status):
                now.lobbies.add((match.game, match.match_id))
        for lobby in before.lobbies - now.lobbies:
            with suppress(Refusal):
                view = await client.public_view(*lobby, encoded=True)
                players.update(view.players)
                if _admits(view.game, view.status):
                    now.lobbies.add(lobby)
        await self._directory.reserve(players)
        with client.bus.errors():
            await client.bus.redis.set(KEY, msgspec.json.encode(now))

    def _bots(self) -> set[str]:
        bots = {bot for game in self._games for bot in load_game(game).bots}
        return {spelt for bot in bots for spelt in (BOT + bot, f"{bot} bot")}

    async def _progress(self) -> _Progress:
        with self._client.bus.errors():
            stored = await self._client.bus.redis.get(KEY)
        try:
            return msgspec.json.decode(stored or b"{}", type=_Progress)
        except JSON_ERRORS:
            return _Progress()


def _admits(game: str, status: str) -> bool:
    return status == "lobby" or (game, status) == (TOURNAMENTS, "playing")
