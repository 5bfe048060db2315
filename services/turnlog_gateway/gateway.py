"""What all requests share. None of it is lost by a restart."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar

from turnlog.bus import Client
from turnlog.match import game_names
from turnlog.protocol import TOURNAMENTS, TurnlogError, Unavailable
from turnlog.runtime import Settings, cancel
from turnlog_gateway.access.limits import Limits, RateLimit, StreamLimit
from turnlog_gateway.access.tokens import Tokens
from turnlog_gateway.streams.turns import Switchboard
from turnlog_gateway.views import jobs
from turnlog_gateway.views.job_queue import Studio
from turnlog_gateway.views.memo import Memo
from turnlog_gateway.web.metrics import Metrics

T = TypeVar("T")

Bundler = Callable[[Settings, str], bytes]
"""(settings, a tournament's id) -> its bundle. It runs in another process, so it must pickle."""

REVOCATION_SECONDS = 0.5

logger = logging.getLogger("turnlog.gateway")


class Gateway:
    def __init__(self, settings: Settings, limits: Limits, bundler: Bundler | None = None) -> None:
        self.limits = limits
        self.bundler = bundler
        self.games = game_names()
        self.client = Client(settings, patient=False, timeout=limits.reply_seconds)
        self.tokens = Tokens(self.client.bus)
        self.rate = RateLimit(limits)
        self.streams = StreamLimit(limits)
        self.switchboard = Switchboard(self.client, [*self.games, TOURNAMENTS])
        self.memo = Memo()
        # Apart, so that PNGs, audits and bundles do not hold up the replays that pages need.
        self.quick, self.slow = Studio(), Studio()
        self.metrics = Metrics(lambda: self.streams.open)
        self.endings: dict[asyncio.Future[None], str | None] = {}
        """For each open stream: the future that ends it, and its token's id."""
        self._tasks: list[asyncio.Task[None]] = []
        self._trouble: str | None = None

    def start(self) -> None:
        self._tasks = [asyncio.create_task(job) for job in (self._watch_tokens(), self._warm_up())]

    def end_streams(self) -> None:
        for ending in self.endings:
            _end(ending)

    async def close(self) -> None:
        await cancel(*self._tasks)
        await self.switchboard.close()
        await self.client.close()
        self.quick.close()
        self.slow.close()

    async def read(self, reading: Awaitable[T]) -> T:
        """Gives up soon on a Redis that hangs, and logs the cause that callers are not told."""
        try:
            try:
                async with asyncio.timeout(self.limits.read_seconds):
                    result = await reading
            except TimeoutError:
                raise Unavailable("Redis does not answer in time.") from None
        except Unavailable as error:
            self.complain(error)
            raise
        return result

    def complain(self, error: Unavailable) -> None:
        if self._trouble != str(error):
            logger.warning("%s", error)
        self._trouble = str(error)

    async def _warm_up(self) -> None:
        with suppress(TurnlogError):
            await self.slow.run(jobs.warm_up, self.games)

    async def _watch_tokens(self) -> None:
        """Asks Redis, since another gateway or the command line may be the one that revokes."""
        while True:
            await asyncio.sleep(REVOCATION_SECONDS)
            if ids := list({id for id in self.endings.values() if id}):
                with suppress(Unavailable):
                    revoked = set(await self.tokens.revoked_among(ids))
                    for ending, id in self.endings.items():
                        if id in revoked:
                            _end(ending)


def _end(ending: asyncio.Future[None]) -> None:
    if not ending.done():
        ending.set_result(None)
