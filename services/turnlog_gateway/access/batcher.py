"""Answers all who are waiting with one call, so that a crowd costs Redis as much as one."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Generic, TypeVar

from turnlog.runtime import cancel

K = TypeVar("K")
V = TypeVar("V")


class Batcher(Generic[K, V]):
    """Nothing is remembered: each answer comes from a call that began after its question."""

    def __init__(self, fetch: Callable[[Sequence[K]], Awaitable[Sequence[V]]]) -> None:
        self._fetch = fetch
        self._waiting: dict[asyncio.Future[V], K] = {}
        self._task: asyncio.Task[None] | None = None

    def get(self, key: K) -> asyncio.Future[V]:
        answer: asyncio.Future[V] = asyncio.Future()
        self._waiting[answer] = key
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._run())
        return answer

    async def close(self) -> None:
        await cancel(self._task)

    async def _run(self) -> None:
        while self._waiting:
            batch, self._waiting = self._waiting, {}
            try:
                values = await self._fetch(list(batch.values()))
            except Exception as error:
                for answer in batch:
                    if not answer.cancelled():
                        answer.set_exception(error)
            else:
                for answer, value in zip(batch, values, strict=True):
                    if not answer.cancelled():
                        answer.set_result(value)
