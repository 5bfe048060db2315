"""A shorter way to one Redis server, for the few calls that every move waits for.

redis-py's client wraps a call in a pool's lock, a retry, a task, two timers and its metrics,
which together cost more than deciding the move. This uses its connections without that.
"""

import asyncio
from collections.abc import Sequence
from typing import Any

import hiredis
from redis import exceptions

from turnlog.bus.address import RETRIED, Address
from turnlog.bus.keys import Entry


class DirectClient:
    """Each call in flight holds a connection. For a Cluster or Sentinels, which have to find
    their server first, it passes calls on to the ordinary client."""

    def __init__(self, address: Address, client: Any) -> None:
        self.in_flight = 0
        self._client = client
        self._direct = address.kind == "server"
        self._timeout = address.options["socket_timeout"]
        self._idle: list[Any] = []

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
            await self._idle.pop().disconnect(nowait=True)

    async def _call(self, words: tuple[Any, ...]) -> Any:
        packed = [hiredis.pack_command(words)]
        connection = self._idle.pop() if self._idle else self._new_connection()
        used = connection.is_connected
        self.in_flight += 1
        try:
            # A connection that fails or is cancelled closes itself, and opens again on next use.
            async with asyncio.timeout(self._timeout):
                try:
                    await connection.send_packed_command(packed, check_health=False)
                    return await connection.read_response()
                except exceptions.ConnectionError:
                    if not used:
                        raise
                RETRIED.set(True)  # It may only have gone stale while idle.
                await connection.disconnect(nowait=True)
                await connection.send_packed_command(packed, check_health=False)
                return await connection.read_response()
        except TimeoutError:
            await connection.disconnect(nowait=True)
            raise exceptions.TimeoutError("it did not answer in time") from None
        except asyncio.CancelledError:
            await connection.disconnect(nowait=True)  # It may be halfway through logging in.
            raise
        finally:
            self.in_flight -= 1
            self._idle.append(connection)

    def _new_connection(self) -> Any:
        pool = self._client.connection_pool
        return pool.connection_class(**pool.connection_kwargs | {"socket_timeout": None})


def _fields(pairs: list[bytes]) -> dict[bytes, bytes]:
    if len(pairs) == 2:
        return {pairs[0]: pairs[1]}
    return dict(zip(pairs[::2], pairs[1::2], strict=True))
