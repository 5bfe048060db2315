"""Shares a few places among accounts by the time that each has held them, as a kernel shares
its CPUs. A move that takes half a second counts for as much as 500 that take a millisecond."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from time import monotonic

MEMORY_SECONDS = 5.0
"""No account is further ahead than this, so what it took while nobody waited is soon forgiven."""


@dataclass
class _Share:
    used: float
    holding: int = 0
    waiting: deque[asyncio.Future[None]] = field(default_factory=deque)


class FairQueue:
    """A free place goes to the account that has used least. None holds more than half of them,
    so that a newcomer finds one free however much one other account has queued."""

    def __init__(self, places: int, clock: Callable[[], float] = monotonic) -> None:
        self._free, self._most, self._clock = places, max(1, places // 2), clock
        self._shares: dict[str, _Share] = {}
        self._floor = 0.0
        """The least that any busy account has used. A newcomer starts there."""

    @asynccontextmanager
    async def place(self, account: str) -> AsyncIterator[None]:
        share = self._shares.setdefault(account, _Share(self._floor))
        granted = asyncio.get_running_loop().create_future()
        share.waiting.append(granted)
        self._grant()
        began = None
        try:
            await asyncio.shield(granted)  # Or a cancelled one could still be granted.
            began = self._clock()
            yield
        finally:
            if granted.done():
                share.holding -= 1
                self._free += 1
            else:
                share.waiting.remove(granted)
            if began is not None:
                share.used = min(share.used + self._clock() - began, self._floor + MEMORY_SECONDS)
            self._forget()
            self._grant()

    def _grant(self) -> None:
        due = [each for each in self._shares.values() if each.waiting and each.holding < self._most]
        if due and self._free:
            share = min(due, key=lambda each: each.used)
            share.waiting.popleft().set_result(None)
            share.holding += 1
            self._free -= 1

    def _forget(self) -> None:
        """An idle account is remembered only while it is ahead of a busy one."""
        busy = {name: each for name, each in self._shares.items() if each.holding or each.waiting}
        self._floor = min((each.used for each in busy.values()), default=0.0)
        ahead = {name: each for name, each in self._shares.items() if each.used > self._floor}
        self._shares = ahead | busy if busy else {}
