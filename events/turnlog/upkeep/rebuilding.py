"""Remakes the read models from the logs, during play. It writes only what differs."""

from collections.abc import AsyncIterator, Iterable, Mapping, Sequence

import msgspec
from msgspec import Struct

from turnlog.bus import Bus, Partition, damaged, is_wrong_type
from turnlog.log import Handler, Ledger, listing_of, public_view
from turnlog.protocol import ENDED, JSON_ERRORS, Status, Unreadable
from turnlog.upkeep import survey
from turnlog.upkeep.change import Change, commit, set_aside
from turnlog.upkeep.report import Progress, Report, silent
from turnlog.upkeep.results import Results, put_back
from turnlog.upkeep.scratch import Scratch
from turnlog.upkeep.stored import Stored, read_matches, replayed

_ATTEMPTS = 50
_TIMEOUT_RETRY_MS = 30_000
"""How far tick.lua puts off a deadline whose timeout it has queued."""

Suspects = Mapping[str, Sequence[str]]
"""A match's id -> sorted sets that hold it and perhaps should not."""


class Rebuilt(Report):
    matches: int = 0
    """How many logs were read. The other counts are of what had to be put right."""
    views: int = 0
    list_entries: int = 0
    deadlines: int = 0
    results: int = 0


class _Place(Struct):
    status: Status
    players: tuple[str, ...]


async def rebuild(bus: Bus, handlers: Iterable[Handler], progress: Progress = silent) -> Rebuilt:
    """Views, lists, deadlines and lost results. Raises `Unavailable`."""
    report = Rebuilt()
    with bus.errors():
        await survey.refuse_while_restoring(bus)
        games = await survey.stored_games(bus)
        for handler in handlers:
            if handler.name in games:
                await _Rebuild(bus, handler, games[handler.name], report).run(progress)
    return report


