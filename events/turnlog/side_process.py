"""A process for work that holds the GIL, such as `png_of`, and so would stall an event loop."""

import asyncio
import multiprocessing
import os
import signal
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from threading import Thread
from typing import Any, TypeVar

T = TypeVar("T")


class SideProcess:
    """Starts with the first job, and again after it has died. It never outlives its parent."""

    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None

    async def run(self, job: Callable[..., T], *args: Any) -> T:
        """Job, arguments and result must pickle. Raises `BrokenExecutor` if the process died."""
        spawn = multiprocessing.get_context("spawn")
        pool = self._pool = self._pool or ProcessPoolExecutor(1, spawn, _end_with_parent)
        try:
            return await asyncio.wrap_future(pool.submit(job, *args))
        except BrokenExecutor:
            if self._pool is pool:
                self._pool = None
            raise

    def close(self, *, wait: bool) -> None:
        """Drops the jobs that are queued. With `wait`, the one that runs is finished first."""
        if self._pool:
            self._pool.shutdown(wait, cancel_futures=True)
            self._pool = None


def _end_with_parent() -> None:
    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(0)

    # Ctrl-C reaches the whole process group, and the parent decides when to stop.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=wait, daemon=True).start()
