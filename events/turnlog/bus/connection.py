"""One process's connections to Redis, and the few ways in which it reads and runs scripts."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from hashlib import sha1
from typing import Any

from redis import exceptions
from redis.asyncio import Redis

from turnlog.bus.address import Address, Node
from turnlog.bus.direct import DirectClient
from turnlog.bus.keys import PARTITIONS, Entry, Partition, partition_of
from turnlog.protocol import Unavailable, Unreadable
from turnlog.runtime import MAX_PARTITIONS, Settings

REDIS_ERRORS = (exceptions.RedisError, exceptions.RedisClusterException, OSError)
"""All that a call to Redis can raise."""

BUS_ERRORS = (*REDIS_ERRORS, Unavailable)

_PERMANENT = (exceptions.AuthenticationError, exceptions.NoPermissionError)

BLOCK_MS = 2000
"""The longest blocking read: well under the socket's timeout."""


class Script:
    def __init__(self, source: str) -> None:
        self.source = source
        self.sha = sha1(source.encode(), usedforsecurity=False).hexdigest()


RELEASE = Script("""#!lua flags=allow-oom
if redis.pcall('GET', KEYS[1]) == ARGV[1] then redis.call('DEL', KEYS[1]) end
""")
"""Gives up a lease, if it is still the caller's."""


