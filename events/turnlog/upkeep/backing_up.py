"""Copies everything that lasts, during play.

Each match is copied as of one instant. What refers to others is copied before them (services'
keys, then tournaments, then matches), so that nothing in the copy is ahead of what it rests on.
"""

import heapq
from collections.abc import AsyncIterator
from contextlib import suppress
from pathlib import Path

from msgspec import UNSET, Raw

from turnlog.bus import DATA, Bus, Entry, Partition, damaged, is_wrong_type
from turnlog.offline import check_chain
from turnlog.protocol import ENDED, STATUSES, TOURNAMENTS, Unreadable, is_slug
from turnlog.runtime import sync_folder, whole_file
from turnlog.upkeep import backup_file as lines
from turnlog.upkeep.report import Progress, Report, silent
from turnlog.upkeep.results import EntryId, match_of, parse_id
from turnlog.upkeep.scratch import Scratch
from turnlog.upkeep.service_keys import read_service_keys
from turnlog.upkeep.signers import known_signers
from turnlog.upkeep.stored import Stored, read_matches
from turnlog.upkeep.survey import (
    CHUNK,
    PAGE,
    is_a,
    now,
    pages,
    refuse_while_restoring,
    scan,
    stored_games,
)


class Copied(Report):
    matches: int = 0
    unfinished: int = 0
    results: int = 0
    archived_ids: int = 0
    service_keys: int = 0


async def backup(bus: Bus, path: Path, progress: Progress = silent) -> Copied:
    """Holds all that was acknowledged before it began. It writes nothing to Redis."""
    report = Copied()
    _check_target(path)
    try:
        with whole_file(path, 0o600, replace=True) as file, bus.errors():
            await refuse_while_restoring(bus)
            games, time = await stored_games(bus), await now(bus)
            counts = {game: len(partitions) for game, partitions in games.items()}
            signers = await known_signers(bus) or UNSET
            out = lines.Writer(file, lines.Header(lines.VERSION, time, counts, signers))
            async for part in read_service_keys(bus, report):
                out.add(part)
                report.service_keys += not part.continued
            for game in sorted(games, key=lambda game: game != TOURNAMENTS):
                await _GameCopy(bus, games[game], out, report).run(time, progress)
            out.finish()
        sync_folder(path.parent)
    except OSError as error:
        raise Unreadable(f"Cannot write {path}: {error.strerror}.") from None
    return report


def _check_target(path: Path) -> None:
    """A slip of the hand must not replace the signing key or an export."""
    if path.exists() and not path.is_file():
        raise Unreadable(f"{path} is not a file. Give the name of the backup to write.")
    with suppress(OSError), path.open("rb") as file:
        if (start := file.read(100)) and b'"turnlog_backup"' not in start:
            raise Unreadable(f"{path} exists and is not a backup, so it is not replaced.")


