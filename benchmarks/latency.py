"""The round trip of a lone move through our client, a worker and a Redis that syncs each write,
beside the time that this disk takes for one sync. A round trip needs two."""

import asyncio
import os
import tempfile
import time
from pathlib import Path
from typing import Any

import uvloop

from benchmarks.report import report
from tests.bus.support import GAME, TURNS, created, turn
from tests.support.stack import Stack
from turnlog import Client

PAUSE_SECONDS = 0.05


async def round_trips(client: Client, moves: int, pause: float = 0) -> list[float]:
    times = []
    for number in range(moves):
        if number % TURNS == 0:
            match_id = await created(client)
        player, move = turn(number % TURNS)
        await asyncio.sleep(pause)
        began = time.perf_counter()
        reply = await client.move(
            GAME, match_id, move, player=player, expect_version=number % TURNS + 1, include=["view"]
        )
        times.append(time.perf_counter() - began)
        reply.unwrap()
    return times


def syncs(folder: Path, count: int) -> list[float]:
    times = []
    with (folder / "probe").open("wb", buffering=0) as file:
        for _ in range(count):
            began = time.perf_counter()
            file.write(bytes(2000))
            os.fsync(file.fileno())
            times.append(time.perf_counter() - began)
    return times


def percentiles(times: list[float]) -> dict[str, float]:
    times = sorted(times)
    return {
        f"{p}th percentile, ms": round(1000 * times[len(times) * p // 100], 2) for p in (50, 99)
    }


async def _measure(moves: int, paused: int) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder, Stack(Path(folder)) as stack:
        stack.worker(GAME)
        async with stack.client() as client:
            await round_trips(client, 200)
            return {
                "back to back": percentiles(await round_trips(client, moves)),
                "after a pause of 50 ms": percentiles(
                    await round_trips(client, paused, PAUSE_SECONDS)
                ),
                "one write and sync": percentiles(syncs(stack.folder, moves)),
            }


if __name__ == "__main__":
    report(lambda **sizes: uvloop.run(_measure(**sizes)), __doc__, moves=3000, paused=500)
