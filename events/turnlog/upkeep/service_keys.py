"""Copies the keys under `turnlog:<service>:` by value: DUMP's format differs among servers."""

import re
from collections.abc import AsyncIterator
from typing import Any, get_args

from turnlog.bus import Bus
from turnlog.upkeep.backup_file import ServiceKey, ValueType
from turnlog.upkeep.report import Report
from turnlog.upkeep.survey import PAGE, pages

is_service_key = re.compile(rb"turnlog:(?!workers:)[^{:]+:.+", re.DOTALL).fullmatch

_ADD = {
    "string": "SET",
    "hash": "HSET",
    "set": "SADD",
    "zset": "ZADD",
    "list": "RPUSH",
    "stream": "XADD",
}


async def read_service_keys(bus: Bus, report: Report) -> AsyncIterator[ServiceKey]:
    async for key in bus.redis.scan_iter(match="turnlog:[^{]*", count=2000):
        if not is_service_key(key):
            continue
        pipeline = bus.redis.pipeline(transaction=False)
        kind, expiry = await pipeline.type(key).pexpiretime(key).execute()
        kind, expiry = kind.decode(), expiry if expiry > 0 else None
        if kind not in get_args(ValueType):
            if kind != "none":
                report.skip(f"{key.decode(errors='replace')} is a {kind}, which is not copied.")
            continue
        part = ServiceKey(key, kind, [], expiry)
        async for item in _items(bus, key, kind):
            if len(part.items) == PAGE:
                yield part
                part = ServiceKey(key, kind, [], expiry, continued=True)
            part.items.append(item)
        if part.items:
            yield part


async def _items(bus: Bus, key: Any, kind: str) -> AsyncIterator[list[bytes]]:
    redis = bus.redis
    if kind == "string" and (value := await redis.get(key)) is not None:
        yield [value]
    elif kind == "hash":
        async for field, value in redis.hscan_iter(key, count=PAGE):
            yield [field, value]
    elif kind == "set":
        async for member in redis.sscan_iter(key, count=PAGE):
            yield [member]
    elif kind == "zset":
        async for member, score in redis.zscan_iter(key, count=PAGE):
            yield [repr(score).encode(), member]
    elif kind == "list":
        for member in await redis.lrange(key, 0, -1):
            yield [member]
    elif kind == "stream":
        async for entries in pages(bus, key):
            for entry_id, fields in entries:
                yield [entry_id, *(word for pair in fields.items() for word in pair)]


async def write_service_key(bus: Bus, part: ServiceKey) -> None:
    """Lifetimes run on from the backup, so what has expired since stays gone."""
    pipeline = bus.redis.pipeline(transaction=False)
    # The other types merge with what is there, such as a token made since Redis was set up.
    if not part.continued and part.type in ("list", "stream"):
        pipeline.delete(part.key)
    for item in part.items:
        pipeline.execute_command(_ADD[part.type], part.key, *item)
    if part.expires_at is not None:
        pipeline.pexpireat(part.key, part.expires_at)
    # redis-py's own error would quote the value.
    for outcome in await pipeline.execute(raise_on_error=False):
        if isinstance(outcome, Exception):
            raise outcome
