"""Which workers of a game are alive.

A worker that falls silent drops off the roll when its lease runs out. One that dies drops off
sooner: it holds a subscription on which nothing is ever published, and the kernel closes that
connection with the process.
"""

import logging
from contextlib import suppress
from importlib.resources import files
from time import monotonic
from typing import Any

from redis.exceptions import NoPermissionError

from turnlog.bus import BUS_ERRORS, Bus, Script, workers_key

_HEARTBEAT = Script(files(__package__).joinpath("heartbeat.lua").read_text())

logger = logging.getLogger("turnlog.worker")


class Roll:
    def __init__(self, bus: Bus, game: str, worker: str) -> None:
        self._bus = bus
        self._key = workers_key(game)
        self._worker = worker
        self._subscription: Any = None
        self._subscribed = False
        self._next_attempt = 0.0

    async def call(self) -> tuple[list[bytes], list[bytes]]:
        """Announces this worker. Gives the living, the oldest first, and any just found dead."""
        if not self._subscribed and monotonic() >= self._next_attempt:
            await self._subscribe()
        self._subscribed, living, dead = await self._bus.run(
            _HEARTBEAT, [self._key], self._worker, self._bus.settings.lease_ms
        )
        return sorted(living), dead

    async def leave(self) -> None:
        with suppress(*BUS_ERRORS):
            await self._bus.redis.zrem(self._key, self._worker)
        await self._unsubscribe()

    async def _subscribe(self) -> None:
        await self._unsubscribe()
        self._next_attempt = monotonic() + self._bus.settings.lease_ms / 1000
        try:
            self._subscription = (await self._bus.primary(self._key)).pubsub()
            await self._subscription.subscribe(f"{self._key}:{self._worker}")
            await self._subscription.get_message(timeout=self._bus.settings.tick_seconds)
        except NoPermissionError:
            self._next_attempt = float("inf")
            logger.warning(
                "Redis does not let this worker subscribe, so if it dies a spare will wait out its "
                "lease. Give it the rights in deploy/users.acl, and start it again."
            )
        except BUS_ERRORS:
            pass  # The heartbeat reports a Redis that is down.

    async def _unsubscribe(self) -> None:
        subscription, self._subscription = self._subscription, None
        if subscription is not None:
            with suppress(*BUS_ERRORS):
                await subscription.aclose()
