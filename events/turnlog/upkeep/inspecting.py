"""How the bus is doing: workers, leases, lag, dead letters and memory."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import msgspec
from msgspec import Struct
from redis.exceptions import ResponseError

from turnlog.bus import DATA, Bus, Entry, Partition, is_wrong_type, sequence, workers_key
from turnlog.protocol import JSON_ERRORS, STATUSES
from turnlog.upkeep.report import Report
from turnlog.upkeep.survey import RESTORING, is_a, now, stored_games

_LETTERS_SHOWN = 5


class DeadLetter(Struct):
    """Without the command's text, which may be private."""

    entry_id: str
    code: str
    reason: str


class PartitionStatus(Struct):
    number: int
    owner: str | None
    backlog: int
    lag_ms: int
    """How long the oldest unanswered command has waited."""
    matches: dict[str, int]
    results: int
    dead_letters: int
    latest_dead_letters: list[DeadLetter]


class GameStatus(Struct):
    game: str
    workers: list[str]
    partitions: list[PartitionStatus]


class Memory(Struct):
    server: str
    used: int
    limit: int | None


class Status(Report):
    games: list[GameStatus] = []
    memory: list[Memory] = []


async def status(bus: Bus, only: Sequence[str] = ()) -> Status:
    """Of the games named, or of all that this Redis knows. It only reads."""
    report = Status()
    with bus.errors():
        games, time = await stored_games(bus), await now(bus)
        if await bus.redis.exists(RESTORING):
            report.skip("A restore is unfinished, so play waits. If it has died, run it again.")
        if not (only or games):
            report.skip("No worker has ever run on this Redis.")
        for game in only or games:
            roll = workers_key(game)
            alive = await is_a(bus, roll, "zset")
            workers = await bus.redis.zrangebyscore(roll, time, "+inf") if alive else []
            found = [await _partition(bus, each, time) for each in games.get(game, ())]
            report.games.append(GameStatus(game, sorted(map(_text, workers)), found))
            if not found:
                report.skip(f"No worker for {game} has ever run on this Redis.")
            elif idle := [f"{game}:{each.number}" for each in found if each.owner is None]:
                more = f" and {len(idle) - 4} more" if len(idle) > 4 else ""
                report.skip(f"No worker owns {', '.join(idle[:4])}{more}.")
        report.memory = await _memory(bus)
    for each in report.memory:
        if each.limit and each.used >= 0.99 * each.limit:
            report.skip(f"{each.server} is full. Raise its maxmemory, or run `turnlog archive`.")
    return report


async def _partition(bus: Bus, keys: Partition, time: int) -> PartitionStatus:
    pipeline = bus.redis.pipeline(transaction=False)
    pipeline.get(keys.lease).xlen(keys.commands).xrange(keys.commands, count=1)
    pipeline.xlen(keys.results).xlen(keys.dead).xrevrange(keys.dead, count=_LETTERS_SHOWN)
    for each in STATUSES:
        pipeline.zcard(keys.matches(each))
    found = await pipeline.hlen(keys.archived).execute(raise_on_error=False)
    facts: list[Any] = [0 if is_wrong_type(each) else each for each in found]
    owner, backlog, oldest, results, dead, letters, *counts = facts
    return PartitionStatus(
        keys.number,
        _text(owner) if owner else None,
        backlog,
        max(0, time - sequence(oldest[0][0])) if oldest else 0,
        dict(zip((*STATUSES, "archived"), counts, strict=True)),
        results,
        dead,
        _letters(letters or []),
    )


def _letters(entries: list[Entry]) -> list[DeadLetter]:
    letters = []
    for _, fields in entries:
        with suppress(*JSON_ERRORS):
            letters.append(msgspec.json.decode(fields.get(DATA, b""), type=DeadLetter))
    return letters


async def _memory(bus: Bus) -> list[Memory]:
    servers: dict[str, dict[str, Any]] = {f"Redis at {bus.address.shown}": {}}
    if bus.address.kind == "cluster":
        servers = {f"Redis at {n.name}": {"target_nodes": n} for n in bus.redis.get_primaries()}
    found = []
    for name, target in sorted(servers.items()):
        with suppress(ResponseError):  # Hosted services may forbid INFO.
            info = await bus.redis.info("memory", **target)
            used = info["used_memory"] - info.get("mem_not_counted_for_evict", 0)
            found.append(Memory(name, used, info.get("maxmemory") or None))
    return found


def _text(raw: bytes) -> str:
    return raw.decode(errors="replace")
