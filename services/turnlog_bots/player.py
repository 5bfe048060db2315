"""What a bot does when its seat is due: check in, or look at its own view and move."""

import asyncio
import secrets
from functools import partial
from typing import Any

from turnlog import Action, Chance, Client, Game, Reply, Unavailable
from turnlog.protocol import AnyView, Join, Look, log_bug
from turnlog.rules import BOT, bot_name
from turnlog_bots.complaints import Complaints
from turnlog_bots.thinking import Thinker

_COMMANDS_AT_ONCE = 128
_FIRST_RETRY_SECONDS = 0.5
_LONGEST_RETRY_SECONDS = 5.0

# Another copy of this service, the clock or the operator came first. The feed tells what follows.
_OVERTAKEN = frozenset(
    {"version_conflict", "id_reused", "already_joined", "match_started", "match_over"}
    | {"out_of_time", "paused"}
)


class Player:
    """Sends the commands of one game's bots."""

    def __init__(
        self, client: Client, game: Game, thinker: Thinker, complaints: Complaints
    ) -> None:
        self._client, self._game, self._thinker = client, game, thinker
        self._sending = asyncio.Semaphore(_COMMANDS_AT_ONCE)
        self.names = ", ".join(BOT + name for name in game.bots) or "no bots"
        self._complaints = complaints

    async def act(self, match_id: str, player: str) -> None:
        """Outlasts an outage. Other trouble is logged, and leaves the seat to the next sweep."""
        where = f"{self._game.name}/{match_id}: {player}"
        name = bot_name(player)
        if name not in self._game.bots:
            self._complaints.make(
                f"{where} is no bot, so its seat waits. This game has {self.names}."
            )
            return
        delay = _FIRST_RETRY_SECONDS
        while True:
            try:
                trouble = await self._try(match_id, player, name, where)
            except Unavailable as error:
                self._complaints.outage(error)
                await asyncio.sleep(delay)
                delay = min(2 * delay, _LONGEST_RETRY_SECONDS)
                continue
            except Exception as error:
                log_bug(f"{where} failed, so its seat waits", error)
                return
            if trouble:
                self._complaints.make(f"{where} {trouble}")
            return

    async def _try(self, match_id: str, player: str, name: str, where: str) -> str | None:
        reply = await self._send(match_id, player, Look(), id="bot-view", include=("legal",))
        view = reply.view
        if view and player in view.awaiting:
            # No entropy: the server's own bots could add none that the server did not know.
            reply = await self._send(match_id, player, Join(), id=f"bot-{view.version}")
        elif view and reply.legal:
            move = await self._thinker.think(partial(self._choose, name, view, reply.legal), where)
            if move is None:
                return f"chose a move that is not legal at version {view.version}; its seat waits."
            # One id for each version: copies of this service cannot both move.
            reply = await self._send(
                match_id, player, move, id=f"bot-{view.version}", expect_version=view.version
            )
        if reply.error and reply.error.code not in _OVERTAKEN:
            # Only the code: the message may name a card in the bot's hand.
            return f"was refused ({reply.error.code}), so its seat waits."
        return None

    def _choose(self, name: str, view: AnyView, listed: list[dict[str, Any]]) -> Action | None:
        legal = self._game.typed_moves(listed)
        # Luck that an opponent could work out would give away the bot's hand.
        dice = Chance(secrets.token_bytes(32)).dice("bot")
        move = self._game.bots[name](self._game.typed(view), list(legal), dice)
        return move if move in legal else None

    async def _send(self, match_id: str, player: str, action: Action, **envelope: Any) -> Reply:
        async with self._sending:
            return await self._client.send(
                self._game.name, match_id, action, player=player, **envelope
            )
