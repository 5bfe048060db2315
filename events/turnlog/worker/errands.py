"""Answers that cost more the longer a log or the larger a field. No batch waits for them.

An errand changes no match, and starts once its batch is committed. If it is lost, its sender
times out and sends the command again.
"""

import logging
from collections import OrderedDict
from collections.abc import Iterable
from functools import partial

import msgspec
from msgspec import Struct

from turnlog import log
from turnlog.bus import BUS_ERRORS, DATA, Bus, Partition, Script
from turnlog.protocol import Command, Refusal, Unreadable, internal, log_bug
from turnlog.rules import is_bot
from turnlog.runtime import Warnings
from turnlog.worker.cache import Cache
from turnlog.worker.commit import REPLIES_KEPT, REPLIES_MS
from turnlog.worker.loading import Loader
from turnlog.worker.turns import Turns

_REPLAYS_KEPT = 8

# After a failover, a reply must not vouch for a record that the new primary lacks.
_REPLY = Script(f"""#!lua
if ARGV[2] then
  local entry = redis.call('XRANGE', KEYS[2], ARGV[2], ARGV[2])[1]
  if not entry or entry[2][2] ~= ARGV[3] then return end
end
redis.call('XADD', KEYS[1], 'MAXLEN', '~', {REPLIES_KEPT}, '*', '__data__', ARGV[1])
redis.call('PEXPIRE', KEYS[1], {REPLIES_MS})
""")

logger = logging.getLogger("turnlog.worker")


class Errand(Struct):
    """Without a referee: load the ended match, and queue the command again. With one: give the
    view at `version`, or add what `include` asks for to the `reply` that was decided there."""

    raw: bytes
    command: Command
    referee: log.Referee | None = None
    version: int = 0
    reply: bytes | None = None
    head: str | None = None
    """The head at `version`, if there is a `reply`."""


def caller_of(command: Command) -> str:
    """Spectators have no name, and a bot's is shared, so these take turns match by match."""
    player = command.player
    return f"\n{command.match_id}" if player is None or is_bot(player) else player


class Errands:
    def __init__(
        self,
        bus: Bus,
        partition: Partition,
        signer: log.Signer,
        loader: Loader,
        cache: Cache,
        turns: Turns,
    ) -> None:
        self._bus = bus
        self._partition = partition
        self._signer = signer
        self._loader = loader
        self._cache = cache
        self._turns = turns
        self._waiting: set[bytes] = set()
        self._replays: OrderedDict[str, log.Ledger] = OrderedDict()
        """Whoever steps through a match reads each record once."""
        self._warnings = Warnings(logger, f"A reply from {partition}")

    def refusal(self, command: Command, pending: int) -> Refusal | None:
        """Why its sender may have no more errands, given so many that are not started yet."""
        settings, caller = self._bus.settings, caller_of(command)
        if caller == command.player:
            waiting, most = self._turns.waiting(caller), settings.max_waiting_reads
        else:
            waiting, most = self._turns.total, settings.max_backlog
        if waiting + pending < most:
            return None
        return Refusal("rate_limited", f"{most} slow requests are waiting already. Try again soon.")

    def is_resend(self, raw: bytes, command: Command) -> bool:
        """Whether a reply to this very send, `ref` and all, is being made already."""
        return command.ref is not None and raw in self._waiting

    def start(self, errands: Iterable[Errand]) -> None:
        for errand in errands:
            if not self.is_resend(errand.raw, errand.command):
                self._waiting.add(errand.raw)
                self._turns.add(caller_of(errand.command), partial(self._run, errand))

    async def _run(self, errand: Errand) -> None:
        try:
            if errand.referee is None:
                await self._load(errand)
            else:
                await self._answer(errand, errand.referee)
            self._warnings.clear()
        except BUS_ERRORS as error:
            self._warnings.warn(self._bus.explain(error))
        except Exception as error:
            log_bug(str(self._partition), error)
        finally:
            self._waiting.discard(errand.raw)

    async def _load(self, errand: Errand) -> None:
        command = errand.command
        if command.match_id not in self._cache:
            found = await self._loader.ended(command.match_id, self._turns.step)
            if isinstance(found, Refusal):
                return await self._reply(command, self._refusing(command, found))
            self._cache.keep([found] if found else [])
        return await self._queue_again(errand)

    async def _answer(self, errand: Errand, referee: log.Referee) -> None:
        match_id, version = referee.match_id, errand.version
        try:
            async with self._turns.step():
                ledger = referee.at_hand(version)
                made = ledger and (self._made(errand, ledger), ledger.head)
            reply, head = made or await self._made_by_replay(errand, referee)
            (record,) = await self._loader.records(match_id, version, version)
            if log.digest(record) != head or errand.head not in (None, head):
                raise Unreadable("its log has changed")
        except Unreadable:
            # Archived or damaged meanwhile. A fresh load will say which.
            self._replays.pop(match_id, None)
            self._cache.pop(match_id)
            return await self._queue_again(errand)
        return await self._reply(errand.command, reply, version, record)

    async def _made_by_replay(
        self, errand: Errand, referee: log.Referee
    ) -> tuple[bytes, str | None]:
        ledger = self._replays.pop(referee.match_id, None)
        if ledger is None or ledger.version > errand.version:
            ledger = log.Ledger(referee.handler, referee.match_id, referee.secret)
        await self._loader.advance(ledger, errand.version, self._turns.step)
        async with self._turns.step():
            made = self._made(errand, ledger), ledger.head
        self._replays[referee.match_id] = ledger
        if len(self._replays) > _REPLAYS_KEPT:
            self._replays.popitem(last=False)
        return made

    def _made(self, errand: Errand, ledger: log.Ledger) -> bytes:
        command = errand.command
        try:
            if errand.reply is None:
                return msgspec.json.encode(log.looking(command, ledger, self._signer))
            return msgspec.json.encode(log.completed(errand.reply, command, ledger, self._signer))
        except Exception as error:
            bug = internal(f"{self._partition.game}/{command.match_id}", error)
            return errand.reply or self._refusing(command, bug)

    def _refusing(self, command: Command, refusal: Refusal) -> bytes:
        return msgspec.json.encode(log.refusing(self._partition.game, command, refusal))

    async def _reply(self, command: Command, reply: bytes, *proof: int | bytes) -> None:
        if command.reply_to is not None:
            keys = self._partition.replies(command.reply_to), self._partition.log(command.match_id)
            await self._bus.run(_REPLY, keys, reply, *proof)

    async def _queue_again(self, errand: Errand) -> None:
        self._waiting.discard(errand.raw)
        await self._bus.redis.xadd(self._partition.commands, {DATA: errand.raw})
