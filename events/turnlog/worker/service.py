"""A worker: announces itself, and serves its share of a game's partitions."""

import asyncio
import logging
import os
import secrets
import socket
from itertools import product

from turnlog.bus import BUS_ERRORS, CURRENT_KEYS, RELEASE, Bus
from turnlog.log import Handler, Signer
from turnlog.protocol import Unreadable
from turnlog.runtime import Warnings, now_ms, pause
from turnlog.worker.consumer import Consumer
from turnlog.worker.roll import Roll
from turnlog.worker.stats import Stats
from turnlog.worker.subscriber import connected_broker
from turnlog.worker.turns import Turns

logger = logging.getLogger("turnlog.worker")


class Worker:
    """Partition n goes to the nth oldest living worker, round and round; the rest stand by."""

    def __init__(self, handler: Handler, bus: Bus, signer: Signer) -> None:
        started = now_ms()
        self.id = f"{started}:{socket.gethostname()}:{os.getpid()}:{secrets.token_hex(4)}"
        self.handler = handler
        self.stats = Stats()
        self.consumers: dict[int, Consumer] = {}
        self.ready = False
        """Whether Redis took the last heartbeat."""
        self._bus = bus
        self._signer = signer
        self._turns = Turns()
        self._roll = Roll(bus, handler.name, self.id)

    async def run(self, stop: asyncio.Event) -> None:
        """Serves until `stop` is set. It outlasts a Redis that is down, also at the start."""
        await (await connected_broker(self._bus.address)).stop()  # Fails now, not in a retry.
        warnings = Warnings(logger, f"The {self.handler.name} worker")
        try:
            while not stop.is_set():
                try:
                    await self._take_share()
                    await self._publish_keys()
                    self.ready = True
                    warnings.clear()
                except (*BUS_ERRORS, Unreadable) as error:
                    self.ready = False
                    warnings.warn(self._bus.explain(error))
                await pause(self._bus.settings.tick_seconds, until=stop)
        finally:
            self.ready = False
            await asyncio.gather(*(consumer.stop() for consumer in self.consumers.values()))
            self.consumers.clear()
            await self._turns.close()
            await self._roll.leave()

    async def _publish_keys(self) -> None:
        redis, keys = self._bus.redis, " ".join(self._signer.public_keys()).encode()
        if await redis.mget(CURRENT_KEYS) != [keys]:  # Unlike GET, it passes over a wrong type.
            await redis.set(CURRENT_KEYS, keys)

    async def _take_share(self) -> None:
        partitions = await self._bus.partitions(self.handler.name, refresh=True)
        workers, dead = await self._roll.call()
        for worker, partition in product(dead, partitions):
            await self._bus.run(RELEASE, [partition.lease], worker)
        count = len(partitions)
        mine = range(workers.index(self.id.encode()), count, len(workers))
        ended = [
            n
            for n, consumer in self.consumers.items()
            if n not in mine or consumer.partitions != count
        ]
        await asyncio.gather(*(self.consumers.pop(number).stop() for number in ended))
        for number in mine:
            if number not in self.consumers:
                self.consumers[number] = Consumer(
                    self.id,
                    self._bus,
                    self.handler,
                    self._signer,
                    partitions[number],
                    count,
                    self.stats,
                    self._turns,
                )
