"""What all requests share. None of it is lost by a restart."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Hashable, Iterable, Sequence
from contextlib import suppress
from contextvars import ContextVar
from functools import partial
from typing import Any, TypeVar

from turnlog import Client, Log, Refusal, TurnlogError, Unavailable, Unreadable, game_names
from turnlog.bus import Archive, Handlers, Page
from turnlog.history import History
from turnlog.match import match_handler
from turnlog.members import Club, MatchNames, Seeks
from turnlog.protocol import TOURNAMENTS
from turnlog.runtime import Settings, Warnings, cancel, retry
from turnlog_gateway.access.admission import Admission, SignUp
from turnlog_gateway.access.batcher import Batcher
from turnlog_gateway.access.costs import QUEUE_SECONDS, Queues
from turnlog_gateway.access.grants import Grants
from turnlog_gateway.access.identity import Caller
from turnlog_gateway.access.limits import Limits, RateLimit, StreamLimit
from turnlog_gateway.access.roll import Roll
from turnlog_gateway.access.tokens import LEASE_SECONDS, Tokens
from turnlog_gateway.access.turns import Turns
from turnlog_gateway.metrics import Metrics
from turnlog_gateway.streams.notices import Notifier
from turnlog_gateway.streams.results import ResultRelay
from turnlog_gateway.views import jobs
from turnlog_gateway.views.cache import Cache
from turnlog_gateway.views.job_queue import JobQueue

T = TypeVar("T")

Bundler = Callable[[Settings, str], bytes]
"""(settings, a tournament's id) -> the logs of its bundle, as JSON: for each its game, its id and
its last version or null. It runs in another process, so it must pickle."""

ROUTE_NAMES = frozenset(
    {"feed", "games", "keys", "logins", "matches", "me", "members", "names", "tokens", "turns"}
    | {"players", "results"}
)
"""What follows /v1/ in place of a game's name."""

_NO_HISTORY = (
    "History's database is down or not made yet, so results and ratings cannot be read. "
    "Play goes on."
)

logger = logging.getLogger("turnlog.gateway")

_deadline = ContextVar[asyncio.Timeout]("The deadline of a read")


class _PatientArchive(Archive):
    """A read's short deadline is for Redis. History has its own, and replays can be long."""

    async def log(self, game: str, match_id: str, head: str) -> Log:
        with suppress(LookupError, RuntimeError):  # There is no read, or it is over.
            _deadline.get().reschedule(asyncio.get_running_loop().time() + QUEUE_SECONDS)
        return await super().log(game, match_id, head)


class Gateway:
    def __init__(
        self,
        settings: Settings,
        limits: Limits,
        bundler: Bundler | None = None,
        *,
        handlers: Handlers = match_handler,
        sign_up: SignUp = "invite",
        public_url: str | None = None,
        origins: Sequence[str] = (),
    ) -> None:
        self.limits = limits
        self.bundler = bundler
        self.games = _served_games()
        self.client = Client(settings, patient=False, timeout=limits.reply_seconds)
        self.history = History(self.client, timeout=limits.read_seconds)
        self.client.archive = _PatientArchive(lambda: self.history, handlers, self._replay)
        self.tokens = Tokens(self.client.bus)
        self.public_url = public_url
        self.origins = origins
        self.club, self.names = Club(self.client.bus), MatchNames(self.client)
        roll = Roll(self.client, self.games)
        self.admission = Admission(self.club, self.tokens, limits, sign_up, roll.call)
        self.grants = Grants(lambda tokens: self.read(self.tokens.grants_of(tokens)))
        self.pings: Batcher[None, None] = Batcher(lambda asked: self.read(self._ping(asked)))
        self.seeks = Seeks(self.client.bus)
        self.queues = Queues(limits)
        self.backlog = Turns()
        """All of a caller's streams and downloads read from Redis one at a time."""
        self.results_backlog = Turns()
        """Likewise from history's database."""
        self.rate = RateLimit(limits)
        self.streams = StreamLimit(limits)
        self.notifier = Notifier(self.client, [*self.games, TOURNAMENTS])
        self.cache = Cache()
        # Apart, so that PNGs, audits and bundles do not hold up the replays that pages need.
        self.quick_jobs, self.slow_jobs = JobQueue(), JobQueue()
        self._making = {queue: Turns() for queue in (self.quick_jobs, self.slow_jobs, None)}
        self.metrics = Metrics(lambda: self.streams.open)
        self.warnings = Warnings(logger, "The gateway")
        self.results = ResultRelay(self.history, self.warnings)
        self.endings: dict[asyncio.Future[None], str | None] = {}
        """For each open stream: the future that ends it, and its token's id."""
        self._tasks: list[asyncio.Task[None]] = []

    async def start(self) -> None:
        chores = (self._fix_partitions(), self._watch_tokens(), self._warm_up())
        self._tasks = [asyncio.create_task(chore) for chore in chores]
        # A gateway starts without Redis too, and `/readyz` then says so.
        await asyncio.wait(self._tasks[:1], timeout=1)

    def end_streams(self) -> None:
        for ending in self.endings:
            _end(ending)

    async def close(self) -> None:
        await cancel(*self._tasks)
        await self.grants.close()
        await self.admission.close()
        await self.pings.close()
        await self.notifier.close()
        await self.results.close()
        await self.history.close()
        await self.client.close()
        self.quick_jobs.close()
        self.slow_jobs.close()

    async def read(self, reading: Awaitable[T]) -> T:
        """Gives up soon on a Redis that hangs, and logs the cause that callers are not told."""
        try:
            async with asyncio.timeout(self.limits.read_seconds) as deadline:
                _deadline.set(deadline)
                usual = deadline.when()
                return await reading
        except TimeoutError:
            if deadline.when() != usual:
                raise Refusal("busy", "Archived logs are being replayed. Try again soon.") from None
            error = Unavailable("Redis does not answer in time.")
        except Unavailable as unavailable:
            error = unavailable
        self.warnings.warn(error)
        raise error

    async def recall(self, question: Awaitable[T]) -> T:
        """History's answer. Why there is none is only logged, since that names the database."""
        try:
            return await question
        except Unavailable as error:
            self.warnings.warn(error)
            raise Refusal("unavailable", _NO_HISTORY) from None

    async def listed(self, games: str | Iterable[str], **filters: Any) -> Page:
        """A page of matches or tournaments, with names."""
        page = await self.read(self.client.matches(games, **filters))
        await self.read(self.names.fill_in(page.matches))
        return page

    async def made(
        self,
        caller: Caller,
        key: Hashable,
        queue: JobQueue | None,
        job: Callable[..., bytes],
        *args: Any,
    ) -> bytes:
        """A job's result, which is cached. Each caller has one job at a time in each queue. With
        no queue it runs on the event loop, and so must not grow with a log."""

        async def make() -> bytes:
            return await queue.run(job, *args) if queue else job(*args)

        try:
            return await self.cache.get(key, make, self._making[queue].turn(caller.account))
        except Unavailable as error:
            self.warnings.warn(error)
            raise

    async def _replay(self, key: Hashable, job: Callable[..., bytes], *args: Any) -> bytes:
        """All archived matches share one caller's turn, so that they hold up no live one."""
        turn = self._making[self.quick_jobs].turn("the archive")
        return await self.cache.get(key, partial(self.quick_jobs.run, job, *args), turn)

    async def _ping(self, asked: Sequence[None]) -> Sequence[None]:
        with self.client.bus.errors():
            await self.client.bus.redis.ping()
        return asked

    async def _fix_partitions(self) -> None:
        """As a worker does. Then a stream or a view can wait for a game's first worker."""
        for game in self.notifier.games:
            with suppress(Unreadable):  # Whoever asks for that game is told.
                await retry(partial(self.client.bus.partitions, game), Unavailable)

    async def _warm_up(self) -> None:
        with suppress(TurnlogError):
            await self.slow_jobs.run(jobs.warm_up, self.games)

    async def _watch_tokens(self) -> None:
        """Asks Redis, since another gateway or the command line may be the one that revokes."""
        while True:
            await asyncio.sleep(LEASE_SECONDS / 2)
            with suppress(Unavailable):
                await self.grants.renew()
                if ids := list({id for id in self.endings.values() if id}):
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
