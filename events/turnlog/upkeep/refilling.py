"""Writes a backup's contents to Redis. After an interruption it can run again from the start."""

from collections.abc import Mapping

from redis.exceptions import ResponseError

from turnlog.bus import DATA, Bus, Partition, Script, damaged, partition_of
from turnlog.log import REFUSAL_MS, Handler, Log
from turnlog.protocol import Unreadable
from turnlog.upkeep import backup_file as lines
from turnlog.upkeep.backing_up import Copied
from turnlog.upkeep.change import Change, commit
from turnlog.upkeep.report import Progress
from turnlog.upkeep.results import EntryId, format_id, id_after, parse_id
from turnlog.upkeep.service_keys import write_service_key
from turnlog.upkeep.stored import read_matches, replayed
from turnlog.upkeep.survey import CHUNK, PAGE, lua, run

_ADD_RESULTS = Script(lua("results"))


class Refill:
    """`games` has the partitions to fill, whose leases the caller holds. `report` counts the
    whole file, and is corrected for each match that is skipped."""

    def __init__(
        self,
        bus: Bus,
        handlers: Mapping[str, Handler],
        source: lines.Reader,
        games: Mapping[str, list[Partition]],
        report: Copied,
    ) -> None:
        self._bus = bus
        self._handlers = handlers
        self._source = source
        self._games = games
        self._report = report
        self._matches: list[tuple[Change, Log]] = []
        self._results: dict[Partition, list[str]] = {}
        self._last_result: dict[Partition, EntryId] = {}

    async def run(self, progress: Progress) -> None:
        done = 0
        for item in self._source.items():
            if self._matches and not isinstance(item, lines.Match):
                await self._flush_matches()
            match item:
                case lines.ServiceKey():
                    await write_service_key(self._bus, item)
                case lines.Match():
                    await self._add_match(item)
                    done += 1
                    progress(done, self._report.matches)
                case lines.ArchivedIds():
                    pipeline = self._bus.redis.pipeline(transaction=False)
                    for match_id, head in item.heads.items():
                        pipeline.hset(self._home(item.game, match_id).archived, match_id, head)
                    await pipeline.execute()
                case lines.Result():
                    await self._add_result(item)
                case lines.Group():
                    await self._flush_results()
                    await self._add_group(item)
        await self._flush_matches()
        await self._flush_results()

    def _home(self, game: str, match_id: str) -> Partition:
        partitions = self._games[game]
        return partitions[partition_of(match_id, len(partitions))]

    async def _add_match(self, item: lines.Match) -> None:
        partition, match_id = self._home(item.game, item.match_id), item.match_id
        log = Log([bytes(record) for record in item.records], item.seal)
        try:
            ledger = replayed(self._handlers[item.game], match_id, log, item.secret)
        except Unreadable as error:
            self._report.skip(damaged(item.game, match_id, str(error)))
            self._report.matches -= 1
            self._report.unfinished -= item.secret is not None
            return
        change = Change(partition, match_id, 0)
        change.add_match(log, ledger)
        for refusal in item.refusals:
            change.write("XADD", partition.refused(match_id), "*", DATA, refusal)
        change.write("PEXPIRE", partition.refused(match_id), REFUSAL_MS)
        self._matches.append((change, log))
        if len(self._matches) == CHUNK:
            await self._flush_matches()

    async def _flush_matches(self) -> None:
        waiting, self._matches = self._matches, []
        for partition in {change.partition for change, _ in waiting}:
            mine = [(change, log) for change, log in waiting if change.partition is partition]
            outcomes = await commit(self._bus, [change for change, _ in mine])
            there = {c.match_id: log for (c, log), ok in zip(mine, outcomes, strict=True) if not ok}
            for stored in await read_matches(self._bus, partition, list(there)) if there else ():
                if stored.records != there[stored.match_id].records:
                    self._report.skip(f"{partition.game}/{stored.match_id} is taken by another.")

    async def _add_result(self, item: lines.Result) -> None:
        # Ids stay as they were, but for two from different partitions that now share one.
        partition = self._home(item.game, item.match_id)
        place = id_after(self._last_result.get(partition, (0, 0)), parse_id(item.id))
        self._last_result[partition] = place
        self._results.setdefault(partition, []).extend((format_id(place), item.record))
        if sum(map(len, self._results.values())) >= 2 * PAGE:
            await self._flush_results()

    async def _flush_results(self) -> None:
        while self._results:
            partition, entries = self._results.popitem()
            await run(self._bus, _ADD_RESULTS, [partition.results], *entries)

    async def _add_group(self, item: lines.Group) -> None:
        count = self._source.header.partitions[item.game]
        if not (count == len(self._games[item.game]) and 0 <= item.partition < count):
            name = item.name.decode(errors="replace")
            note = f"The group {name} on {item.game}'s results does not fit other partitions."
            self._report.notes += [note] * (note not in self._report.notes)
            return
        redis, key = self._bus.redis, self._games[item.game][item.partition].results
        try:
            await redis.xgroup_create(key, item.name, item.delivered, mkstream=True)
        except ResponseError as error:
            if "BUSYGROUP" not in str(error):
                raise
            await redis.xgroup_setid(key, item.name, item.delivered)
        for entry_id, consumer in item.pending.items():
            await redis.xclaim(key, item.name, consumer, 0, [entry_id], force=True, justid=True)
