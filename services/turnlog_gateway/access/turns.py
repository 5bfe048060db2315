"""A queue for each caller. Whatever lies behind it sees only a few requests of each at a time,
and so serves the callers in turn."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from math import inf

from turnlog.protocol import Refusal


class Turns:
    """Lets in `at_once` for each caller. Up to `queued` more may wait, each for up to `seconds`."""

    def __init__(self, at_once: int = 1, queued: float = inf, seconds: float | None = None) -> None:
        self._at_once, self._queued, self._seconds = at_once, queued, seconds
        self._inside: dict[str, int] = {}
        self._queues: dict[str, deque[asyncio.Future[None]]] = {}

    @asynccontextmanager
    async def turn(self, caller: str) -> AsyncIterator[None]:
        await self.enter(caller)
        try:
            yield
        finally:
            self.leave(caller)

    async def enter(self, caller: str) -> None:
        if (inside := self._inside.get(caller, 0)) < self._at_once:
            self._inside[caller] = inside + 1
            return
        queue = self._queues.setdefault(caller, deque())
        if len(queue) >= self._queued:
            raise Refusal("rate_limited", f"{len(queue)} of your requests are waiting already.")
        queue.append(called := asyncio.Future[None]())
        try:
            async with asyncio.timeout(self._seconds):
                await called
        except BaseException as error:
            if called.done() and not called.cancelled():
                self.leave(caller)
            elif called in queue:
                queue.remove(called)
            if isinstance(error, TimeoutError):
                late = f"Your earlier requests kept this one waiting for {self._seconds:g} s."
                raise Refusal("rate_limited", late) from None
            raise

    def leave(self, caller: str) -> None:
        """Hands the place to the caller's next request, if one waits."""
        queue = self._queues.get(caller)
        while queue:
            if not (called := queue.popleft()).cancelled():
                called.set_result(None)
                return
        self._inside[caller] -= 1
        if not self._inside[caller]:
            del self._inside[caller]
            self._queues.pop(caller, None)
