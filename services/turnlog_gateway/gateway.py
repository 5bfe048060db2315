"""What all requests share. None of it is lost by a restart."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar

from turnlog import Client, TurnlogError, Unavailable, game_names
from turnlog.protocol import TOURNAMENTS
from turnlog.runtime import Settings, Warnings, cancel
from turnlog_gateway.access.limits import Limits, RateLimit, StreamLimit
from turnlog_gateway.access.tokens import Tokens
from turnlog_gateway.metrics import Metrics
from turnlog_gateway.streams.notices import Notifier
from turnlog_gateway.views import jobs
from turnlog_gateway.views.cache import Cache
from turnlog_gateway.views.job_queue import JobQueue

T = TypeVar("T")

Bundler = Callable[[Settings, str], bytes]
"""(settings, a tournament's id) -> its bundle. It runs in another process, so it must pickle."""

REVOCATION_SECONDS = 0.5
ROUTE_NAMES = frozenset({"feed", "games", "matches", "me", "tokens", "turns"})
"""What follows /v1/ in place of a game's name."""

logger = logging.getLogger("turnlog.gateway")


class Gateway:
    def __init__(self, settings: Settings, limits: Limits, bundler: Bundler | None = None) -> None:
        self.limits = limits
        self.bundler = bundler
        self.games = _served_games()
        self.client = Client(settings, patient=False, timeout=limits.reply_seconds)
        self.tokens = Tokens(self.client.bus)
        self.rate = RateLimit(limits)
        self.streams = StreamLimit(limits)
        self.notifier = Notifier(self.client, [*self.games, TOURNAMENTS])
        self.cache = Cache()
        # Apart, so that PNGs, audits and bundles do not hold up the replays that pages need.
        self.quick_jobs, self.slow_jobs = JobQueue(), JobQueue()
        self.metrics = Metrics(lambda: self.streams.open)
        self.warnings = Warnings(logger, "The gateway")
        self.endings: dict[asyncio.Future[None], str | None] = {}
        """For each open stream: the future that ends it, and its token's id."""
        self._tasks: list[asyncio.Task[None]] = []

    def start(self) -> None:
        self._tasks = [asyncio.create_task(job) for job in (self._watch_tokens(), self._warm_up())]

    def end_streams(self) -> None:
        for ending in self.endings:
            _end(ending)

    async def close(self) -> None:
        await cancel(*self._tasks)
        await self.notifier.close()
        await self.client.close()
        self.quick_jobs.close()
        self.slow_jobs.close()

    async def read(self, reading: Awaitable[T]) -> T:
        """Gives up soon on a Redis that hangs, and logs the cause that callers are not told."""
        try:
            async with asyncio.timeout(self.limits.read_seconds):
                return await reading
        except TimeoutError:
            error = Unavailable("Redis does not answer in time.")
        except Unavailable as unavailable:
            error = unavailable
        self.warnings.warn(error)
        raise error

    async def _warm_up(self) -> None:
        with suppress(TurnlogError):
            await self.slow_jobs.run(jobs.warm_up, self.games)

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


def _served_games() -> list[str]:
    for name in sorted(ROUTE_NAMES.intersection(game_names())):
        logger.warning("The game %r is not served: /v1/%s is another route. Rename it.", name, name)
    return [name for name in game_names() if name not in ROUTE_NAMES]


def _end(ending: asyncio.Future[None]) -> None:
    if not ending.done():
        ending.set_result(None)
