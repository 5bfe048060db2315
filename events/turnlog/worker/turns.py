"""Work that may take long, done in short steps between batches. Callers take turns."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from time import thread_time

from turnlog.runtime import cancel

_JOBS_AT_ONCE = 8
"""Each holds a match in memory."""

Job = Callable[[], Awaitable[None]]


class Turns:
    """Runs each caller's jobs in order, one at a time. A job must not raise."""

    def __init__(self) -> None:
        self._queues: dict[str, deque[Job]] = {}
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._places = asyncio.Semaphore(_JOBS_AT_ONCE)
        self._turn = asyncio.Lock()
        self.total = 0
        """Jobs waiting or running."""

    def waiting(self, caller: str) -> int:
        return len(self._queues.get(caller, ()))

    def add(self, caller: str, job: Job) -> None:
        if caller not in self._queues:
            self._queues[caller] = deque()
            self._tasks[caller] = asyncio.create_task(self._work_for(caller))
        self._queues[caller].append(job)
        self.total += 1

    @asynccontextmanager
    async def step(self) -> AsyncIterator[None]:
        """Rests for as long as the step took, so that batches keep half of the loop."""
        async with self._turn:
            began = thread_time()
            yield
            await asyncio.sleep(thread_time() - began)

    async def close(self) -> None:
        await cancel(*self._tasks.values())

    async def _work_for(self, caller: str) -> None:
        queue = self._queues[caller]
        try:
            while queue:
                async with self._places:
                    await queue[0]()
                queue.popleft()
                self.total -= 1
        finally:
            self.total -= len(queue)
            del self._queues[caller], self._tasks[caller]
