"""One step at a time: read where the database stands, read on in Redis, commit both together."""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from turnlog import Log, Unreadable
from turnlog.bus import Bus, Partition
from turnlog.history import (
    Copy,
    Database,
    Writer,
    is_intact,
    may_set_aside,
    result_of,
    rulings_in,
    summary_of,
)
from turnlog.log import digest, read_line
from turnlog.protocol import ENDED, STATUSES, TOURNAMENTS, is_slug
from turnlog_history.change import Change
from turnlog_history.stored import Stretch, listed_in, read_logs
from turnlog_history.streams import Ending, all_partitions, read_batch

T = TypeVar("T")

SWEEP_SECONDS = 60.0
"""How often open matches are looked through unprompted: a restore announces nothing."""

logger = logging.getLogger("turnlog.history")


class Projection:
    """It remembers nothing that matters between steps, so any number may run, and be killed."""

    def __init__(self, bus: Bus, database: Database) -> None:
        self._bus = bus
        self._database = database
        self._next_sweep = 0.0

    async def step(self) -> bool:
        """Whether there may be more to do at once. Raises `Unavailable`."""
        revision, cursors, unrated = await self.ask(
            lambda tables: (tables.revision(), tables.cursors(), tables.unrated())
        )
        with self._bus.errors():
            partitions = await all_partitions(self._bus)
            batch = await read_batch(self._bus, partitions, cursors)
            change = Change(batch.cursors)
            if sweep := batch.from_start or time.monotonic() > self._next_sweep:
                await self._drop_reopened(change, partitions)
            await self._follow_tournaments(change, partitions)
            await self._take_in(change, batch.endings)
        if (change != Change() or unrated) and not await asyncio.to_thread(
            change.commit, self._database, revision, hurried=batch.more
        ):
            return True
        if sweep:
            self._next_sweep = time.monotonic() + SWEEP_SECONDS
        return batch.more

    async def ask(self, question: Callable[..., T], *given: Any) -> T:
        def read() -> T:
            with self._database.reading() as connection:
                return question(Writer(connection), *given)

        return await asyncio.to_thread(read)

    async def _drop_reopened(self, change: Change, partitions: list[Partition]) -> None:
        """A match that is open in Redis has no result, whatever it had before a restore."""
        for partition in partitions:
            for status in (status for status in STATUSES if status not in ENDED):
                async for match_ids in listed_in(self._bus, partition.matches(status)):
                    for match_id in await self.ask(Writer.known, partition.game, match_ids):
                        # Lists are derived, and can be wrong. The log decides.
                        if await self._is_open(Stretch(partition, match_id)):
                            change.removed.add((partition.game, match_id))

    async def _is_open(self, match: Stretch) -> bool:
        log = await self._whole(match)
        with suppress(Unreadable):
            return bool(log.records) and not log.record(-1).ended
        return False

    async def _whole(self, match: Stretch) -> Log:
        ((_, log),) = [each async for each in read_logs(self._bus, [match._replace(version=1)])]
        return log

    async def _follow_tournaments(self, change: Change, partitions: list[Partition]) -> None:
        for partition in (each for each in partitions if each.game == TOURNAMENTS):
            async for running in listed_in(self._bus, partition.matches("playing")):
                read = defaultdict(lambda: (1, ""), await self.ask(Writer.positions, running))
                wanted = [Stretch(partition, name, read[name][0]) for name in running]
                async for stretch, log in read_logs(self._bus, wanted):
                    name, records = stretch.match_id, log.records
                    goes_on = bool(records) and digest(records[0]) == read[name][1]
                    if not goes_on or may_set_aside(records[1:]):
                        _read_rulings(change, name, await self._whole(stretch))
                    elif news := len(records) - 1:
                        change.positions[name] = stretch.version + news, digest(records[-1])

    async def _take_in(self, change: Change, endings: list[Ending]) -> None:
        lasts: dict[Stretch, bytes] = {}
        for ending in endings:
            if match_id := _match_of(ending):
                lasts[Stretch(ending.partition, match_id)] = ending.record
        known = {}
        for game in {match.partition.game for match in lasts}:
            match_ids = [match.match_id for match in lasts if match.partition.game == game]
            known[game] = await self.ask(Writer.heads, game, match_ids)
        new = [m for m in lasts if known[m.partition.game].get(m.match_id) != digest(lasts[m])]
        async for match, stored in read_logs(self._bus, new):
            key, last = (match.partition.game, match.match_id), lasts[match]
            log = stored if is_intact(stored, digest(last)) else await self._copy(*key, last)
            if log is None or match.match_id in known[key[0]]:
                change.removed.add(key)  # Whatever has this id is from before a restore.
            if log:
                change.copies[key] = Copy.of(log)
            first = log.records[0] if log else None
            try:
                if key[0] == TOURNAMENTS:
                    _read_rulings(change, match.match_id, log or Log([]))
                    change.past[key] = summary_of(last, first)
                else:
                    change.results[key] = result_of(last, first)
            except Unreadable as error:
                logger.warning("Passed over the result of %s/%s. %s", *key, error)

    async def _copy(self, game: str, match_id: str, last: bytes) -> Log | None:
        """For a log that Redis no longer has: kept from before a rebuild, or from the archive."""
        with suppress(Unreadable):
            log = await self.ask(Writer.log, game, match_id)
            return log if log and is_intact(log, digest(last)) else None
        return None


def _match_of(ending: Ending) -> str | None:
    with suppress(Unreadable):
        line = read_line(ending.record)
        if line.game == ending.partition.game and line.status in ENDED and is_slug(line.match_id):
            return line.match_id
    logger.warning("Passed over %s in %s: it is no result.", ending.entry, ending.partition.results)
    return None


def _read_rulings(change: Change, tournament: str, log: Log) -> None:
    if log.records:
        change.positions[tournament] = len(log.records), digest(log.records[-1])
        try:
            change.rulings.append(rulings_in(log))
        except Unreadable as error:
            logger.warning("Passed over the rulings of %s. %s", tournament, error)
