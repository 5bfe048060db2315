"""Consumes one partition's commands, for as long as this worker holds its lease."""

import asyncio
import logging
import re
import time
from contextlib import suppress
from importlib.resources import files

from faststream.redis import RedisBroker

from turnlog.bus import BUS_ERRORS, RELEASE, Bus, Entry, Partition, Script
from turnlog.log import Handler, Signer, Span
from turnlog.protocol import log_bug
from turnlog.runtime import Warnings, cancel
from turnlog.worker.batch import AHEAD_MS, Batch, Context, LogChanged
from turnlog.worker.cache import Cache
from turnlog.worker.commit import COMMIT
from turnlog.worker.errands import Errands
from turnlog.worker.loading import Loader
from turnlog.worker.quotas import Quotas
from turnlog.worker.stats import Stats
from turnlog.worker.subscriber import BATCH, connected_broker, subscribe
from turnlog.worker.turns import Turns

_TICK = Script(files(__package__).joinpath("tick.lua").read_text())
_SPAN = re.compile(rb"(\d{1,15}) (\d{1,15})")

logger = logging.getLogger("turnlog.worker")


class Consumer:
    """The subscriber is only the fast path. Whatever it misses, through a lost connection or a
    refused commit, stays in the stream, where the next tick sees it and has it swept."""

    def __init__(
        self,
        worker: str,
        bus: Bus,
        handler: Handler,
        signer: Signer,
        partition: Partition,
        partitions: int,
        stats: Stats,
        turns: Turns,
    ) -> None:
        self.partition = partition
        self.partitions = partitions
        loader = Loader(bus, partition, handler, signer)
        self.cache = cache = Cache(loader)
        quotas = Quotas(bus, partition)
        errands = Errands(bus, partition, signer, loader, cache, turns)
        self._context = Context(handler, partition, partitions, loader, cache, quotas, errands)
        self.leased = False
        self.backlog = 0
        self._worker = worker
        self._bus, self._settings = bus, bus.settings
        self._stats = stats
        self._lock = asyncio.Lock()
        self._cursor: str | None = None
        """The last command committed, as the cache knows it. None: ask Redis."""
        self._outages: list[Span] = []
        self._ticked = 0.0
        self._now = 0
        """Redis's time at the last tick."""
        self._served = False
        self._warnings = Warnings(logger, partition)
        self._stopping = False
        self._broker: RedisBroker | None = None
        self._sweeper: asyncio.Task[None] | None = None
        self._keeper = asyncio.create_task(self._keep())

    async def stop(self) -> None:
        """Finishes the batch in hand, then frees the lease for the next worker."""
        self._stopping = True
        async with self._lock:
            await cancel(self._keeper, self._sweeper)
        await self._unsubscribe()
        with suppress(*BUS_ERRORS):
            await self._bus.run(RELEASE, [self.partition.lease], self._worker)

    async def _keep(self) -> None:
        while True:
            try:
                waiting, self._served = self.backlog > 0 and not self._served, False
                await self._tick()
                stalled = waiting and self.backlog > 0 and not self._lock.locked()
                needed = stalled or self._broker is None or self._cursor is None
                if self.leased and needed and (self._sweeper is None or self._sweeper.done()):
                    self._sweeper = asyncio.create_task(self._resubscribe())
                elif not self.leased and not self._lock.locked():
                    await self._unsubscribe()
            except Exception as error:
                self.leased = False
                self._report(error)
            await asyncio.sleep(self._settings.tick_seconds)

    async def _tick(self) -> None:
        keys, started = self.partition, time.time()
        outcome, *facts = await self._bus.run(
            _TICK,
            (keys.commands, keys.lease, keys.state, keys.deadlines, keys.outages),
            *(self._worker, self._settings.lease_ms, self._settings.outage_ms, AHEAD_MS),
        )
        if outcome == b"misfits":
            await self._set_aside(facts[0])
            return await self._tick()
        if self.leased != (outcome == b"ok"):
            self.leased = not self.leased
            logger.info("%s %s", "Serving" if self.leased else "Lost the lease of", keys)
        if self.leased:
            self._now, self.backlog, outages = facts
            spans = filter(None, map(_SPAN.fullmatch, outages))
            self._outages = [(int(span[1]), int(span[2])) for span in spans]
            self._ticked = started
            if not self.backlog:
                self._warnings.clear()
        return None

    async def _resubscribe(self) -> None:
        # Anew each time: after an error FastStream would sit out a fixed five seconds.
        try:
            async with self._lock:
                await self._unsubscribe()
                self._cursor = await self._stored_cursor()
            self._broker = await connected_broker(self._bus.address)
            subscribe(self._broker, self.partition.commands, self._deliver)
            await self._broker.start()
        except Exception as error:
            self._cursor = None
            self._report(error)

    async def _unsubscribe(self) -> None:
        broker, self._broker = self._broker, None
        if broker is not None:
            with suppress(*BUS_ERRORS):
                await broker.stop()

    async def _stored_cursor(self) -> str:
        stored: str = (await self._bus.redis.hget(self.partition.state, "cursor") or b"").decode()
        if stored != self._cursor:
            self.cache.clear()
        return stored

    async def _deliver(self, entries: list[Entry]) -> None:
        async with self._lock:
            try:
                while entries and self.leased and self._cursor is not None and not self._stopping:
                    if count := await self._serve(entries, self._cursor):
                        entries = entries[count:]
                        continue
                    self._stats.conflicts += 1
                    # The same stretch of the stream, as it stands now.
                    entries = await self._bus.redis.xrange(
                        self.partition.commands, "-", entries[-1][0], count=2 * BATCH
                    )
                    self._cursor = await self._stored_cursor()
            except Exception as error:
                self._cursor = None
                self._report(error)

    async def _serve(self, entries: list[Entry], cursor: str) -> int:
        """Decides and commits the first so many. 0 if a guard refused, and nothing was written."""
        if time.time() - self._ticked > self._settings.outage_ms / 1000:
            await self._tick()  # An outage must be known before any clock is read.
            if not self.leased:
                return 0
        started = time.perf_counter()
        batch = Batch(self._context, self._outages, self._now)
        try:
            count = await batch.decide(entries)
        except LogChanged:
            return 0
        commit, first, last = batch.commit, entries[0][0], entries[count - 1][0]
        args = commit.arguments(self._worker, cursor, first, last, self._settings.feed_length)
        while (outcome := await self._bus.run(COMMIT, commit.keys, *args))[0] == b"misfits":
            await self._set_aside(outcome[1])
        if outcome[0] != b"ok":
            self.leased &= outcome[0] != b"lease"
            return 0
        self._cursor, self._served = last.decode(), True
        stats = self._stats
        stats.commands += count
        stats.records += sum(len(referee.unsaved.records) for referee in commit.referees)
        stats.dead_letters += commit.dead_letters
        stats.batches += 1
        failed = outcome[1]
        self.cache.keep(each for n, each in enumerate(commit.referees, 1) if n not in failed)
        self._context.quotas.settle()
        self._context.errands.start(batch.errands)
        stats.batch_seconds += time.perf_counter() - started
        return count

    async def _set_aside(self, keys: list[bytes]) -> None:
        for key in map(bytes.decode, keys):
            aside = self.partition.damaged(key)
            await self._bus.redis.rename(key, aside)
            logger.error("%s had the wrong type and is now %s. Run `turnlog rebuild`.", key, aside)

    def _report(self, error: Exception) -> None:
        self._stats.errors += 1
        if not isinstance(error, BUS_ERRORS):
            log_bug(str(self.partition), error)
        else:
            self._warnings.warn(self._bus.explain(error))
