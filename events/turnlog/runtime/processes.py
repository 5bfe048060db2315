"""The one way to move work off an event loop. Threads would not do: such work holds the GIL."""

import asyncio
import multiprocessing
import os
import signal
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import suppress
from threading import Thread
from typing import Any, TypeVar

from turnlog.protocol import Bug, TurnlogError, described
from turnlog.runtime.retries import Errors

T = TypeVar("T")


class ProcessPool:
    """Up to `size` processes, each started when it is needed. None outlives its parent.
    A job's error comes back as a `Bug`, unless it is `expected`."""

    def __init__(self, size: int = 1, expected: Errors = TurnlogError) -> None:
        self._expected = expected
        self._places = asyncio.Semaphore(size)
        self._idle: list[_Process] = []
        self._all: set[_Process] = set()

    async def run(self, job: Callable[..., T], *args: Any, timeout: float | None = None) -> T:
        """Job, arguments and result must pickle. Raises `BrokenExecutor` if the process died, and
        `TimeoutError`, having killed it, if the job ran too long. Other jobs notice neither."""
        await self._places.acquire()
        # A job that has begun is not cancelled: a new process would cost more than its ending.
        task = asyncio.create_task(self._run(job, args, timeout))
        task.add_done_callback(self._release)
        return await asyncio.shield(task)

    def close(self) -> None:
        """Kills the processes, busy or not."""
        self._idle.clear()
        while self._all:
            self._all.pop().kill()

    async def _run(self, job: Callable[..., T], args: tuple[Any, ...], timeout: float | None) -> T:
        process = self._idle.pop() if self._idle else _Process()
        self._all.add(process)
        try:
            await asyncio.wrap_future(process.pid)  # Its start is not the job's time.
            async with asyncio.timeout(timeout):
                call = process.executor.submit(_attempt, self._expected, job, *args)
                return await asyncio.wrap_future(call)
        except (BrokenExecutor, TimeoutError):
            self._all.discard(process)
            process.kill()
            raise
        finally:
            if process in self._all:
                self._idle.append(process)

    def _release(self, task: asyncio.Task[Any]) -> None:
        self._places.release()
        if not task.cancelled():
            task.exception()  # Its caller may have gone.


class _Process:
    """An executor each, since one that loses a process fails all of its jobs."""

    def __init__(self) -> None:
        spawn = multiprocessing.get_context("spawn")
        self.executor = ProcessPoolExecutor(1, spawn, _end_with_parent)
        self.pid = self.executor.submit(os.getpid)

    def kill(self) -> None:
        with suppress(Exception):
            pid = self.pid.result()
            # Asked first: the id of one that has died may be another's by now.
            for child in multiprocessing.active_children():
                if child.pid == pid:
                    child.kill()
        self.executor.shutdown(cancel_futures=True)


def _attempt(expected: Errors, job: Callable[..., T], *args: Any) -> T:
    try:
        return job(*args)
    except expected:
        raise
    except BaseException as error:
        # Its stack would not pickle, and a `SystemExit` would stop the parent.
        raise Bug(described(error)) from None


def _end_with_parent() -> None:
    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(0)

    # Ctrl-C reaches the whole process group, and the parent decides when to stop.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=wait, daemon=True).start()
