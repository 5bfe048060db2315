"""Writes to one match, made only if its log is still as long as when it was read."""

from collections.abc import Sequence
from typing import Any

import msgspec

from turnlog.bus import DATA, SEAL, Bus, Partition, Script
from turnlog.log import Ledger, Log, canonical, listing_of, public_view
from turnlog.protocol import ENDED
from turnlog.upkeep.survey import is_a, lua, run

_WRITE = Script("#!lua\n" + lua("write"))
_FREE = Script("#!lua flags=allow-oom\n" + lua("write"))
_TYPES = {"ZADD": "zset", "ZREM": "zset", "XADD": "stream", "HSET": "hash", "HDEL": "hash"}


class Change:
    def __init__(self, partition: Partition, match_id: str, length: int) -> None:
        self.partition = partition
        self.match_id = match_id
        self.checks: list[tuple[Any, ...]] = []
        self.writes: list[tuple[Any, ...]] = []
        # An emptied stream has no length either, but would refuse its first id.
        self.expect(length, "XLEN" if length else "EXISTS", partition.log(match_id))

    def expect(self, answer: int | bytes | None, command: str, key: str, *args: Any) -> None:
        self.checks.append((False if answer is None else answer, command, key, *args))

    def write(self, command: str, key: str, *args: Any) -> None:
        self.writes.append((command, key, *args))

    def add_match(self, log: Log, ledger: Ledger) -> None:
        """A whole match and its read models, but for its result. The feed is told nothing."""
        partition, match_id, listing = self.partition, self.match_id, listing_of(ledger)
        for version, record in enumerate(log.records, 1):
            seal = (SEAL, canonical(log.seal)) if log.seal and version == ledger.version else ()
            self.write("XADD", partition.log(match_id), f"{version}-0", DATA, record, *seal)
        self.write("SET", partition.view(match_id), public_view(ledger))
        for key in partition.lists(listing.status, listing.players):
            self.write("ZADD", key, listing.created_at, match_id)
        if listing.deadline is not None:
            self.write("ZADD", partition.deadlines, listing.deadline, match_id)
        if listing.status not in ENDED:
            self.write("SET", partition.secret(match_id), canonical(ledger.secret))


async def commit(bus: Bus, changes: Sequence[Change], *, freeing: bool = False) -> list[bool]:
    """Whether each change, all of one partition, was made. A full Redis takes `freeing` ones."""
    if not changes:
        return []
    indexes: dict[str, int] = {}
    types: dict[int, str] = {}

    def index(key: str) -> int:
        return indexes.setdefault(key, len(indexes) + 1)

    packed = []
    for change in changes:
        checks = [
            (answer if isinstance(answer, int) else _text(answer), command, index(key), *args)
            for answer, command, key, *args in change.checks
        ]
        writes = [(command, index(key), *map(_text, args)) for command, key, *args in change.writes]
        log = indexes[change.partition.log(change.match_id)]
        for command, key, *_ in change.writes:
            if command in _TYPES and indexes[key] != log:
                types[indexes[key]] = _TYPES[command]
        packed.append((checks, writes))
    argument = msgspec.msgpack.encode((list(types.items()), packed))
    while True:
        outcome, facts = await run(bus, _FREE if freeing else _WRITE, list(indexes), argument)
        if outcome == b"ok":
            return [bool(done) for done in facts]
        for key in map(bytes.decode, facts):
            await set_aside(bus, changes[0].partition, key, types[indexes[key]])


async def set_aside(bus: Bus, partition: Partition, key: str, kind: str) -> bool:
    """Renames a key unless it is of this type, as a worker would. True if it did."""
    if await is_a(bus, key, kind):
        return False
    await bus.redis.rename(key, partition.damaged(key))
    return True


def _text(value: bytes | str | int) -> str:
    # Redis's msgpack reads no binary type, and Lua would round a large number.
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)
