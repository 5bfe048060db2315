"""The round trip of a lone move through our client, a worker and a Redis that syncs each write,
beside that of one bare write to the same Redis. A move needs two: its command and its commit.
The CPU that such a move costs is the worker's and Redis's together."""

import asyncio
import tempfile
import time
from pathlib import Path
from typing import Any

import uvloop

from benchmarks.load import Cost
from benchmarks.report import report
from tests.events.bus.support import GAME, TURNS, created, turn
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


async def bare_writes(client: Client, count: int, pause: float = 0) -> list[float]:
    times = []
    for _ in range(count):
        await asyncio.sleep(pause)
        began = time.perf_counter()
        await client.bus.redis.set("probe", bytes(1000))
        times.append(time.perf_counter() - began)
    return times


def percentiles(times: list[float]) -> dict[str, float]:
    times = sorted(times)
    return {
        f"{p}th percentile, ms": round(1000 * times[len(times) * p // 100], 2) for p in (50, 99)
    }


async def _measure(moves: int, paused: int) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder, Stack(Path(folder)) as stack:
        worker, cost = stack.worker(GAME), Cost(moves)
        async with stack.client() as client:
            await round_trips(client, 200)
            with cost.counting(worker.pid, stack.server.process.pid):
                await round_trips(client, moves)
            figures: dict[str, Any] = {"lone moves": cost.figures()}
            for name, timed in (("a move", round_trips), ("one bare write", bare_writes)):
                figures[f"{name}, back to back"] = percentiles(await timed(client, moves))
                figures[f"{name}, after 50 ms"] = percentiles(
                    await timed(client, paused, PAUSE_SECONDS)
                )
            await client.bus.redis.config_set("appendfsync", "no")
            figures["a move, after 50 ms, with no sync"] = percentiles(
                await round_trips(client, paused, PAUSE_SECONDS)
            )
            return figures


if __name__ == "__main__":
    report(lambda **sizes: uvloop.run(_measure(**sizes)), __doc__, moves=3000, paused=500)