class _Rebuild:
    def __init__(
        self, bus: Bus, handler: Handler, partitions: list[Partition], report: Rebuilt
    ) -> None:
        self._bus = bus
        self._handler = handler
        self._partitions = partitions
        self._report = report
        self._scratch = scratch = Scratch()
        self._results = {each: Results(bus, each, scratch) for each in partitions}
        self._lost = {each: scratch.ids() for each in partitions}

    async def run(self, progress: Progress) -> None:
        bus, report = self._bus, self._report
        async for partition, match_ids in survey.scan(bus, self._partitions, "log"):
            await self._mend(partition, dict.fromkeys(match_ids, ()))
            report.matches += len(match_ids)
            progress(report.matches, None)
        for kind in ("view", "secret"):
            async for partition, match_ids in survey.scan(bus, self._partitions, kind):
                await self._mend(
                    partition, dict.fromkeys(await self._logless(partition, match_ids), ())
                )
        async for partition, names in survey.scan(bus, self._partitions, "matches"):
            await self._prune(partition, [f"{partition.prefix}matches:{name}" for name in names])
        for partition in self._partitions:
            await self._prune(partition, [partition.deadlines])
            await self._mend_results(partition)

    async def _mend(self, partition: Partition, suspects: Suspects) -> None:
        for match_ids in survey.chunks(list(suspects)):
            for _ in range(_ATTEMPTS):
                if not (match_ids := await self._try(partition, match_ids, suspects)):
                    break
            for match_id in match_ids:
                self._report.skip(f"{partition.game}/{match_id} kept changing; rebuild again.")

    async def _try(self, partition: Partition, ids: list[str], suspects: Suspects) -> list[str]:
        """Gives the matches that moved on before they could be mended."""
        bus, results = self._bus, self._results[partition]
        found, time = await read_matches(bus, partition, ids), await survey.now(bus)
        await results.catch_up()
        changes, places = [], []
        for stored in found:
            try:
                ledger = self._ledger(stored)
                change = _corrections(partition, stored, ledger, time)
            except Unreadable as error:
                self._report.skip(damaged(partition.game, stored.match_id, str(error)))
                continue
            changes.append(change)
            due: dict[str, int | None] = dict.fromkeys(suspects[stored.match_id])
            if ledger:
                listing = listing_of(ledger)
                due |= dict.fromkeys(
                    partition.lists(listing.status, listing.players), listing.created_at
                )
                if listing.status in ENDED and stored.match_id not in results.prints:
                    self._lost[partition][stored.match_id] = ledger.at
            places += [(change, key, at) for key, at in due.items() if key != partition.deadlines]
        await self._correct_lists(places)
        changes = [change for change in changes if change.writes]
        outcomes = list(zip(changes, await commit(bus, changes), strict=True))
        for change, done in outcomes:
            if done:
                self._count(change)
        return [change.match_id for change, done in outcomes if not done]

    def _ledger(self, stored: Stored) -> Ledger | None:
        if stored.absent:
            return None
        return replayed(self._handler, stored.match_id, stored.log(), stored.kept_secret())

    async def _correct_lists(self, places: list[tuple[Change, str, int | None]]) -> None:
        pipeline = self._bus.redis.pipeline(transaction=False)
        for change, key, _ in places:
            pipeline.zscore(key, change.match_id)
        scores = await pipeline.execute(raise_on_error=False)
        for (change, key, due), score in zip(places, scores, strict=True):
            if (None if is_wrong_type(score) else score) == due:
                continue
            if due is None:
                change.write("ZREM", key, change.match_id)
            else:
                change.write("ZADD", key, due, change.match_id)

    def _count(self, change: Change) -> None:
        for command, key, *_ in change.writes:
            if key == change.partition.view(change.match_id):
                self._report.views += 1
            elif key == change.partition.deadlines:
                self._report.deadlines += 1
            elif command in ("ZADD", "ZREM"):
                self._report.list_entries += 1

    async def _logless(self, partition: Partition, match_ids: list[str]) -> list[str]:
        pipeline = self._bus.redis.pipeline(transaction=False)
        for match_id in match_ids:
            pipeline.exists(partition.log(match_id))
        found = await pipeline.execute()
        return [match_id for match_id, exists in zip(match_ids, found, strict=True) if not exists]

    async def _prune(self, partition: Partition, keys: list[str]) -> None:
        """The views, just mended, point out the members to doubt. Their logs then decide."""
        async for members in self._members(partition, keys):
            pipeline = self._bus.redis.pipeline(transaction=False)
            for _, match_id in members:
                pipeline.get(partition.view(match_id))
            suspects: dict[str, list[str]] = {}
            views = await pipeline.execute(raise_on_error=False)
            for (key, match_id), view in zip(members, views, strict=True):
                if key not in _homes(partition, None if is_wrong_type(view) else view):
                    suspects.setdefault(match_id, []).append(key)
            await self._mend(partition, suspects)

    async def _members(
        self, partition: Partition, keys: list[str]
    ) -> AsyncIterator[list[tuple[str, str]]]:
        pipeline = self._bus.redis.pipeline(transaction=False)
        for key in keys:
            pipeline.zrange(key, 0, survey.PAGE - 1)
        members = []
        for key, first in zip(keys, await pipeline.execute(raise_on_error=False), strict=True):
            if is_wrong_type(first):
                await set_aside(self._bus, partition, key, "zset")
            elif len(first) < survey.PAGE:
                members += [(key, name.decode(errors="replace")) for name in first]
            else:
                async for name, _ in self._bus.redis.zscan_iter(key, count=survey.PAGE):
                    members.append((key, name.decode(errors="replace")))
                    if len(members) >= survey.PAGE:
                        yield members
                        members = []
        yield members

    async def _mend_results(self, partition: Partition) -> None:
        bus, results = self._bus, self._results.pop(partition)
        if lost := self._lost.pop(partition):
            self._report.results += await put_back(bus, partition, lost)
        if not await survey.is_a(bus, partition.archived, "hash"):
            self._report.skip(f"{partition.archived} is not a hash, so archived ids are not kept.")
            return
        await results.catch_up()
        doubtful = self._scratch.ids()
        async for raw, _ in bus.redis.hscan_iter(partition.archived, count=survey.PAGE):
            if (name := raw.decode(errors="replace")) not in results.prints and name not in lost:
                doubtful[name] = 0
        await results.catch_up()
        unknown = (name for _, name in doubtful.by_value() if name not in results.prints)
        if first := next(unknown, None):
            self._report.skip(
                f"{partition} has lost the results of {1 + sum(1 for _ in unknown)} archived "
                f"matches, such as {first}. Import their files, then rebuild again."
            )


def _corrections(partition: Partition, stored: Stored, ledger: Ledger | None, time: int) -> Change:
    """Of a match's view, deadline and leftover secret."""
    match_id = stored.match_id
    change = Change(partition, match_id, len(stored.records))
    view = public_view(ledger) if ledger else None
    if view is None and stored.view is not None:
        change.write("DEL", partition.view(match_id))
    elif view != stored.view:
        change.write("SET", partition.view(match_id), view)
    if stored.secret is not None and (ledger is None or ledger.state.status in ENDED):
        change.write("DEL", partition.secret(match_id))
    due = ledger.state.deadline if ledger else None
    held = None if stored.deadline is None else float(stored.deadline)
    if due is None:
        if held is not None:
            change.write("ZREM", partition.deadlines, match_id)
    # A worker sets it to 0 after an outage, and puts it off once it has queued the timeout.
    elif held is None or not (
        held in (0, due) or (due <= time and held <= time + _TIMEOUT_RETRY_MS)
    ):
        change.write("ZADD", partition.deadlines, due, match_id)
    return change


def _homes(partition: Partition, view: bytes | None) -> list[str]:
    try:
        place = msgspec.json.decode(view or b"", type=_Place)
    except JSON_ERRORS:
        return []
    return [*partition.lists(place.status, place.players), partition.deadlines]
