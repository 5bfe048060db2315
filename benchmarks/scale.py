"""What grows with the number of stored matches.

The stored matches are short (a resignation each), so that ten times as many fit in a run.
"""

import asyncio
import statistics
import tempfile
import time
from pathlib import Path
from typing import Any

from benchmarks.latency import round_trips
from benchmarks.load import GAME, drive, megabytes, queued
from benchmarks.report import report
from tests.events.bus.support import created
from tests.support.stack import Stack
from turnlog import Client

_SHORT = [
    {"command": {"type": "create", "players": ["ann", "bob"], "options": {"rounds": 1}}},
    {"command": {"type": "resign"}, "player": "ann"},
]


def fill(stack: Stack, matches: int) -> int:
    """Gives the memory of the worker that served them all."""
    worker = stack.worker(GAME)
    for start in range(0, matches, 1000):
        batch = range(min(1000, matches - start))
        drive(stack.server.port, [queued(f"old-{start + n}", n, _SHORT) for n in batch])
    memory = megabytes(worker.pid)
    worker.terminate()
    worker.wait()
    return memory


async def sample(stack: Stack, client: Client) -> dict[str, float]:
    began = time.perf_counter()
    worker = stack.worker(GAME)
    await created(client)
    started = time.perf_counter() - began
    moves, pages, after = await round_trips(client, 300), [], None
    for _ in range(50):
        began = time.perf_counter()
        after = (await client.matches(GAME, player="ann", after=after)).next
        pages.append(time.perf_counter() - began)
    worker.terminate()
    worker.wait()
    return {
        "a move, ms": 1000 * statistics.median(moves),
        "a page of 50, ms": 1000 * statistics.median(pages),
        "a worker's start to its first reply, ms": 1000 * started,
    }


async def _measure(few: int, many: int, runs: int) -> dict[str, Any]:
    with (
        tempfile.TemporaryDirectory() as folder,
        Stack(Path(folder, "few")) as small,
        Stack(Path(folder, "many")) as large,
    ):
        memory = fill(small, few), fill(large, many)
        async with small.client() as first, large.client() as second:
            samples = [
                (await sample(small, first), await sample(large, second)) for _ in range(runs)
            ]
    pairs = {
        name: tuple(statistics.median(run[side][name] for run in samples) for side in (0, 1))
        for name in samples[0][0]
    } | {"worker memory, MB": memory}
    return {
        name: {f"{few:,}": round(a, 2), f"{many:,}": round(b, 2), "ratio": round(b / a, 2)}
        for name, (a, b) in pairs.items()
    }


if __name__ == "__main__":
    report(lambda **n: asyncio.run(_measure(**n)), __doc__, few=10_000, many=100_000, runs=5)
