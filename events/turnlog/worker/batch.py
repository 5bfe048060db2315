"""Decides a batch of stream entries, in order."""

import asyncio
from collections.abc import Sequence
from time import monotonic

import msgspec
from faststream.redis.parser import BinaryMessageFormatV1

from turnlog import log
from turnlog.bus import DATA, Entry, Partition, partition_of, sequence
from turnlog.protocol import Command, Malformed, Refusal, Timeout, internal
from turnlog.worker.cache import Cache
from turnlog.worker.commit import Commit

AHEAD_MS = 60_000
"""An entry id this far ahead of Redis's clock is no time: its sender chose it."""

_BINARY = BinaryMessageFormatV1.IDENTITY_HEADER
_BREATH_SECONDS = 0.02
_BATCH_BYTES = 512 * 1024


class LogChanged(Exception):
    """A log was changed from outside while its match was cached."""


def fitting(entries: Sequence[Entry]) -> int:
    """How many of these to decide at once. Decoded, JSON can take twenty times its size."""
    size = 0
    for count, (_, fields) in enumerate(entries, 1):
        size += len(fields.get(DATA, b""))
        if size > _BATCH_BYTES:
            return count
    return len(entries)


async def decide(
    entries: Sequence[Entry],
    handler: log.Handler,
    partition: Partition,
    partitions: int,
    cache: Cache,
    outages: Sequence[log.Span],
    now: int,
) -> Commit:
    commit = Commit(partition)
    commands = [_read(entry, handler, partitions, commit) for entry in entries]
    referees = await cache.take(
        dict.fromkeys(command.match_id for command in commands if isinstance(command, Command))
    )
    breath = monotonic() + _BREATH_SECONDS
    for (entry_id, _), command in zip(entries, commands, strict=True):
        if monotonic() > breath:
            # A slow batch must not starve the lease, or a spare takes it over and does the same.
            await asyncio.sleep(0)
            breath = monotonic() + _BREATH_SECONDS
        if not isinstance(command, Command):
            _refuse(commit, *command)
            continue
        referee = referees[command.match_id]
        timeout = type(command.command) is Timeout
        if not isinstance(referee, log.Referee):
            _refuse(commit, command, referee)
            if timeout and referee.code == "archived":
                commit.unschedule(command.match_id)
            continue
        number, at = commit.enrol(referee), sequence(entry_id)
        if at > now + AHEAD_MS:
            at = now
        while True:
            try:
                reply = referee.answer(command, at, outages)
                break
            except log.HistoryNeeded as needed:
                if not await cache.recall(referee, needed.first, needed.last):
                    raise LogChanged from None
        commit.reply(command.reply_to, reply, number)
        # A deadline that is still due met a bug. It keeps its later retry, not one each tick.
        if timeout and not (referee.listing and (referee.listing.deadline or at + 1) <= at):
            commit.reschedule(command.match_id)
    for referee in commit.referees:
        await _project(referee, cache)
    return commit


async def _project(referee: log.Referee, cache: Cache) -> None:
    try:
        referee.project()
    except log.HistoryNeeded as needed:  # A bug in a later command cost it its state.
        if not await cache.recall(referee, needed.first, needed.last):
            raise LogChanged from None
        referee.project()


def _read(
    entry: Entry, handler: log.Handler, partitions: int, commit: Commit
) -> Command | tuple[Command | log.Address, Refusal]:
    entry_id, fields = entry
    raw = fields.get(DATA)
    try:
        if raw is None:
            raw = next(iter(fields.values()), b"")
            raise Malformed("The stream entry needs a field named `__data__`.")
        if raw.startswith(_BINARY):
            raw, _ = BinaryMessageFormatV1.parse(raw)
        command = log.read_command(handler, raw)
    except Exception as error:
        # Reading a move runs a game's own code, such as `__post_init__`.
        refusal = error if isinstance(error, Refusal) else internal(str(commit.partition), error)
        commit.dead_letter(entry_id, raw or b"", refusal)
        return log.salvage(raw or b""), refusal
    if (
        partitions > 1
        and (n := partition_of(command.match_id, partitions)) != commit.partition.number
    ):
        stream = Partition(handler.name, n).commands
        return command, Refusal("wrong_partition", f"This match's commands go to {stream}.")
    return command


def _refuse(commit: Commit, sender: Command | log.Address, refusal: Refusal) -> None:
    reply = log.refusing(commit.partition.game, sender, refusal)
    commit.reply(sender.reply_to, msgspec.json.encode(reply))
