"""Reads logs and lists from Redis, in calls short enough that play does not wait."""

from collections.abc import AsyncIterator, Sequence
from typing import NamedTuple

from turnlog import Log
from turnlog.bus import Bus, Entry, Partition, is_wrong_type, log_of, sequence

_LOGS_AT_ONCE = 10
_RECORDS_AT_ONCE = 500
_IDS_AT_ONCE = 1000


class Stretch(NamedTuple):
    """A log from some version to its end."""

    partition: Partition
    match_id: str
    version: int = 1


async def read_logs(bus: Bus, wanted: Sequence[Stretch]) -> AsyncIterator[tuple[Stretch, Log]]:
    """One that is not there has no records."""
    for at in range(0, len(wanted), _LOGS_AT_ONCE):
        some = wanted[at : at + _LOGS_AT_ONCE]
        for stretch, page in zip(some, await _pages(bus, some), strict=True):
            entries = list(page)
            while len(page) == _RECORDS_AT_ONCE:
                (page,) = await _pages(bus, [stretch._replace(version=sequence(page[-1][0]) + 1)])
                entries += page
            yield stretch, log_of(entries) if entries else Log([])


async def _pages(bus: Bus, wanted: Sequence[Stretch]) -> list[list[Entry]]:
    pipeline = bus.redis.pipeline(transaction=False)
    for partition, match_id, version in wanted:
        pipeline.xrange(partition.log(match_id), version, count=_RECORDS_AT_ONCE)
    pages = await pipeline.execute(raise_on_error=False)
    return [[] if is_wrong_type(page) else page for page in pages]


async def listed_in(bus: Bus, key: str) -> AsyncIterator[list[str]]:
    """The ids in a list of matches, some at a time."""
    start, ids = 0, None
    while ids is None or len(ids) == _IDS_AT_ONCE:
        pipeline = bus.redis.pipeline(transaction=False)
        pipeline.zrange(key, start, start + _IDS_AT_ONCE - 1)
        (found,) = await pipeline.execute(raise_on_error=False)
        ids = [] if is_wrong_type(found) else [each.decode(errors="replace") for each in found]
        start += len(ids)
        if ids:
            yield ids
