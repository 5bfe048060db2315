"""Hands history's results to any number of streams, with about the reads that one would make."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

from turnlog.bus import Turn
from turnlog.history import History
from turnlog.protocol import Unavailable
from turnlog.runtime import Warnings, cancel
from turnlog_gateway.streams.sse import Source, event

BEFORE_ALL = "0-0"
"""No result has this id, so all come after it."""

_BATCH = 100
_POLL_SECONDS = 0.25


class ResultRelay:
    """One task asks for the latest id, and wakes the streams when it changes. Those that stand at
    the same id then share a read."""

    def __init__(self, history: History, warnings: Warnings) -> None:
        self._history, self._warnings = history, warnings
        self._latest: str | None = None
        self._changed = asyncio.Event()
        self._reads: dict[str, asyncio.Task[tuple[str, bytes] | None]] = {}
        """By the id that they follow. Dropped at each poll, so that names stay fresh."""
        self._followers = 0
        self._task: asyncio.Task[None] | None = None

    async def follow(self, after: str, turn: Turn) -> Source:
        with self._following():
            while True:
                async with turn():
                    changed = self._changed
                    if after not in self._reads:
                        self._reads[after] = asyncio.create_task(self._read(after))
                    batch = await asyncio.shield(self._reads[after])
                if batch:
                    after, events = batch
                    yield events
                if not batch or after == self._latest:
                    await changed.wait()

    async def close(self) -> None:
        await cancel(self._task, *self._reads.values())

    @contextmanager
    def _following(self) -> Iterator[None]:
        self._followers += 1
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._watch())
        try:
            yield
        finally:
            self._followers -= 1

    async def _read(self, after: str) -> tuple[str, bytes] | None:
        """The last id and the events, if there are any."""
        try:
            found = await self._history.arrivals(after, limit=_BATCH)
        except Unavailable:
            self._latest = None  # So that the next poll that succeeds wakes everyone.
            return None
        events = b"".join(event(each.result, each.id) for each in found)
        return (found[-1].id, events) if found else None

    async def _watch(self) -> None:
        self._latest = None
        while self._followers:
            try:
                latest = await self._history.last_arrival() or BEFORE_ALL
            except Unavailable as error:
                self._warnings.warn(error)
            else:
                if latest != self._latest:
                    self._changed.set()
                    self._latest, self._changed = latest, asyncio.Event()
            self._reads.clear()
            await asyncio.sleep(_POLL_SECONDS)
        self._reads.clear()
