"""Which matches a results stream holds, and the mending of one that has lost some."""

import secrets
from collections.abc import AsyncIterator

from turnlog.bus import DATA, Bus, Entry, Partition, Script
from turnlog.log import read_line
from turnlog.protocol import Unreadable
from turnlog.upkeep.change import set_aside
from turnlog.upkeep.scratch import Ids, Scratch
from turnlog.upkeep.survey import PAGE, lua, now, pages, run

EntryId = tuple[int, int]

_SWAP = Script(lua("swap"))
_DRAFT_MS = 3600 * 1000


def parse_id(entry_id: bytes | str) -> EntryId:
    time, count = (entry_id.decode() if isinstance(entry_id, bytes) else entry_id).split("-")
    return int(time), int(count)


def format_id(entry_id: EntryId) -> str:
    return f"{entry_id[0]}-{entry_id[1]}"


def id_after(last: EntryId, wanted: EntryId) -> EntryId:
    return max(wanted, (last[0], last[1] + 1))


def match_of(entry: Entry) -> str | None:
    try:
        return read_line(entry[1].get(DATA, b"")).match_id
    except Unreadable:
        return None


class Results:
    """A result is added in the commit that ends its match. So of a log that was read as ended
    before `catch_up`, this knows for certain whether the result is there."""

    def __init__(self, bus: Bus, partition: Partition, scratch: Scratch) -> None:
        self.prints = scratch.ids()
        """A match's id -> the `hash` of its last record."""
        self._bus = bus
        self._partition = partition
        self._position = b"0-0"

    async def catch_up(self) -> None:
        await set_aside(self._bus, self._partition, self._partition.results, "stream")
        async for entries in pages(self._bus, self._partition.results, self._position):
            self._position = entries[-1][0]
            for entry in entries:
                if match_id := match_of(entry):
                    self.prints[match_id] = hash(entry[1][DATA])


async def put_back(bus: Bus, partition: Partition, lost: Ids) -> int:
    """Gives lost results (match id -> time of ending) their old places in the stream, behind
    any consumer that has seen them. A stream only grows at its end, so it is made anew."""
    while True:
        scratch = Scratch()
        results, due = Results(bus, partition, scratch), scratch.ids()
        await results.catch_up()
        latest = await now(bus)
        for at, name in lost.by_value():
            if name not in results.prints:
                due[name] = min(at, latest)
        if not due:
            return 0
        draft = _Draft(bus, partition, due)
        try:
            if await draft.replace_results():
                return draft.restored
        finally:
            await bus.redis.unlink(draft.key)


class _Draft:
    def __init__(self, bus: Bus, partition: Partition, due: Ids) -> None:
        self.key = f"{partition.prefix}draft:{secrets.token_hex(8)}"
        self.restored = 0
        self._bus = bus
        self._partition = partition
        self._due = due
        self._copied, self._position = 0, b"0-0"
        self._outrun = False

    async def replace_results(self) -> bool:
        """False if another rebuild has changed the stream meanwhile."""
        pipeline = self._bus.redis.pipeline(transaction=False)
        length = 0
        async for entry_id, fields in self._merged():
            pipeline.xadd(self.key, fields, entry_id)
            length += 1
            if length % PAGE == 0:
                await pipeline.pexpire(self.key, _DRAFT_MS).execute()
        await pipeline.pexpire(self.key, _DRAFT_MS).execute()
        if self._outrun or not self.restored:
            return not self._outrun
        keys = self._partition.results, self.key
        return bool(await run(self._bus, _SWAP, keys, self._position, self._copied, length))

    async def _merged(self) -> AsyncIterator[tuple[str, dict[bytes, bytes]]]:
        last, waiting = (0, 0), self._due.by_value()
        due = next(waiting, None)
        async for entries in pages(self._bus, self._partition.results):
            for entry in entries:
                self._outrun |= (match_of(entry) or "") in self._due
                own = parse_id(entry[0])
                # Those that are there keep their ids: consumers have saved them.
                while due and (place := id_after(last, (due[0], 0))) < own:
                    if fields := await self._result_of(due[1]):
                        last = place
                        yield format_id(place), fields
                    due = next(waiting, None)
                last, self._position, self._copied = own, entry[0], self._copied + 1
                yield format_id(own), entry[1]
        while due:
            if fields := await self._result_of(due[1]):
                last = id_after(last, (due[0], 0))
                yield format_id(last), fields
            due = next(waiting, None)

    async def _result_of(self, match_id: str) -> dict[bytes, bytes] | None:
        """None if its log was archived meanwhile."""
        found = await self._bus.redis.xrevrange(self._partition.log(match_id), count=1)
        self.restored += len(found)
        return {DATA: found[0][1][DATA]} if found else None
