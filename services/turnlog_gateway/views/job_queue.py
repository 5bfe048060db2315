"""Runs jobs in other processes. Threads would not do: resvg and the rules both hold the GIL."""

from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from typing import Any

from turnlog.protocol import Refusal
from turnlog.runtime import ProcessPool

MOST_WAITING = 256


class JobQueue:
    """One process and its queue. A job whose process dies is tried once more."""

    def __init__(self) -> None:
        self._process = ProcessPool()
        self._waiting = 0

    async def run(self, job: Callable[..., bytes], *args: Any) -> bytes:
        if self._waiting >= MOST_WAITING:
            raise Refusal("busy", f"{MOST_WAITING} pictures or replays are waiting already.")
        self._waiting += 1
        try:
            return await self._process.run(job, *args)
        except BrokenExecutor:
            return await self._process.run(job, *args)
        finally:
            self._waiting -= 1

    def close(self) -> None:
        self._process.close()
