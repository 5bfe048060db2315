"""Loads a backup into an empty Redis.

It takes every partition's lease first and frees them last, so running workers wait, nobody plays
on half a restore, and each worker's next tick counts all the time since the backup as an outage.
"""

import asyncio
import time
from collections.abc import Iterable
from pathlib import Path

from turnlog.bus import PARTITIONS, RELEASE, Bus, Partition, Script
from turnlog.log import Handler
from turnlog.protocol import Refusal, Unavailable, Unreadable
from turnlog.upkeep import backup_file as lines
from turnlog.upkeep.backing_up import Copied
from turnlog.upkeep.refilling import Refill
from turnlog.upkeep.report import Progress, silent
from turnlog.upkeep.service_keys import is_service_key
from turnlog.upkeep.signers import restore_signers
from turnlog.upkeep.survey import RESTORING, lua, now, run, stored_games

HOLDER = "restore"
"""In a lease, in place of a worker's id."""

_HOLD = Script(lua("hold"))
_WRITTEN = " written"


class Restored(Copied):
    taken_at: int = 0
    partitions: dict[str, int] = {}


async def restore(
    bus: Bus,
    handlers: Iterable[Handler],
    path: Path,
    partitions: int | None = None,
    progress: Progress = silent,
) -> Restored:
    """`partitions` is for every game; without it, each keeps its count. If this is interrupted,
    call it again with the same arguments."""
    try:
        file = path.open("rb")
    except OSError as error:
        raise Unreadable(f"Cannot read {path}: {error.strerror}.") from None
    with file:
        if not file.seekable():
            raise Unreadable(f"{path} is read twice, so it must be a file and not a pipe.")
        job = _Restore(bus, handlers, lines.Reader(file, str(path)), partitions)
        job.check_file(progress)
        with bus.errors():
            await job.begin()
        try:
            with bus.errors():
                await job.run(progress)
        except Unavailable as error:
            raise Unavailable(
                f"{error}\nThe restore is unfinished, and play waits. Run the same command again."
            ) from error
    return job.report


class _Restore:
    def __init__(
        self, bus: Bus, handlers: Iterable[Handler], source: lines.Reader, count: int | None
    ) -> None:
        self._bus = bus
        self._handlers = {handler.name: handler for handler in handlers}
        self._source = source
        self._old = source.header.partitions
        counts = {game: count or old for game, old in self._old.items()}
        self._games = {game: [Partition(game, n) for n in range(counts[game])] for game in counts}
        self.report = Restored(taken_at=source.header.at, partitions=counts)
        self._uptimes: dict[str, list[lines.Uptime]] = {game: [] for game in counts}
        self._mark = ""
        self._written = False

    def check_file(self, progress: Progress) -> None:
        report = self.report
        for item in self._source.items():
            match item:
                case lines.Match() if item.game not in self._handlers:
                    raise Unreadable(f"The backup holds matches of {item.game}; install that game.")
                case lines.Match():
                    report.matches += 1
                    report.unfinished += item.secret is not None
                    progress(report.matches, None)
                case lines.ServiceKey() if not is_service_key(item.key):
                    raise Unreadable("The backup holds a key that is not a service's.")
                case lines.ServiceKey():
                    report.service_keys += not item.continued
                case lines.Uptime():
                    self._uptimes[item.game].append(item)
                case lines.ArchivedIds():
                    report.archived_ids += len(item.heads)
                case lines.Result():
                    report.results += 1
        counts = ",".join(map(str, report.partitions.values()))
        self._mark = f"{self._source.checksum} {counts}"

    async def begin(self) -> None:
        redis = self._bus.redis
        if (mark := await redis.get(RESTORING)) is None:
            await self._check_empty()
            await redis.set(RESTORING, self._mark, nx=True)
            mark = await redis.get(RESTORING)
        self._written = mark.decode() == self._mark + _WRITTEN
        if not (self._written or mark.decode() == self._mark):
            raise Refusal(
                "not_empty",
                "This Redis holds an unfinished restore of another backup, or with another "
                "partition count. Finish that one, or empty this Redis.",
            )

    async def _check_empty(self) -> None:
        redis = self._bus.redis
        async for key in redis.scan_iter(match="turnlog:{*}:*", count=2000):
            kind = key.partition(b"}:")[2].partition(b":")[0]
            # A consumer that is waiting may have made an empty results stream.
            if kind in (b"log", b"secret", b"archived") or (
                kind == b"results" and await redis.xlen(key)
            ):
                raise Refusal(
                    "not_empty",
                    f"Redis at {self._bus.address.shown} holds matches already; nothing was "
                    "changed. Restore into an empty one, or add finished matches with `import`.",
                )

    async def run(self, progress: Progress) -> None:
        if not self._written:
            # A worker that lost its lease must look at the outages before it reads a clock.
            outage = self._bus.settings.outage_ms / 1000
            earliest = time.monotonic() + (outage + 0.1 if await self._hold() else 0)
            refill = Refill(self._bus, self._handlers, self._source, self._games, self.report)
            await refill.run(progress)
            await restore_signers(self._bus, self._source.header.signers or {})
            await asyncio.sleep(earliest - time.monotonic())
            await self._bus.redis.set(RESTORING, self._mark + _WRITTEN)
        for partitions in self._games.values():
            for partition in partitions:
                await run(self._bus, RELEASE, [partition.lease], HOLDER)
        await self._bus.redis.delete(RESTORING)

    async def _hold(self) -> bool:
        """True if someone had a lease."""
        bus, held = self._bus, False
        # Far past any position that a feed's consumer has saved, so that it sees a gap.
        sequence = await now(bus) * 1000
        before = await stored_games(bus)
        for game, partitions in self._games.items():
            for partition in partitions:
                beat, outages = self._uptime(partition)
                keys = partition.lease, partition.state, partition.outages
                held |= bool(await run(bus, _HOLD, keys, HOLDER, beat, sequence, *outages))
            await bus.redis.hset(PARTITIONS, game, len(partitions))
            await bus.partitions(game, refresh=True)
        if any(len(before.get(game, new)) != len(new) for game, new in self._games.items()):
            self.report.notes.append("The partition count has changed: restart running services.")
        return held

    def _uptime(self, partition: Partition) -> tuple[int, list[str]]:
        """With another count, a match may come from any partition: it gets the outages of all."""
        sources = self._uptimes[partition.game]
        if self._old[partition.game] == len(self._games[partition.game]):
            sources = [each for each in sources if each.partition == partition.number]
        spans: list[list[int]] = []
        for start, end in sorted(span for each in sources for span in each.outages):
            if spans and start <= spans[-1][1]:
                spans[-1][1] = max(end, spans[-1][1])
            else:
                spans.append([start, end])
        beat = min((each.beat for each in sources), default=self._source.header.at)
        return beat, [f"{start} {end}" for start, end in spans[-100:]]
