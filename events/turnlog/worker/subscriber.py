"""A FastStream subscriber that hands on a command stream's entries untouched.

It reads with no consumer group. The commit trims what it has served, so the stream itself is
the list of pending commands, and a read writes nothing that Redis would have to sync.
"""

from collections.abc import Awaitable, Callable
from typing import Any

from faststream import AckPolicy
from faststream.message import StreamMessage
from faststream.redis import RedisBroker, StreamSub
from faststream.redis.configs.state import ConnectionState

from turnlog.bus import BLOCK_MS, Address, DirectClient, Entry, close_client

BATCH = 500


class _Client:
    """All that a subscriber with no group asks of Redis."""

    def __init__(self, address: Address) -> None:
        self._redis = address.connect()
        self._express = DirectClient(address, self._redis)
        self.ping, self.xread = self._redis.ping, self._express.xread

    async def aclose(self) -> None:
        await self._express.close()
        await close_client(self._redis)


class _Connection(ConnectionState[_Client]):
    def __init__(self, address: Address) -> None:
        super().__init__()
        self._address = address

    async def connect(self) -> _Client:
        self._client, self._connected = _Client(self._address), True
        return self._client


class _Broker(RedisBroker):
    """Connects as the rest of the process does, whatever kind of Redis the URL names."""

    def __init__(self, address: Address) -> None:
        self._address = address
        bare: dict[str, Any] = {"logger": None, "serializer": None, "apply_types": False}
        super().__init__(graceful_timeout=10, **bare)

    def _make_connection_state(self, *_: Any, **__: Any) -> _Connection:
        return _Connection(self._address)


async def _parse(batch: Any) -> StreamMessage[Any]:
    # FastStream's own parser would fail a whole batch for one entry that is not JSON.
    return StreamMessage(batch, b"", message_id="-", correlation_id="-")


async def _decode(message: StreamMessage[Any]) -> Any:
    return message.raw_message


def subscriber(
    address: Address, stream: str, deliver: Callable[[list[Entry]], Awaitable[None]]
) -> RedisBroker:
    """A broker that, once started, delivers the stream from its oldest entry."""
    broker = _Broker(address)
    source = StreamSub(
        stream, batch=True, max_records=BATCH, last_id="0", polling_interval=BLOCK_MS
    )

    @broker.subscriber(
        stream=source, parser=_parse, decoder=_decode, ack_policy=AckPolicy.MANUAL, no_reply=True
    )
    async def serve(batch: Any) -> None:
        await deliver(list(zip(batch["message_ids"], batch["data"], strict=True)))

    return broker
