"""A shorter way to one Redis server, for the few calls that every move waits for.

redis-py wraps a call in a pool's lock, a retry, a task, two timers, a stream and its metrics,
which together cost more than deciding the move. Here it only connects and logs in.
"""

import asyncio
from collections.abc import Sequence
from typing import Any

import hiredis
from redis import exceptions
from redis.asyncio.connection import DefaultParser

from turnlog.bus.address import RETRIED, Address
from turnlog.bus.keys import Entry


class _Wire(asyncio.Protocol):
    """Takes over the socket of an open connection, for one call at a time."""

    def __init__(self, connection: Any) -> None:
        self.connection = connection
        self.transport: asyncio.Transport = connection._writer.transport
        self.transport.set_protocol(self)
        self._loop = asyncio.get_running_loop()
        self._reader = hiredis.Reader(exceptions.InvalidResponse, DefaultParser.parse_error)
        self._answer: asyncio.Future[Any] = self._loop.create_future()
        self._answer.cancel()

    async def call(self, packed: bytes, seconds: float) -> Any:
        """Gives Redis's errors, and raises the connection's."""
        self._answer = self._loop.create_future()
        self.transport.write(packed)
        alarm = self._loop.call_later(seconds, self._time_out)
        try:
            return await self._answer
        finally:
            alarm.cancel()

    def data_received(self, data: bytes) -> None:
        self._reader.feed(data)
        if isinstance(answer := self._reader.gets(), exceptions.ConnectionError):
            self._fail(answer)
        elif answer is not False and not self._answer.done():
            self._answer.set_result(answer)

    def connection_lost(self, exc: Exception | None) -> None:
        self._fail(exceptions.ConnectionError(str(exc or "Connection closed by server.")))

    def _time_out(self) -> None:
        self._fail(exceptions.TimeoutError("it did not answer in time"))

    def _fail(self, error: Exception) -> None:
        if not self._answer.done():
            self._answer.set_exception(error)

    async def close(self) -> None:
        self.transport.abort()
        await self.connection.disconnect(nowait=True)


class DirectClient:
    """Each call in flight holds a connection. For a Cluster or Sentinels, which have to find
    their server first, it passes calls on to the ordinary client."""

    def __init__(self, address: Address, client: Any) -> None:
        self.in_flight = 0
        self._client = client
        self._direct = address.kind == "server"
        self._timeout = address.options["socket_timeout"]
        self._idle: list[_Wire] = []

    async def evalsha(self, sha: str, *words: Any) -> Any:
        if not self._direct:
            return await self._client.evalsha(sha, *words)
        return await self._call((b"EVALSHA", sha, *words))

    async def hmget(self, key: str, fields: Sequence[str]) -> Any:
        if not self._direct:
            return await self._client.hmget(key, fields)
        return await self._call((b"HMGET", key, *fields))

    async def xread(
        self, streams: dict[str, Any], count: int, block: int
    ) -> list[tuple[bytes, list[Entry]]]:
        """For one stream. It takes and gives what redis-py's does."""
        if not self._direct:
            return list(await self._client.xread(streams, count=count, block=block))
        (stream,) = streams.items()
        found = await self._call((b"XREAD", b"COUNT", count, b"BLOCK", block, b"STREAMS", *stream))
        return [(key, [(id, _fields(pairs)) for id, pairs in read]) for key, read in found or ()]

    async def close(self) -> None:
        while self._idle:
            await self._idle.pop().close()

    async def _call(self, words: tuple[Any, ...]) -> Any:
        packed = hiredis.pack_command(words)
        self.in_flight += 1
        try:
            if self._idle:
                wire = self._idle.pop()
                if wire.transport.is_closing():
                    await wire.close()
                else:
                    try:
                        return await self._call_on(wire, packed)
                    except exceptions.ConnectionError:
                        RETRIED.set(True)  # It may only have gone stale while idle.
            return await self._call_on(await self._connect(), packed)
        finally:
            self.in_flight -= 1

    async def _call_on(self, wire: _Wire, packed: bytes) -> Any:
        try:
            answer = await wire.call(packed, self._timeout)
        except BaseException:
            await wire.close()  # Or the next call could get this one's answer.
            raise
        self._idle.append(wire)
        if isinstance(answer, Exception):
            raise answer
        return answer

    async def _connect(self) -> _Wire:
        pool = self._client.connection_pool
        connection = pool.connection_class(**pool.connection_kwargs)
        try:
            await connection.connect()
        except asyncio.CancelledError:
            await connection.disconnect(nowait=True)  # It may be halfway through logging in.
            raise
        return _Wire(connection)


def _fields(pairs: list[bytes]) -> dict[bytes, bytes]:
    if len(pairs) == 2:
        return {pairs[0]: pairs[1]}
    return dict(zip(pairs[::2], pairs[1::2], strict=True))
