"""Runs jobs in other processes. Threads would not do: resvg and the rules both hold the GIL."""

import asyncio
import multiprocessing
from collections import Counter
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import asynccontextmanager
from typing import Any

from turnlog.errors import Refusal
from turnlog.messages import Error
from turnlog_gateway import jobs

MOST_WAITING = 256
MOST_FOR_ONE = 64


class Studio:
    """One process and its queue. The process starts with the first job, and again if it dies."""

    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None
        self._waiting: Counter[str] = Counter()
        self._turns: dict[str, asyncio.Lock] = {}

    @asynccontextmanager
    async def turn(self, caller: str) -> AsyncIterator[None]:
        """Lets in one job of each caller at a time, so that nobody can crowd the others out."""
        if self._waiting[caller] >= MOST_FOR_ONE:
            raise Refusal("rate_limited", f"{MOST_FOR_ONE} of your requests are waiting already.")
        if self._waiting.total() >= MOST_WAITING:
            raise Refusal("busy", f"{MOST_WAITING} pictures or replays are waiting already.")
        self._waiting[caller] += 1
        try:
            async with self._turns.setdefault(caller, asyncio.Lock()):
                yield
        finally:
            self._waiting[caller] -= 1
            if not self._waiting[caller]:
                del self._waiting[caller], self._turns[caller]

    async def run(self, job: Callable[..., bytes], *args: Any) -> bytes:
        try:
            result = await self._submit(job, *args)
        except BrokenProcessPool:
            result = await self._submit(job, *args)
        if isinstance(result, Error):
            raise Refusal(result.code, result.message)
        return result

    async def _submit(self, job: Callable[..., bytes], *args: Any) -> bytes | Error:
        spawn = multiprocessing.get_context("spawn")
        pool = self._pool = self._pool or ProcessPoolExecutor(1, spawn, jobs.start)
        try:
            return await asyncio.wrap_future(pool.submit(jobs.attempt, job, *args))
        except BrokenProcessPool:
            if self._pool is pool:
                self._pool = None
            raise

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
