"""How soon play resumes after `kill -9` of a worker that has a spare, and whether a spare ever
takes over from a living worker under full load."""

import asyncio
import random
import statistics
import tempfile
import time
from pathlib import Path
from typing import Any

from benchmarks.load import GAME, KEYS, drive, scripts
from benchmarks.report import report
from tests.events.bus.support import created, play
from tests.support.stack import Stack, eventually
from turnlog import Client
from turnlog.bus import workers_key


async def add_spare(stack: Stack) -> Any:
    redis, spare = stack.redis(), stack.worker(GAME)
    mark = b":%d:" % spare.pid
    await eventually(lambda: any(mark in id for id in redis.zrange(workers_key(GAME), 0, -1)))
    return spare


async def seconds_to_resume(stack: Stack, client: Client, owner: Any, matches: int) -> float:
    """Until each of so many matches, which the spare has to load, has had a move."""
    ids = await asyncio.gather(*(created(client) for _ in range(matches)))
    await asyncio.gather(*(play(client, each, range(20)) for each in ids))
    await asyncio.sleep(random.uniform(0, stack.settings.tick_seconds))
    began = time.perf_counter()
    owner.kill()
    await asyncio.gather(*(play(client, each, [20]) for each in ids))
    return time.perf_counter() - began


async def _measure(kills: int, matches: int, seconds: int) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder, Stack(Path(folder)) as stack:
        owner, times = await add_spare(stack), []
        async with stack.client() as client:
            for _ in range(kills):
                spare = await add_spare(stack)
                times.append(await seconds_to_resume(stack, client, owner, matches))
                owner = spare
        spare, moves, end = await add_spare(stack), 0, time.monotonic() + seconds
        while time.monotonic() < end:
            moves += drive(stack.server.port, scripts(f"{moves}-", 1000, rounds=1))
        assert b":%d:" % owner.pid in stack.redis().get(KEYS.lease)
        return {
            "play resumes, s": {
                "median": round(statistics.median(times), 2),
                "slowest": round(max(times), 2),
            },
            "commands under full load": moves,
            "false takeovers": spare.log.read_text().count("Serving"),
        }


if __name__ == "__main__":
    report(lambda **n: asyncio.run(_measure(**n)), __doc__, kills=20, matches=100, seconds=60)
