"""Runs jobs in other processes. Threads would not do: resvg and the rules both hold the GIL."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Callable
from concurrent.futures import BrokenExecutor
from contextlib import asynccontextmanager
from typing import Any

from turnlog.protocol import Refusal
from turnlog.runtime import ProcessPool

MOST_WAITING = 256
MOST_FOR_ONE = 64


class JobQueue:
    """One process and its queue. A job whose process dies is tried once more."""

    def __init__(self) -> None:
        self._process = ProcessPool()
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
            return await self._process.run(job, *args)
        except BrokenExecutor:
            return await self._process.run(job, *args)

    def close(self) -> None:
        self._process.close()
