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
    A job's error comes back as a `Bug`, unless it is `expected`. With `nice` above 0, they give
    way to the machine's other processes."""

    def __init__(self, size: int = 1, expected: Errors = TurnlogError, nice: int = 0) -> None:
        self._expected, self._nice = expected, nice
        self._closed = False
        self._places = asyncio.Semaphore(size)
        self._idle: list[_Process] = []
        self._all: set[_Process] = set()

    async def run(self, job: Callable[..., T], *args: Any, timeout: float | None = None) -> T:
        """Job, arguments and result must pickle. Raises `BrokenExecutor` if the job's process died
        or the pool is closed, and `TimeoutError`, having killed the process, if the job ran too
        long. Other jobs notice neither."""
        await self._places.acquire()
        # A job that has begun is not cancelled: a new process would cost more than its ending.
        task = asyncio.create_task(self._run(job, args, timeout))
        task.add_done_callback(self._release)
        return await asyncio.shield(task)

    def close(self) -> None:
        """Kills the processes, busy or not. Jobs that wait for one fail."""
        self._closed = True
        self._idle.clear()
        while self._all:
            self._all.pop().kill()

    async def _run(self, job: Callable[..., T], args: tuple[Any, ...], timeout: float | None) -> T:
        process = await self._take()
        try:
            async with asyncio.timeout(timeout):
                return await process.call(_attempt, self._expected, job, *args)
        except (BrokenExecutor, TimeoutError):
            self._discard(process)
            raise
        finally:
            if process in self._all:
                self._idle.append(process)

    async def _take(self) -> "_Process":
        """A process that has just answered: its start is not the job's time, and its death while
        it was idle is not the job's fault."""
        while not self._closed:
            fresh = not self._idle
            process = _Process(self._nice) if fresh else self._idle.pop()
            self._all.add(process)
            try:
                await process.call(os.getpid)
                return process
            except BrokenExecutor:
                self._discard(process)
                if fresh and not self._closed:
                    raise
        raise BrokenExecutor("The pool is closed.")

    def _discard(self, process: "_Process") -> None:
        self._all.discard(process)
        process.kill()

    def _release(self, task: asyncio.Task[Any]) -> None:
        self._places.release()
        if not task.cancelled():
            task.exception()  # Its caller may have gone.


class _Process:
    """An executor each, since one that loses a process fails all of its jobs."""

    def __init__(self, nice: int) -> None:
        spawn = multiprocessing.get_context("spawn")
        self._executor = ProcessPoolExecutor(1, spawn, _prepare, (nice,))
        self._pid = self._executor.submit(os.getpid)

    async def call(self, job: Callable[..., T], *args: Any) -> T:
        try:
            called = self._executor.submit(job, *args)
        except RuntimeError as error:  # Also if it was killed a moment ago.
            raise BrokenExecutor(str(error)) from None
        return await asyncio.wrap_future(called)

    def kill(self) -> None:
        with suppress(Exception):
            pid = self._pid.result()
            # Asked first: the id of one that has died may be another's by now.
            for child in multiprocessing.active_children():
                if child.pid == pid:
                    child.kill()
        self._executor.shutdown()


def _attempt(expected: Errors, job: Callable[..., T], *args: Any) -> T:
    try:
        return job(*args)
    except expected:
        raise
    except BaseException as error:
        # Its stack would not pickle, and a `SystemExit` would stop the parent.
        raise Bug(described(error)) from None


def _prepare(nice: int) -> None:
    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(0)

    os.nice(nice)
    # Ctrl-C reaches the whole process group, and the parent decides when to stop.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=end_with_parent, daemon=True).start()
