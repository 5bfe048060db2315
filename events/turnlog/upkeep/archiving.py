"""Moves ended matches to files. It needs no write that a full Redis refuses."""

import asyncio
import os
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import suppress
from itertools import chain, count, product
from pathlib import Path

from turnlog.bus import DATA, Bus, Partition, damaged, is_wrong_type, partition_of
from turnlog.log import Handler, Line, Log, digest, listing_of, read_file, read_line
from turnlog.match import tournament_of
from turnlog.offline import verify
from turnlog.protocol import ENDED, STATUSES, TOURNAMENTS, Unreadable, is_slug
from turnlog.runtime import sync_folder, whole_file
from turnlog.upkeep.change import Change, commit
from turnlog.upkeep.report import Progress, Report, silent
from turnlog.upkeep.scratch import Ids, Scratch
from turnlog.upkeep.stored import read_matches, replayed
from turnlog.upkeep.survey import CHUNK, is_a, now, refuse_while_restoring, scan, stored_games

CopiedHeads = Callable[[str, list[str]], Awaitable[dict[str, str]]]
"""(a game, some ids) -> the head of each of those logs that history has a copy of."""


class Archived(Report):
    matches: int = 0
    in_open_tournaments: int = 0
    """Ended matches that were left, since a ruling may still need them."""


async def archive(
    bus: Bus,
    handlers: Iterable[Handler],
    folder: Path,
    older_than_ms: int = 0,
    progress: Progress = silent,
    *,
    copied: CopiedHeads | None = None,
) -> Archived:
    """A match's id stays taken and its result stays; its log, view and list entries go.

    With `copied`, as a service runs it again and again, it takes only what history has. It then
    goes by the lists of ended matches, and not through all keys.
    """
    report = Archived()
    with bus.errors():
        await refuse_while_restoring(bus)
        games, time = await stored_games(bus), await now(bus)
        cutoff = time - older_than_ms if older_than_ms else 2**63
        for handler in handlers:
            if handler.name not in games:
                continue
            shelf = _Shelf(folder / handler.name)
            job = _Archive(bus, handler, shelf, games.get(TOURNAMENTS, []), report, copied)
            homes = games[handler.name]
            found = _listed(bus, homes, cutoff) if copied else scan(bus, homes, "log")
            async for partition, match_ids in found:
                await job.move(partition, match_ids, cutoff)
                progress(report.matches, None)
    return report


async def _listed(
    bus: Bus, partitions: list[Partition], cutoff: int
) -> AsyncIterator[tuple[Partition, list[str]]]:
    """Ended matches that were created by then, the oldest first."""
    for partition, status in product(partitions, (each for each in STATUSES if each in ENDED)):
        key, passed = partition.matches(status), 0
        if not await is_a(bus, key, "zset"):
            continue
        while some := await bus.redis.zrangebyscore(key, "-inf", cutoff, passed, CHUNK):
            names = (each.decode(errors="replace") for each in some)
            yield partition, list(filter(is_slug, names))
            again = await bus.redis.zrangebyscore(key, "-inf", cutoff, passed, CHUNK)
            passed += len(set(some).intersection(again))  # Those that were left.


