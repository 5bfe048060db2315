"""A FastStream subscriber that hands on a command stream's entries untouched.

It reads with no consumer group. The commit trims what it has served, so the stream itself is
the list of pending commands, and a read writes nothing that Redis would have to sync.
"""

from collections.abc import Awaitable, Callable
from typing import Any, Self

from faststream.redis import RedisBroker, StreamSub
from faststream.redis.subscriber.usecases import StreamBatchSubscriber

from turnlog.bus import BLOCK_MS, Address, DirectClient, Entry, close_client
from turnlog.protocol import Unavailable

BATCH = 500

_NOWHERE = "unix:///dev/null"
"""In place of FastStream's default, so that it can never reach some other Redis."""


class _Connection:
    """All that a broker, and a subscriber with no group, ask of Redis. It connects as the rest
    of the process does, whatever kind of Redis the URL names."""

    def __init__(self, address: Address) -> None:
        self._redis = address.connect()
        self._direct = DirectClient(address, self._redis)
        self.client, self.ping, self.xread = self, self._redis.ping, self._direct.xread

    async def connect(self) -> Self:
        return self

    async def disconnect(self) -> None:
        await self._direct.close()
        await close_client(self._redis)


async def connected_broker(address: Address) -> RedisBroker:
    """Nothing is sent to Redis yet. Raises `Unavailable` if FastStream would go its own way."""
    bare: dict[str, Any] = {"logger": None, "serializer": None, "apply_types": False}
    broker = RedisBroker(_NOWHERE, **bare)
    connection: Any = _Connection(address)
    broker.config.broker_config.connection = connection
    if await broker.connect() is not connection:
        raise Unavailable("turnlog cannot use this version of FastStream. Install turnlog again.")
    return broker


def subscribe(
    broker: RedisBroker, stream: str, deliver: Callable[[list[Entry]], Awaitable[None]]
) -> None:
    """Once started, the broker delivers the stream from its oldest entry."""

    class Subscriber(StreamBatchSubscriber):
        """Skips the parser, which would fail a whole batch for one entry that is not JSON, and
        the middleware, which costs a lone move more than its rules do."""

        __slots__ = ()

        async def consume_one(self, batch: Any) -> None:
            await deliver(list(zip(batch["message_ids"], batch["data"], strict=True)))

    source = StreamSub(
        stream, batch=True, max_records=BATCH, last_id="0", polling_interval=BLOCK_MS
    )
    subscriber = broker.subscriber(stream=source)
    subscriber(deliver)  # Or it would not start.
    subscriber.__class__ = Subscriber
