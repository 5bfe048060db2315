"""What a bot does when its seat is due: check in, or look at its own view and move."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from functools import lru_cache
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from turnlog import Action, Client, Game, NoReply, Record, Refusal, Reply, Unavailable
from turnlog.protocol import AnyView, Join, Look, log_bug
from turnlog.rules import BOT, asked_by, bot_name, is_bot
from turnlog.runtime import Warnings, retry
from turnlog_bots.accounts import Account, Accounts
from turnlog_bots.runner import Move, Question, Runner

T = TypeVar("T")

SEATS_AT_ONCE = 16
"""For one account. Its other seats wait here, and not in the worker's queue before others'."""
CROWD_TURNS_A_SECOND = 100
"""While people play, for an account whose matches of bots alone fill all those seats. At full
speed they would take the CPU of Redis and the worker too, which no priority protects."""
_PRESENT_SECONDS = 30
_REPEAT_SECONDS = 600

logger = logging.getLogger("turnlog.bots")

# Another copy of this service, the clock or the operator came first. The feed tells what follows.
_OVERTAKEN = frozenset(
    {"version_conflict", "id_reused", "already_joined", "match_started", "match_over"}
    | {"out_of_time", "paused"}
)


class Player:
    """Sends the commands of one game's bots."""

    def __init__(self, client: Client, game: Game, runner: Runner) -> None:
        self._client, self._game, self._runner = client, game, runner
        self.accounts = Accounts(client, game.name)
        self._seats: WeakValueDictionary[Account, asyncio.Semaphore] = WeakValueDictionary()
        self._people_until = 0.0
        self.names = ", ".join(BOT + name for name in game.bots) or "no bots"
        self.warnings = Warnings(logger, f"{game.name}: each bot")
        # Every sweep meets a stuck seat again, so each message is logged once in a period.
        self._once = lru_cache(maxsize=4096)(lambda message, period: logger.warning("%s", message))

    def note(self, record: Record) -> None:
        self.accounts.note(record)
        if record.player is not None and not is_bot(record.player):
            self._people_until = time.monotonic() + _PRESENT_SECONDS

    async def act(self, match_id: str, player: str) -> None:
        """Outlasts an outage. Other trouble is logged, and leaves the seat to the next sweep."""
        where = f"{self._game.name}/{match_id}: {player}"
        try:
            if trouble := await self.retry(lambda: self._try(match_id, player, where)):
                self._once(f"{where} {trouble}", time.monotonic() // _REPEAT_SECONDS)
        except Exception as error:
            log_bug(f"{where} failed, so its seat waits", error)

    async def retry(self, call: Callable[[], Awaitable[T]]) -> T:
        return await retry(call, Unavailable, wait=0.5, up_to=5, report=self._outage)

    def _outage(self, error: Unavailable) -> None:
        # The text of `NoReply` names its command, so no two would count as the same.
        silent = isinstance(error, NoReply)
        self.warnings.warn("No reply came. Is a worker running?" if silent else error)

    async def _try(self, match_id: str, player: str, where: str) -> str | None:
        if (name := bot_name(player)) not in self._game.bots:
            return f"is no bot, so its seat waits. This game has {self.names}."
        try:
            account = await self.accounts.of(match_id)
            seats = self._seats.setdefault(account, asyncio.Semaphore(SEATS_AT_ONCE))
            crowded = seats.locked() and not account.with_person
            async with seats:
                if crowded and time.monotonic() < self._people_until:
                    await asyncio.sleep(SEATS_AT_ONCE / CROWD_TURNS_A_SECOND)
                return await self._play(account, name, match_id, player, where)
        except Refusal as refusal:
            return _trouble(refusal.code)

    async def _play(
        self, account: Account, name: str, match_id: str, player: str, where: str
    ) -> str | None:
        reply = await self._send(match_id, player, Look(), id="bot-view", include=("legal",))
        if view := reply.view:
            account = self.accounts.revise(account, view)
        if view and view.keys and view.seat is not None and view.keys[view.seat]:
            return "has a key, and this service signs nothing. Its seat waits for the key's holder."
        if view and player in view.awaiting:
            # No entropy: the server's own bots could add none that the server did not know.
            reply = await self._send(match_id, player, Join(), id=f"bot-{view.version}")
        elif view and reply.legal:
            question = Question(name, view, reply.legal, await self._records_for(name, view))
            move = await self._runner.choose(account, question, where)
            if move is None:
                return f"chose a move that is not legal at version {view.version}; its seat waits."
            # One id for each version: copies of this service cannot both move.
            reply = await self._send(
                match_id, player, move, id=f"bot-{view.version}", expect_version=view.version
            )
        return _trouble(reply.error.code) if reply.error else None

    async def _records_for(self, bot: str, view: AnyView) -> list[bytes]:
        if "history" not in asked_by(self._game.bots[bot]):
            return []
        return (await self._client.export(view.game, view.match_id)).records[: view.version]

    async def _send(self, match_id: str, player: str, action: Action | Move, **more: Any) -> Reply:
        return await self._client.send(self._game.name, match_id, action, player=player, **more)


def _trouble(code: str) -> str | None:
    # Only the code: a refusal's message may name a card in the bot's hand.
    return None if code in _OVERTAKEN else f"was refused ({code}), so its seat waits."