class _Shelf:
    """One game's folder. No two names in it differ only in case, so it can be copied anywhere."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._names: Ids | None = None

    def put(self, log: Log) -> None:
        """Returns once a file has been read back as this log, be it new or there already."""
        if self._names is None:
            self.folder.mkdir(parents=True, exist_ok=True)
            sync_folder(self.folder.parent)
            self._names = Scratch().ids()
            with os.scandir(self.folder) as entries:
                for entry in entries:
                    self._names[ascii(entry.name).lower()] = True
        for suffix in chain([""], (f"~{number}" for number in count(2))):
            path = self.folder / f"{log.match_id}{suffix}.jsonl"
            name = ascii(path.name).lower()
            written = name not in self._names and _write(path, log)
            self._names[name] = True
            with suppress(Unreadable):
                if Log.parse(read_file(path)) == log:
                    return
            if written:
                raise Unreadable(f"{path} does not read back as it was written. Check the disk.")


def _write(path: Path, log: Log) -> bool:
    try:
        with whole_file(path, 0o644, replace=False) as file:
            file.write(log.dump())
    except FileExistsError:
        return False
    return True


class _Archive:
    def __init__(
        self,
        bus: Bus,
        handler: Handler,
        shelf: _Shelf,
        tournaments: list[Partition],
        report: Archived,
        copied: CopiedHeads | None,
    ) -> None:
        self._bus = bus
        self._handler = handler
        self._shelf = shelf
        self._tournaments = tournaments
        self._report = report
        self._copied = copied

    async def move(self, partition: Partition, match_ids: list[str], cutoff: int) -> None:
        if not await is_a(self._bus, partition.archived, "hash"):
            self._report.skip(f"{partition.archived} is not a hash, so {partition} was left.")
            return
        due = await self._ended(partition, match_ids, cutoff)
        heads = await self._copied(partition.game, due) if self._copied else None
        due = [match_id for match_id in due if heads is None or match_id in heads]
        logs, changes = [], []
        for stored in await read_matches(self._bus, partition, due):
            try:
                if stored.absent:
                    continue
                log = stored.log()
                if heads and heads[stored.match_id] != digest(log.records[-1]):
                    continue  # History's copy is from before a restore.
                if await self._in_open_tournament(stored.match_id):
                    self._report.in_open_tournaments += 1
                    continue
                # In threads, since a service has other work on its loop.
                await asyncio.to_thread(self._verify, stored.match_id, log)
                changes.append(await asyncio.to_thread(self._removal, partition, log))
                logs.append(log)
            except Unreadable as error:
                self._report.skip(damaged(partition.game, stored.match_id, str(error)))
        if logs:
            await asyncio.to_thread(self._file, logs)
            self._report.matches += sum(await commit(self._bus, changes, freeing=True))

    def _file(self, logs: list[Log]) -> None:
        try:
            for log in logs:
                self._shelf.put(log)
            sync_folder(self._shelf.folder)
        except OSError as error:
            raise Unreadable(
                f"Cannot write to {self._shelf.folder}: {error.strerror}. "
                f"{self._report.matches} matches were archived; the rest are still in Redis."
            ) from None

    async def _ended(self, partition: Partition, match_ids: list[str], cutoff: int) -> list[str]:
        """Also those whose last record cannot be read, so that they get named."""
        lines = await self._last_lines([partition.log(match_id) for match_id in match_ids])
        return [
            match_id
            for match_id, line in zip(match_ids, lines, strict=True)
            if line is None or (line.status in ENDED and line.at <= cutoff)
        ]

    async def _last_lines(self, logs: list[str]) -> list[Line | None]:
        pipeline = self._bus.redis.pipeline(transaction=False)
        for key in logs:
            pipeline.xrevrange(key, count=1)
        lines: list[Line | None] = []
        for found in await pipeline.execute(raise_on_error=False):
            lines.append(None)
            if found and not is_wrong_type(found):
                with suppress(Unreadable):
                    lines[-1] = read_line(found[0][1].get(DATA, b""))
        return lines

    def _verify(self, match_id: str, log: Log) -> None:
        if (log.game, log.match_id) != (self._handler.name, match_id):
            raise Unreadable("its log is another match's")
        verdict = verify(log, handler=self._handler)
        if not verdict.ok or verdict.result is None:
            raise Unreadable(f"it fails `verify` at {verdict.fault}")

    async def _in_open_tournament(self, match_id: str) -> bool:
        name, homes = tournament_of(match_id), self._tournaments
        if name is None or not homes:
            return False
        key = homes[partition_of(name, len(homes))].log(name)
        (line,) = await self._last_lines([key])
        return line.status not in ENDED if line else bool(await self._bus.redis.exists(key))

    def _removal(self, partition: Partition, log: Log) -> Change:
        match_id = log.match_id
        listing = listing_of(replayed(self._handler, match_id, log))
        change = Change(partition, match_id, len(log.records))
        change.write("HSET", partition.archived, match_id, digest(log.records[-1]))
        for key in partition.lists(listing.status, listing.players):
            change.write("ZREM", key, match_id)
        for key_of in (partition.log, partition.view, partition.refused, partition.secret):
            change.write("DEL", key_of(match_id))
        return change
