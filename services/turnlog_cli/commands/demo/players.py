"""The demo's players: clients of the bus that sign what they send, and let a bot think for them."""

from collections.abc import Coroutine, Mapping
from contextlib import aclosing
from typing import Any

from turnlog import Chance, Client, Game, Signer
from turnlog.log import new_secret
from turnlog.protocol import Look
from turnlog.rules import usual_bot
from turnlog.runtime import Settings, race

LEVELS = {"ann": "expert", "bob": "sensible", "cleo": "sensible", "dev": "random"}


def nearest_bot(game: Game, level: str) -> str:
    """Only the bundled games are sure to have every level."""
    return level if level in game.bots else usual_bot(game)


class Players:
    def __init__(self, settings: Settings, timeout: float) -> None:
        signers = {player: Signer() for player in LEVELS}
        self.keys = {player: signer.public_key for player, signer in signers.items()}
        self.client = Client(settings, timeout=timeout, keys=signers)
        self._dice = Chance(new_secret().encode()).dice("demo")

    async def play(self, game: Game, during: Coroutine[Any, Any, None]) -> None:
        """Checks in and moves in every match that `during` brings about, until it returns."""
        await race(self._serve(game, await self.client.feed_position(game.name)), during)

    async def _serve(self, game: Game, after: Mapping[int, int]) -> None:
        async with aclosing(self.client.feed(game.name, after)) as feed:
            async for entry in feed:
                record = entry.record
                if record.version == 1:
                    await self._check_in(game, record.match_id)
                elif record.to_move in LEVELS:
                    await self._move(game, record.match_id, record.to_move)

    async def _check_in(self, game: Game, match_id: str) -> None:
        for player in (await self.client.view(game.name, match_id)).awaiting:
            if player in LEVELS:
                (await self.client.join(game.name, match_id, player)).unwrap()

    async def _move(self, game: Game, match_id: str, player: str) -> None:
        client, where = self.client, (game.name, match_id)
        look = (await client.send(*where, Look(), player=player, include=["legal"])).unwrap()
        assert look.view is not None
        bot = game.bots[nearest_bot(game, LEVELS[player])]
        move = bot(game.typed(look.view), game.typed_moves(look.legal or []), self._dice)
        (await client.move(*where, move, player=player, expect_version=look.view.version)).unwrap()
