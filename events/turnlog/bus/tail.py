"""One reader of a partition's feed, shared by any number of followers."""

import asyncio
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from msgspec import Struct

from turnlog.bus.connection import BUS_ERRORS, Bus, is_permanent, sequence
from turnlog.bus.keys import DATA, Entry, Partition
from turnlog.bus.portion import Turn
from turnlog.bus.reader import read_record
from turnlog.protocol import JSON_ERRORS, Record, Unavailable
from turnlog.runtime import cancel, retry

CHUNK = 500


class FeedEntry(Struct):
    """`missed` says that entries before this one were trimmed away: catch up from the logs."""

    partition: int
    sequence: int
    record: Record
    missed: bool = False


class Inbox:
    """A follower's recent entries. It overflows rather than grow or hold up the others; the
    follower then reads what it lacks from Redis."""

    def __init__(self, size: int, turn: Turn) -> None:
        self.turn = turn
        self.entries: deque[FeedEntry] = deque(maxlen=size)
        self.stale = True
        self.woken = asyncio.Event()
        self.failure: Unavailable | None = None

    def put(self, entry: FeedEntry) -> None:
        self.stale |= len(self.entries) == self.entries.maxlen
        self.entries.append(entry)
        self.woken.set()

    def invalidate(self) -> None:
        self.stale = True
        self.woken.set()

    def fail(self, cause: str) -> None:
        self.failure = Unavailable(cause)
        self.woken.set()

    async def wait(self) -> None:
        while not (self.entries or self.stale or self.failure):
            self.woken.clear()
            await self.woken.wait()
        if self.failure:
            raise self.failure


class Tail:
    def __init__(self, bus: Bus, partition: Partition) -> None:
        self._bus = bus
        self._partition = partition
        self._inboxes: dict[str | None, set[Inbox]] = {}
        self._task: asyncio.Task[None] | None = None

    @contextmanager
    def listening(self, match_id: str | None, inbox: Inbox) -> Iterator[None]:
        """Delivers one match's records, or (None) all."""
        self._inboxes.setdefault(match_id, set()).add(inbox)
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._run())
        try:
            yield
        finally:
            self._inboxes[match_id].discard(inbox)
            if not self._inboxes[match_id]:
                del self._inboxes[match_id]

    async def close(self) -> None:
        await cancel(self._task)

    async def _run(self) -> None:
        try:
            await retry(self._read, BUS_ERRORS, unless=is_permanent)
        except BUS_ERRORS as error:
            for inbox in self._all():
                inbox.fail(self._bus.explain(error))

    async def _read(self) -> None:
        bus, partition = self._bus, self._partition
        position: int | None = None
        while self._inboxes:
            if position is None:
                position = await feed_end(bus, partition)
                self._invalidate()
            entries = await bus.entries(
                partition, partition.feed, f"{position}-0", CHUNK, block=True
            )
            if entries:
                if sequence(entries[0][0]) != position + 1:
                    self._invalidate()
                position = sequence(entries[-1][0])
                self._deliver(entries)
            elif await feed_end(bus, partition) < position:
                position = None  # Redis went back in time: a failover or a restore.

    def _deliver(self, entries: list[Entry]) -> None:
        for entry in feed_entries(self._partition, entries):
            for topic in (None, entry.record.match_id):
                for inbox in self._inboxes.get(topic, ()):
                    inbox.put(entry)

    def _invalidate(self) -> None:
        for inbox in self._all():
            inbox.invalidate()

    def _all(self) -> list[Inbox]:
        return [inbox for inboxes in self._inboxes.values() for inbox in inboxes]


async def feed_end(bus: Bus, partition: Partition) -> int:
    last = await bus.read(partition, "XREVRANGE", partition.feed, "+", "-", "COUNT", 1)
    return sequence(last[0][0]) if last else 0


def feed_entries(partition: Partition, entries: list[Entry]) -> Iterator[FeedEntry]:
    """Leaves out what is not a record, so that it shows as a gap."""
    for entry_id, fields in entries:
        try:
            yield FeedEntry(partition.number, sequence(entry_id), read_record(fields[DATA]))
        except (KeyError, *JSON_ERRORS):
            continue
