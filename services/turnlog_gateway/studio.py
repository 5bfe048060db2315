"""Runs jobs in other processes. Threads would not do: resvg and the rules both hold the GIL."""

import asyncio
import multiprocessing
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any

from turnlog.errors import Refusal
from turnlog.messages import Error
from turnlog_gateway import jobs

MOST_WAITING = 64


class Studio:
    """One process and its queue. The process starts with the first job, and again if it dies."""

    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None
        self._waiting = 0

    async def run(self, job: Callable[..., bytes], *args: Any) -> bytes:
        if self._waiting >= MOST_WAITING:
            raise Refusal("busy", f"{MOST_WAITING} pictures or replays are waiting already.")
        self._waiting += 1
        try:
            try:
                result = await self._submit(job, *args)
            except BrokenProcessPool:
                result = await self._submit(job, *args)
        finally:
            self._waiting -= 1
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