class Bus:
    """Connects on first use, so it can be made while Redis is down."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.address = Address.parse(settings.bus_url())
        self.redis: Any = self.address.connect(connections=8)
        """For commands that return at once."""
        self.blocking: Any = self.address.connect()
        """For blocking reads, each of which holds a connection."""
        self._scripts = DirectClient(self.address, self.redis)
        self._reads = DirectClient(self.address, self.blocking)
        self._partitions: dict[str, list[Partition]] = {}
        self._primaries: dict[Node, Redis] = {}

    async def close(self) -> None:
        await self._scripts.close()
        await self._reads.close()
        for client in (self.redis, self.blocking, *self._primaries.values()):
            await close_client(client)

    @contextmanager
    def errors(self) -> Iterator[None]:
        """Turns Redis's errors into `Unavailable`."""
        try:
            yield
        except REDIS_ERRORS as error:
            raise Unavailable(self.explain(error)) from error

    def explain(self, error: BaseException) -> str:
        where = f"Redis at {self.address.shown}"
        if isinstance(error, Unavailable):
            return str(error)
        if isinstance(error, exceptions.OutOfMemoryError):
            return f"{where} is full. Raise its maxmemory, or make room with `turnlog archive`."
        if isinstance(error, exceptions.AuthenticationError):
            return f"{where} refused the user name or password."
        if isinstance(error, exceptions.AskError) and self.address.kind == "server":
            return f"{where} is part of a Cluster: start the URL with redis+cluster://."
        if isinstance(error, exceptions.ResponseError):
            return f"{where} refused a command: {error}"
        return f"Cannot reach {where}: {str(error) or type(error).__name__}"

    async def known_partitions(self, game: str, *, refresh: bool = False) -> list[Partition]:
        """A game's partitions, for readers: none if nothing was ever written to it."""
        if refresh or game not in self._partitions:
            with self.errors():
                count = await self.redis.hget(PARTITIONS, game)
            if count is None:
                return []
            self._partitions[game] = counted_partitions(game, count)
        return self._partitions[game]

    async def partitions(self, game: str, *, refresh: bool = False) -> list[Partition]:
        """A game's partitions, for writers. The first to ask fixes their number."""
        while not (known := await self.known_partitions(game, refresh=refresh)):
            with self.errors():
                await self.redis.hsetnx(PARTITIONS, game, self.settings.partitions)
        return known

    async def partition(self, game: str, match_id: str) -> Partition:
        partitions = self._partitions.get(game) or await self.partitions(game)
        return partitions[partition_of(match_id, len(partitions))]

    async def run(self, script: Script, keys: Sequence[str], *args: Any) -> Any:
        # A crowd of callers queues for the pool, rather than open a connection each.
        way = self._scripts if self._scripts.in_flight < 2 else self.redis
        try:
            return await way.evalsha(script.sha, len(keys), *keys, *args)
        except exceptions.NoScriptError:
            return await self.redis.eval(script.source, len(keys), *keys, *args)

    async def fields(self, key: str, names: Sequence[str]) -> list[bytes | None]:
        """Some of a hash, for a caller that has one such call in flight at a time."""
        with self.errors():
            return list(await self._reads.hmget(key, names))

    async def read(self, partition: Partition, *command: Any) -> Any:
        """Runs a read. With `wait_replicas`, returns only what that many replicas hold too."""
        replicas = self.settings.wait_replicas
        if not replicas:
            return await self.redis.execute_command(*command)
        # WAIT covers only its own connection's writes, so one follows the read. All three go
        # down one connection: after a failover, another would vouch for what it never had.
        try:
            primary = await self.primary(partition.marker)
            async with primary.pipeline(transaction=False) as pipeline:
                pipeline.execute_command(*command).set(partition.marker, 1, px=60_000)
                result, _, confirmed = await pipeline.execute_command(
                    "WAIT", replicas, 1000
                ).execute()
        except REDIS_ERRORS:
            await self._find_primaries()
            raise
        if confirmed < replicas:
            await self._find_primaries()
            raise Unavailable(f"Only {confirmed} of {replicas} replicas of {partition} answer.")
        return result

    async def entries(
        self, partition: Partition, key: str, after: bytes | str, count: int, *, block: bool = False
    ) -> list[Entry]:
        """A stream's entries after an id, through `read`. `block` waits a while for the first."""
        if block:
            found = await self._reads.xread({key: after}, count=count, block=BLOCK_MS)
            if not (found and self.settings.wait_replicas):
                return found[0][1] if found else []
        start = b"(" + (after.encode() if isinstance(after, str) else after)
        entries: list[Entry] = await self.read(partition, "XRANGE", key, start, "+", "COUNT", count)
        return entries

    async def primary(self, key: str) -> Any:
        """A plain client for the server that holds a key."""
        if self.address.kind != "cluster":
            return self.blocking
        await self.redis
        found = self.redis.get_node_from_key(key)
        node = (found.host, found.port)
        if node not in self._primaries:
            self._primaries[node] = self.address.connect_to(node)
        return self._primaries[node]

    async def _find_primaries(self) -> None:
        if self.address.kind == "cluster":
            with suppress(*REDIS_ERRORS):
                await self.redis.nodes_manager.initialize()


def counted_partitions(game: str, count: bytes) -> list[Partition]:
    if not (count.isdigit() and 1 <= int(count) <= MAX_PARTITIONS):
        raise Unreadable(f"{PARTITIONS} holds no usable count for {game}.")
    return [Partition(game, number) for number in range(int(count))]


def is_wrong_type(result: object) -> bool:
    """Whether a pipeline's result is a WRONGTYPE error. Raises any other error."""
    if isinstance(result, Exception) and "WRONGTYPE" not in str(result):
        raise result
    return isinstance(result, Exception)


def is_permanent(error: BaseException | None) -> bool:
    """Whether only a change of password or rights can help, so that waiting is of no use."""
    return error is not None and (isinstance(error, _PERMANENT) or is_permanent(error.__cause__))


async def close_client(client: Any) -> None:
    manager = getattr(getattr(client, "connection_pool", None), "sentinel_manager", None)
    for each in (client, *(manager.sentinels if manager else ())):
        with suppress(*REDIS_ERRORS):
            await each.aclose()


def sequence(entry_id: bytes) -> int:
    """The first half of an entry's id: a version, a place in the feed, or a time."""
    return int(entry_id.partition(b"-")[0])
