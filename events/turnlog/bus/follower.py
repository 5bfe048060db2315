"""Follows a match, a game's feed or its results. Each waits out a Redis that is down, but
raises `Unavailable` if Redis refuses its password or a command, or if its client is closed."""

import asyncio
import logging
from collections.abc import AsyncGenerator, Awaitable, Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, nullcontext, suppress
from typing import Any, TypeVar
from weakref import WeakSet

from msgspec import Struct

from turnlog.bus.connection import BUS_ERRORS, Bus, is_permanent, sequence
from turnlog.bus.keys import DATA, Entry, Partition
from turnlog.bus.portion import Portion, Turn
from turnlog.bus.reader import Reader, read_record, records_in
from turnlog.bus.tail import CHUNK, FeedEntry, Inbox, Tail, feed_end, feed_entries
from turnlog.protocol import ENDED, JSON_ERRORS, NoReply, Record
from turnlog.runtime import retry

T = TypeVar("T")

_RESULTS_POLL_SECONDS = 2
_JUNK = "Entry %s of %s is not a record, and is passed over. Run `turnlog rebuild`."

logger = logging.getLogger("turnlog.follower")


class Result(Struct):
    """The last record of an ended match. Keep `id` by `partition` to resume after it."""

    partition: int
    id: str
    record: Record


