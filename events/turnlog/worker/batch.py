"""Decides a batch of stream entries, in order."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from time import monotonic

import msgspec

from turnlog import log
from turnlog.bus import DATA, Entry, Partition, sequence
from turnlog.protocol import Command, Help, Look, Refusal, Timeout, Unreadable
from turnlog.worker.cache import Cache
from turnlog.worker.commit import Commit
from turnlog.worker.entries import Unread, read_entries
from turnlog.worker.errands import Errand, Errands, caller_of
from turnlog.worker.loading import Loader
from turnlog.worker.quotas import Quotas

AHEAD_MS = 60_000
"""An entry id this far ahead of Redis's clock is no time: its sender chose it."""

REPLY_BYTES = 2 * 1024 * 1024
"""A batch ends with the reply that takes it past this."""

_BREATH_SECONDS = 0.02

# Past any of these, a view is an errand.
_QUICK_VERSION = 10
_QUICK_FIELD = 32
_QUICK_READS = 20
"""Of one caller in one batch. A refusal or a repeat counts as a read."""


class LogChanged(Exception):
    """A log was changed from outside while its match was cached."""


@dataclass(frozen=True)
class Context:
    """What a partition's batches share."""

    handler: log.Handler
    partition: Partition
    partitions: int
    loader: Loader
    cache: Cache
    quotas: Quotas
    errands: Errands


class Batch:
    def __init__(self, context: Context, outages: Sequence[log.Span], now: int) -> None:
        self.commit = Commit(context.partition)
        self.errands: list[Errand] = []
        self._context, self._quotas = context, context.quotas
        self._outages, self._now = outages, now
        self._reads: Counter[str] = Counter()
        self._pending: Counter[str] = Counter()

    async def decide(self, entries: Sequence[Entry]) -> int:
        """Decides the first so many of them, at least one. Raises `LogChanged`."""
        context, commit = self._context, self.commit
        read = read_entries(entries, context.handler, context.partition, context.partitions)
        commands = [each for each in read if isinstance(each, Command)]
        found = await context.cache.take(dict.fromkeys(each.match_id for each in commands))
        creates = (each for each in commands if type(each.command) is context.handler.create)
        await self._quotas.prepare(creates, self._now)
        breath, count = monotonic() + _BREATH_SECONDS, 0
        for entry, command in zip(entries, read, strict=False):
            if commit.reply_bytes > REPLY_BYTES:
                referees = (each for each in found.values() if isinstance(each, log.Referee))
                context.cache.keep(each for each in referees if each not in commit)
                break
            if monotonic() > breath:
                # A slow batch must not starve the lease, or a spare takes it and does the same.
                await asyncio.sleep(0)
                breath = monotonic() + _BREATH_SECONDS
            count += 1
            if isinstance(command, Unread):
                if command.dead_letter is not None:
                    commit.dead_letter(entry[0], command.dead_letter, command.refusal)
                self._refuse(command.sender, command.refusal)
            elif isinstance(referee := found[command.match_id], log.Referee):
                while needed := self._serve(entry, command, referee):
                    await self._recall(referee, needed)
            else:
                self._serve_without_match(entry, command, referee)
        for each in commit.referees:
            try:
                each.project()
            except log.HistoryNeeded as lost:
                await self._recall(each, lost)
                each.project()
        return count

    def _serve_without_match(self, entry: Entry, command: Command, why: Refusal | None) -> None:
        if why is None:
            self._add(Errand(entry[1][DATA], command), self._no_errand(command))
        else:
            self._refuse(command, why)
        if type(command.command) is Timeout and why and why.code == "archived":
            self.commit.unschedule(command.match_id)

    def _serve(
        self, entry: Entry, command: Command, referee: log.Referee
    ) -> log.HistoryNeeded | None:
        """Gives what must be recalled first, if anything."""
        kind, commit = type(command.command), self.commit
        number, at = commit.enrol(referee), sequence(entry[0])
        if at > self._now + AHEAD_MS:
            at = self._now
        try:
            if refusal := self._quotas.refusal(referee, command):
                self._refuse(command, refusal)
            elif self._is_slow(command, referee):
                self._defer(entry[1][DATA], command, referee, at)
            else:
                commit.reply(command.reply_to, self._answer(command, referee, at), number)
        except log.HistoryNeeded as needed:
            return needed
        # A deadline that is still due met a bug. It keeps its later retry, not one each tick.
        if kind is Timeout and not (referee.listing and (referee.listing.deadline or at + 1) <= at):
            commit.reschedule(command.match_id)
        return None

    def _answer(self, command: Command, referee: log.Referee, at: int) -> bytes:
        quotas, unsaved, player = self._quotas, referee.unsaved, command.player
        records, refusals = len(unsaved.records), len(unsaved.refusals)
        instead = quotas.daily_refusal() if player in quotas.spent else None
        reply = referee.answer(command, at, self._outages, instead)
        if len(unsaved.refusals) > refusals:
            quotas.charge_refusal(referee, player)
        elif len(unsaved.records) > records:
            quotas.charge_record(referee, player)
            return reply
        self._reads[caller_of(command)] += 1
        return reply

    def _is_slow(self, command: Command, referee: log.Referee) -> bool:
        action, listing = command.command, referee.listing
        if listing is None:
            return False
        if type(action) is Look:
            version = action.version or referee.version
            if version > referee.version:
                return False
            if _QUICK_VERSION < version < referee.version:
                return True
        elif not command.include or type(action) is Help:
            return False
        return len(listing.players) > _QUICK_FIELD or (
            bool(self._reads) and self._reads[caller_of(command)] >= _QUICK_READS
        )

    def _defer(self, raw: bytes, command: Command, referee: log.Referee, at: int) -> None:
        """Decides it now, if it is no read, and leaves its view to an errand."""
        action, refusal = command.command, self._no_errand(command)
        if type(action) is Look:
            self._add(Errand(raw, command, referee, action.version or referee.version), refusal)
        elif refusal and not referee.knows(command):
            self._refuse(command, refusal)
        else:
            reply = self._answer(msgspec.structs.replace(command, include=()), referee, at)
            head = ledger.head if (ledger := referee.at_hand(referee.version)) else None
            self._add(Errand(raw, command, referee, referee.version, reply, head), refusal)

    def _no_errand(self, command: Command) -> Refusal | None:
        return self._context.errands.refusal(command, self._pending[caller_of(command)])

    def _add(self, errand: Errand, refusal: Refusal | None) -> None:
        command = errand.command
        unheard = errand.referee and command.reply_to is None
        if unheard or self._context.errands.is_resend(errand.raw, command):
            return
        if refusal is None:
            self._pending[caller_of(command)] += 1
            self.errands.append(errand)
        elif errand.reply:  # A repeat learns its outcome, if not its view.
            self.commit.reply(command.reply_to, errand.reply)
        else:
            self._refuse(command, refusal)

    async def _recall(self, referee: log.Referee, needed: log.HistoryNeeded) -> None:
        loader = self._context.loader
        try:
            if referee.at_hand(referee.version):
                records = await loader.records(referee.match_id, needed.first, needed.last)
                referee.recall(needed.first, records)
            else:  # A bug has spoilt its state.
                ledger = log.Ledger(referee.handler, referee.match_id, referee.secret)
                await loader.advance(ledger, referee.saved)
                referee.load(ledger)
        except Unreadable:
            raise LogChanged from None

    def _refuse(self, sender: Command | log.ReturnAddress, refusal: Refusal) -> None:
        reply = log.refusing(self._context.handler.name, sender, refusal)
        self.commit.reply(sender.reply_to, msgspec.json.encode(reply))
