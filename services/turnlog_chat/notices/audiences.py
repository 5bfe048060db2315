"""Keeps a slow or failing audience of a match from holding up its other audiences."""

import asyncio
import logging
from collections import Counter
from collections.abc import Awaitable, Callable

from turnlog.bus import BUS_ERRORS
from turnlog.protocol import log_bug
from turnlog.runtime import Warnings, cancel
from turnlog_chat.delivery import PATIENCE_SECONDS
from turnlog_chat.domain.platform import Busy

FIRST_WAIT_SECONDS = 0.25
LONGEST_WAIT_SECONDS = 60

logger = logging.getLogger("turnlog.chat")

Job = Callable[[], Awaitable[None]]


class Audiences:
    """One job at a time for each audience. A job is never repeated: `wake` asks for a new one,
    which will have the latest news."""

    def __init__(self, who: str, wake: Callable[[], None]) -> None:
        self._who, self._wake = who, wake
        self._warnings = Warnings(logger, who)
        self._running: dict[str, asyncio.Task[bool]] = {}
        self._failures: Counter[str] = Counter()

    @property
    def busy(self) -> bool:
        return bool(self._running)

    def is_failing(self, audience: str) -> bool:
        return audience in self._failures

    async def run(self, audience: str, job: Job) -> bool:
        """True if the job is done. If not, `wake` is called when that audience is free again."""
        if audience in self._running:
            return False
        task = self._running[audience] = asyncio.create_task(self._attempt(audience, job))
        await asyncio.wait([task], timeout=PATIENCE_SECONDS)
        if task.done() and task.result():
            del self._running[audience]
            return True
        task.add_done_callback(lambda _: self._free(audience))
        return False

    async def close(self) -> None:
        await cancel(*self._running.values())

    def report(self, error: Exception) -> None:
        # Not any error's text: a platform's may hold a token, and a game's a card.
        if isinstance(error, Busy):
            self._warnings.warn(error)
        elif isinstance(error, BUS_ERRORS):
            self._warnings.warn(type(error).__name__)
        else:
            log_bug(f"{self._who} waits", error)

    async def _attempt(self, audience: str, job: Job) -> bool:
        try:
            await job()
        except Exception as error:
            self.report(error)
            wait = FIRST_WAIT_SECONDS * 2 ** min(self._failures[audience], 16)
            asked = error.seconds if isinstance(error, Busy) else 0
            self._failures[audience] += 1
            self._wake()  # The players may have to be told in the channel's stead.
            await asyncio.sleep(max(asked, min(wait, LONGEST_WAIT_SECONDS)))
            return False
        del self._failures[audience]
        return True

    def _free(self, audience: str) -> None:
        del self._running[audience]
        self._wake()