class Follower(Reader):
    def __init__(self, bus: Bus) -> None:
        super().__init__(bus)
        self._tails: dict[str, Tail] = {}
        self._inboxes: WeakSet[Inbox] = WeakSet()

    async def close(self) -> None:
        for inbox in self._inboxes:
            inbox.fail("The client was closed.")
        await asyncio.gather(*(tail.close() for tail in self._tails.values()))
        if self.archive:
            await self.archive.close()
        await self.bus.close()

    async def follow(
        self, game: str, match_id: str, after: int = 0, *, each_read: Turn = nullcontext
    ) -> AsyncGenerator[Record]:
        """Each record past a version, once and in order, until the match ends."""
        inbox, portion, version = self._inbox(16, each_read), Portion(), max(0, after)
        records: Iterable[Record]
        partition = await self._patiently(inbox, self._partition, game, match_id)
        with self._tail(partition).listening(match_id, inbox):
            while True:
                await inbox.wait()
                if inbox.stale:
                    inbox.stale = False
                    # From the record already seen, to learn whether that one ended the match.
                    read = self._entries, game, match_id, version - 1, portion.count
                    found = portion.keep(await self._patiently(inbox, *read))
                    inbox.stale |= portion.more
                    if not found and await self._patiently(inbox, self._over, game, match_id):
                        return
                    records = records_in(game, match_id, found)
                else:
                    records = [inbox.entries.popleft().record]
                for record in records:
                    if record.version > version + 1:
                        inbox.stale = True
                        break
                    if record.version > version:
                        version = record.version
                        yield record
                    if record.ended:
                        return

    async def feed_position(self, game: str) -> dict[int, int]:
        """Where each partition's feed ends now."""
        partitions = await self.bus.known_partitions(game)
        with self.bus.errors():
            return {each.number: await feed_end(self.bus, each) for each in partitions} or {0: 0}

    async def feed(
        self, game: str, after: Mapping[int, int] | None = None, *, each_read: Turn = nullcontext
    ) -> AsyncGenerator[FeedEntry]:
        """Every record of a game, for ever. `after` maps a partition to the last sequence seen:
        `{}` starts at the oldest entry kept, and None at the next one."""
        inbox, portion = self._inbox(2 * CHUNK, each_read), Portion()
        if after is None:
            after = await self._patiently(inbox, self.feed_position, game)
        partitions = await self._patiently(inbox, self._served_partitions, game)
        position = {each.number: after.get(each.number, 0) for each in partitions}
        with self._listening(partitions, inbox):
            while True:
                await inbox.wait()
                if inbox.stale:
                    inbox.stale = False
                    inbox.entries.clear()
                    for partition in partitions:
                        read = self._catch_up, partition, position, portion
                        entries = await self._patiently(inbox, *read)
                        inbox.stale |= portion.more
                        for entry in entries:
                            yield entry
                    continue
                entry = inbox.entries.popleft()
                if entry.sequence == position[entry.partition] + 1:
                    position[entry.partition] = entry.sequence
                    yield entry
                elif entry.sequence > position[entry.partition]:
                    inbox.stale = True

    async def results(
        self, game: str, after: Mapping[int, str] | None = None
    ) -> AsyncGenerator[Result]:
        """Each ended match, from the first ever or from `after`, for ever."""
        inbox = self._inbox(2 * CHUNK)
        partitions = await self._patiently(inbox, self._served_partitions, game)
        position = {each.number: (after or {}).get(each.number, "0-0") for each in partitions}
        with self._listening(partitions, inbox):
            while True:
                for partition in partitions:
                    number = partition.number
                    read = self.bus.entries, partition, partition.results
                    while entries := await self._patiently(inbox, *read, position[number], CHUNK):
                        for entry_id, fields in entries:
                            position[number] = entry_id.decode()
                            try:
                                record = read_record(fields.get(DATA, b""))
                            except JSON_ERRORS:
                                logger.error(_JUNK, position[number], partition.results)
                                continue
                            yield Result(number, position[number], record)
                await _next_ending(inbox)

    async def _catch_up(
        self, partition: Partition, position: dict[int, int], portion: Portion
    ) -> Iterator[FeedEntry]:
        seen = position[partition.number]
        found = await self.bus.entries(partition, partition.feed, f"{seen}-0", portion.count)
        rewound = not found and await feed_end(self.bus, partition) < seen
        if rewound:
            found = await self.bus.entries(partition, partition.feed, "0-0", portion.count)
        if found := portion.keep(found):
            position[partition.number] = sequence(found[-1][0])
        elif rewound:
            position[partition.number] = 0
        return _marking_gaps(partition, found, seen)

    async def _over(self, game: str, match_id: str) -> bool:
        return (await self.public_view(game, match_id, encoded=True)).status in ENDED

    async def _served_partitions(self, game: str) -> list[Partition]:
        if partitions := await self.bus.known_partitions(game):
            return partitions
        raise NoReply(f"No worker has ever served {game} here. Is that the game's name?")

    async def _patiently(self, inbox: Inbox, read: Callable[..., Awaitable[T]], *args: Any) -> T:
        async def attempt() -> T:
            if inbox.failure:
                raise inbox.failure
            async with inbox.turn():
                return await read(*args)

        with self.bus.errors():
            return await retry(
                attempt, BUS_ERRORS, unless=lambda e: e is inbox.failure or is_permanent(e)
            )

    def _inbox(self, size: int, turn: Turn = nullcontext) -> Inbox:
        self._inboxes.add(inbox := Inbox(size, turn))
        return inbox

    def _tail(self, partition: Partition) -> Tail:
        if partition.prefix not in self._tails:
            self._tails[partition.prefix] = Tail(self.bus, partition)
        return self._tails[partition.prefix]

    def _listening(self, partitions: list[Partition], inbox: Inbox) -> ExitStack:
        stack = ExitStack()
        for partition in partitions:
            stack.enter_context(self._tail(partition).listening(None, inbox))
        return stack


def _marking_gaps(partition: Partition, found: list[Entry], seen: int) -> Iterator[FeedEntry]:
    for entry in feed_entries(partition, found):
        entry.missed, seen = entry.sequence != seen + 1, entry.sequence
        yield entry


async def _next_ending(inbox: Inbox) -> None:
    """Returns when a match has ended, and now and then, since imports are not in the feed."""
    with suppress(TimeoutError):
        async with asyncio.timeout(_RESULTS_POLL_SECONDS):
            while not (inbox.stale or any(entry.record.ended for entry in inbox.entries)):
                inbox.entries.clear()
                await inbox.wait()
    inbox.stale = False
    inbox.entries.clear()
