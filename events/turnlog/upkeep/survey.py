"""Finds what Redis holds, a chunk at a time and without writing: it may be full."""

import re
from collections.abc import AsyncIterator, Sequence
from functools import partial
from importlib.resources import files
from typing import Any

from redis.exceptions import ClusterError, TryAgainError

from turnlog.bus import PARTITIONS, Bus, Entry, Partition, Script, counted_partitions
from turnlog.protocol import Refusal, is_slug
from turnlog.runtime import retry

CHUNK = 25
"""Matches to a script. Play waits while one runs, so each is kept short."""

PAGE = 500
RESTORING = "turnlog:restoring"
"""Exists while a restore is unfinished, and says which."""

_MIGRATION_SECONDS = 60
_PARTITION_KEY = re.compile(r"turnlog:\{[^{}]+:(\d{1,4})\}:(.*)", re.DOTALL)


def lua(name: str) -> str:
    return files(__package__).joinpath(f"{name}.lua").read_text()


async def run(bus: Bus, script: Script, keys: Sequence[str], *args: Any) -> Any:
    """Waits out a slot migration, in which a Cluster refuses a script of several keys whole."""
    call = partial(bus.run, script, keys, *args)
    return await retry(call, (TryAgainError, ClusterError), within=_MIGRATION_SECONDS)


async def stored_games(bus: Bus) -> dict[str, list[Partition]]:
    """The partitions of each game that has ever been served here."""
    games = {}
    for name, count in sorted((await bus.redis.hgetall(PARTITIONS)).items()):
        game = name.decode(errors="replace")
        if is_slug(game):
            games[game] = counted_partitions(game, count)
    return games


async def refuse_while_restoring(bus: Bus) -> None:
    if await bus.redis.exists(RESTORING):
        raise Refusal("restoring", "This Redis holds an unfinished restore. Finish that first.")


async def now(bus: Bus) -> int:
    """Redis's time, which records and deadlines go by."""
    seconds, micros = await bus.redis.time()
    return int(seconds * 1000 + micros // 1000)


async def scan(
    bus: Bus, partitions: Sequence[Partition], kind: str
) -> AsyncIterator[tuple[Partition, list[str]]]:
    """What follows `kind:` in the names of a game's keys. A key may come twice."""
    found: dict[int, dict[str, None]] = {}
    pattern = f"turnlog:{{{partitions[0].game}:*}}:{kind}:*"
    async for key in bus.redis.scan_iter(match=pattern, count=2000):
        parts = _PARTITION_KEY.fullmatch(key.decode(errors="replace"))
        if parts and (number := int(parts[1])) < len(partitions):
            names = found.setdefault(number, {})
            names[parts[2].removeprefix(f"{kind}:")] = None
            if len(names) == CHUNK:
                yield partitions[number], list(found.pop(number))
    for number, names in found.items():
        yield partitions[number], list(names)


async def pages(
    bus: Bus, stream: str, after: bytes = b"0-0", size: int = PAGE
) -> AsyncIterator[list[Entry]]:
    while entries := await bus.redis.xrange(stream, b"(" + after, "+", count=size):
        yield entries
        after = entries[-1][0]


async def is_a(bus: Bus, key: str, kind: str) -> bool:
    """Whether a key is of this type, or absent."""
    return (await bus.redis.type(key)).decode() in (kind, "none")


def chunks(names: Sequence[str]) -> list[list[str]]:
    return [list(names[start : start + CHUNK]) for start in range(0, len(names), CHUNK)]
