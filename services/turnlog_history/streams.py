"""Reads all results streams as one, and notices when one is no longer as it was read."""

import logging
from typing import NamedTuple

from turnlog.bus import DATA, PARTITIONS, Bus, Entry, Partition, counted_partitions, is_wrong_type
from turnlog.history import Cursor
from turnlog.log import digest
from turnlog.protocol import is_slug

BATCH = 200
_LEAST_FROM_EACH = 10

logger = logging.getLogger("turnlog.history")


class Ending(NamedTuple):
    """An entry of a results stream. They sort by time, whichever stream they are from."""

    order: tuple[int, int, str]
    partition: Partition
    entry: str
    record: bytes


class Batch(NamedTuple):
    endings: list[Ending]
    cursors: dict[str, Cursor]
    """Those that have moved."""
    more: bool
    from_start: bool


async def all_partitions(bus: Bus) -> list[Partition]:
    """Asked each time: a restore may change their number, and a game may be new."""
    counts = await bus.redis.hgetall(PARTITIONS)
    games = {name.decode(errors="replace"): count for name, count in counts.items()}
    return [p for game in games if is_slug(game) for p in counted_partitions(game, games[game])]


async def read_batch(bus: Bus, partitions: list[Partition], saved: dict[str, Cursor]) -> Batch:
    """The oldest entries past the cursors. Taking them in order keeps results from being late."""
    behind, changed = await _survey(bus, partitions, saved)
    count = max(_LEAST_FROM_EACH, BATCH // max(1, len(behind)))
    endings, unread = list[Ending](), list[Ending]()
    for partition, (cursor, length) in behind.items():
        entries = await bus.entries(partition, partition.results, cursor.entry, count)
        endings += [_ending(partition, entry) for entry in entries]
        if len(entries) == count:
            unread.append(endings[-1])
        elif cursor.entries + len(entries) < length:
            changed.append(partition)  # `rebuild` has put results back behind the cursor.
    if changed:
        logger.info("Scanning %s again: results have changed.", ", ".join(map(str, changed)))
        return Batch([], {str(partition): Cursor() for partition in changed}, True, True)
    horizon = min(unread, default=None)
    endings = sorted(each for each in endings if horizon is None or each.order <= horizon.order)
    moved: dict[str, Cursor] = {}
    for ending in endings:
        stream = str(ending.partition)
        before = moved.get(stream) or behind[ending.partition][0]
        moved[stream] = Cursor(ending.entry, digest(ending.record), before.entries + 1)
    from_start = any(not cursor.entries for cursor, _ in behind.values())
    return Batch(endings, moved, bool(unread), from_start)


async def _survey(
    bus: Bus, partitions: list[Partition], saved: dict[str, Cursor]
) -> tuple[dict[Partition, tuple[Cursor, int]], list[Partition]]:
    """The cursor and length of each stream that has grown; and those that have gone back in time,
    as after a restore or a failover."""
    cursors = [saved.get(str(partition), Cursor()) for partition in partitions]
    pipeline = bus.redis.pipeline(transaction=False)
    for partition, cursor in zip(partitions, cursors, strict=True):
        pipeline.xlen(partition.results).xrange(partition.results, cursor.entry, cursor.entry)
    answers, behind, changed = iter(await pipeline.execute(raise_on_error=False)), {}, []
    for partition, cursor, length, last in zip(partitions, cursors, answers, answers, strict=True):
        if is_wrong_type(length) or is_wrong_type(last):
            continue  # Its worker, or `rebuild`, sets that key aside.
        head = digest(_ending(partition, last[0]).record) if last else ""
        if length < cursor.entries or head != cursor.head:
            changed.append(partition)
        elif length > cursor.entries:
            behind[partition] = cursor, length
    return behind, changed


def _ending(partition: Partition, entry: Entry) -> Ending:
    time, count = map(int, entry[0].split(b"-"))
    record = entry[1].get(DATA, b"")
    return Ending((time, count, str(partition)), partition, entry[0].decode(), record)
