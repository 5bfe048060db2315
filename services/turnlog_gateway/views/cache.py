"""Remembers recent results, so that a crowd watching one match costs as much as one viewer."""

import asyncio
import time
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Hashable

MOST_BYTES = 32 * 1024 * 1024
SECONDS = 60
_OVERHEAD = 1024


class Cache:
    def __init__(self) -> None:
        self._kept: OrderedDict[Hashable, tuple[float, bytes]] = OrderedDict()
        self._making: dict[Hashable, asyncio.Future[bytes]] = {}
        self._size = 0

    async def get(self, key: Hashable, make: Callable[[], Awaitable[bytes]]) -> bytes:
        """Callers that ask at the same time share one call of `make`."""
        now = time.monotonic()
        while self._kept and (self._size > MOST_BYTES or next(iter(self._kept.values()))[0] < now):
            self._size -= len(self._kept.popitem(last=False)[1][1]) + _OVERHEAD
        if key in self._kept:
            return self._kept[key][1]
        if key not in self._making:
            self._making[key] = asyncio.ensure_future(self._make(key, make))
        return await asyncio.shield(self._making[key])

    async def _make(self, key: Hashable, make: Callable[[], Awaitable[bytes]]) -> bytes:
        try:
            made = await make()
        finally:
            del self._making[key]
        self._kept[key] = time.monotonic() + SECONDS, made
        self._size += len(made) + _OVERHEAD
        return made
