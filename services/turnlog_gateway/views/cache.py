"""Remembers recent results, so that a crowd watching one match costs as much as one viewer."""

import asyncio
import time
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Hashable
from contextlib import AbstractAsyncContextManager

MOST_BYTES = 16 * 1024 * 1024
SECONDS = 60
_OVERHEAD = 1024


class Cache:
    def __init__(self) -> None:
        self._kept: OrderedDict[Hashable, tuple[float, asyncio.Future[bytes]]] = OrderedDict()
        self._making: dict[Hashable, asyncio.Future[bytes]] = {}
        self._size = 0

    async def get(
        self,
        key: Hashable,
        make: Callable[[], Awaitable[bytes]],
        turn: AbstractAsyncContextManager[object],
    ) -> bytes:
        """Callers that ask at the same time share one call of `make`. It begins only in a
        caller's `turn`, so that nobody shares another's wait or refusal."""
        if (known := self._known(key)) is not None:
            return await known
        async with turn:
            if (known := self._known(key)) is None:
                self._making[key] = asyncio.ensure_future(self._make(key, make))
                known = asyncio.shield(self._making[key])
            return await known

    def _known(self, key: Hashable) -> asyncio.Future[bytes] | None:
        now = time.monotonic()
        while self._kept and (self._size > MOST_BYTES or next(iter(self._kept.values()))[0] < now):
            self._size -= len(self._kept.popitem(last=False)[1][1].result()) + _OVERHEAD
        if key in self._kept:
            return self._kept[key][1]
        return asyncio.shield(self._making[key]) if key in self._making else None

    async def _make(self, key: Hashable, make: Callable[[], Awaitable[bytes]]) -> bytes:
        try:
            made = await make()
        finally:
            making = self._making.pop(key)
        self._kept[key] = time.monotonic() + SECONDS, making
        self._size += len(made) + _OVERHEAD
        return made