class _GameCopy:
    def __init__(
        self, bus: Bus, partitions: list[Partition], out: lines.Writer, report: Copied
    ) -> None:
        self._bus = bus
        self._partitions = partitions
        self._game = partitions[0].game
        self._out = out
        self._report = report
        self._ended = Scratch().ids()
        """Each match dealt with -> whether it has ended in the copy."""

    async def run(self, time: int, progress: Progress) -> None:
        settled = [await self._begin(partition, time) for partition in self._partitions]
        async for partition, match_ids in self._match_ids():
            await self._copy(partition, match_ids)
            progress(self._report.matches, None)
        for partition in self._partitions:
            await self._copy_archived(partition)
        await self._copy_results(settled)

    async def _begin(self, partition: Partition, time: int) -> EntryId | None:
        """Gives the id of the last result, or None if the results cannot be read."""
        pipeline = self._bus.redis.pipeline(transaction=False)
        pipeline.hget(partition.state, "beat").lrange(partition.outages, 0, -1)
        found = await pipeline.xrevrange(partition.results, count=1).execute(raise_on_error=False)
        beat, outages, last = (None if is_wrong_type(each) else each for each in found)
        spans = [span.split() for span in outages or ()]
        known = [(int(s[0]), int(s[1])) for s in spans if len(s) == 2 and b"".join(s).isdigit()]
        beat = int(beat) if beat and beat.isdigit() else time
        self._out.add(lines.Uptime(self._game, partition.number, beat, known))
        # Also before the logs: a match may be on its way back from the archive.
        await self._copy_archived(partition)
        if last is None:
            self._report.skip(f"{partition.results} is not a stream. Run `turnlog rebuild`.")
            return None
        return parse_id(last[0][0]) if last else (0, 0)

    async def _match_ids(self) -> AsyncIterator[tuple[Partition, list[str]]]:
        for kind in ("log", "secret"):
            async for found in scan(self._bus, self._partitions, kind):
                yield found
        # A Cluster's scan can miss a slot that moves. A match only moves down these lists.
        for partition in self._partitions:
            for key in map(partition.matches, STATUSES):
                if await is_a(self._bus, key, "zset"):
                    missed: dict[str, None] = {}
                    async for raw, _ in self._bus.redis.zscan_iter(key, count=PAGE):
                        if (name := raw.decode(errors="replace")) not in self._ended:
                            missed[name] = None
                        if len(missed) == CHUNK:
                            yield partition, list(missed)
                            missed = {}
                    yield partition, list(missed)

    async def _copy(self, partition: Partition, match_ids: list[str]) -> None:
        if not (match_ids := [each for each in match_ids if each not in self._ended]):
            return
        for stored in await read_matches(self._bus, partition, match_ids):
            if stored.absent:
                continue
            try:
                match = self._line_of(stored)
            except Unreadable as error:
                self._ended[stored.match_id] = False
                self._report.skip(damaged(self._game, stored.match_id, str(error)))
                continue
            self._out.add(match)
            self._ended[stored.match_id] = match.secret is None
            self._report.matches += 1
            self._report.unfinished += match.secret is not None

    def _line_of(self, stored: Stored) -> lines.Match:
        log, match_id = stored.log(), stored.match_id
        chain, fault = check_chain(log)
        if fault:
            raise Unreadable(str(fault))
        if not is_slug(match_id) or (chain[0].game, chain[0].match_id) != (self._game, match_id):
            raise Unreadable("its log is another match's")
        if any(b"\n" in record or record != record.strip() for record in log.records):
            raise Unreadable("a record is not in canonical form")
        secret = None
        if chain[-1].status not in ENDED:
            secret = stored.kept_secret()
            if not secret or secret.commitment(self._game, match_id).encode() not in log.records[0]:
                raise Unreadable("its secret is missing or unreadable")
        refusals = [refusal.decode(errors="replace") for refusal in stored.refusals]
        records = [Raw(record) for record in log.records]
        return lines.Match(self._game, match_id, records, log.seal, secret, refusals)

    async def _copy_archived(self, partition: Partition) -> None:
        if not await is_a(self._bus, partition.archived, "hash"):
            self._report.skip(f"{partition.archived} is not a hash, so its ids were not copied.")
            return
        heads: dict[str, str] = {}
        async for raw, head in self._bus.redis.hscan_iter(partition.archived, count=PAGE):
            # One that was copied as open, then ended and was archived, stays open in the copy.
            if (match_id := raw.decode(errors="replace")) not in self._ended:
                self._ended[match_id] = True
                heads[match_id] = head.decode(errors="replace")
                self._report.archived_ids += 1
            if len(heads) == PAGE:
                self._out.add(lines.ArchivedIds(self._game, heads))
                heads = {}
        if heads:
            self._out.add(lines.ArchivedIds(self._game, heads))

    async def _copy_results(self, settled: list[EntryId | None]) -> None:
        readable = [each for each in self._partitions if settled[each.number] is not None]
        async for number, entry in _in_order(self._bus, readable):
            match_id, before = match_of(entry), settled[number] or (0, 0)
            # A match that is open in the copy gets its result when it ends there.
            if match_id and (self._ended.get(match_id) or parse_id(entry[0]) <= before):
                record = entry[1][DATA].decode(errors="replace")
                self._out.add(lines.Result(self._game, match_id, entry[0].decode(), record))
                self._report.results += 1
        for partition in readable:
            await self._copy_groups(partition)

    async def _copy_groups(self, partition: Partition) -> None:
        redis, key = self._bus.redis, partition.results
        for group in await redis.xinfo_groups(key) if await redis.exists(key) else ():
            name, delivered = group["name"], group["last-delivered-id"].decode()
            held = await redis.xpending_range(key, name, "-", "+", max(1, group["pending"]))
            pending = {each["message_id"].decode(): each["consumer"] for each in held}
            self._out.add(lines.Group(self._game, partition.number, name, delivered, pending))


async def _in_order(bus: Bus, partitions: list[Partition]) -> AsyncIterator[tuple[int, Entry]]:
    """All the partitions' results, by id, each with its partition's number."""

    async def entries_of(partition: Partition) -> AsyncIterator[Entry]:
        async for entries in pages(bus, partition.results, size=max(20, PAGE // len(partitions))):
            for entry in entries:
                yield entry

    streams = {partition.number: entries_of(partition) for partition in partitions}
    heap: list[tuple[EntryId, int, Entry]] = []

    async def advance(number: int) -> None:
        if entry := await anext(streams[number], None):
            heapq.heappush(heap, (parse_id(entry[0]), number, entry))

    for number in streams:
        await advance(number)
    while heap:
        _, number, entry = heapq.heappop(heap)
        yield number, entry
        await advance(number)
