"""Webhooks and how far each has come. They live in Redis, so a backup holds them."""

import logging
from collections.abc import Iterable, Mapping
from importlib.resources import files

import msgspec
from msgspec import Struct

from turnlog.bus import RELEASE, Bus, Script
from turnlog.protocol import JSON_ERRORS
from turnlog.runtime import Warnings

_PREFIX = "turnlog:webhooks:{all}:"
_HOOKS = _PREFIX + "hooks"
"""Hash: an id -> its `Webhook`."""
_LEASE = _PREFIX + "lease"
_PARTS = ("cursors", "told", "health")

_WRITE = Script(files(__package__).joinpath("write.lua").read_text())
_REMOVE = Script("""#!lua flags=allow-oom
redis.call('DEL', unpack(KEYS, 2))
return redis.call('HDEL', KEYS[1], ARGV[1])
""")
_CLAIM = Script("""#!lua flags=allow-oom
if (redis.call('GET', KEYS[1]) or ARGV[1]) ~= ARGV[1] then return 0 end
redis.call('SET', KEYS[1], ARGV[1], 'PX', ARGV[2])
return 1
""")

logger = logging.getLogger("turnlog.webhooks")


class Webhook(Struct, frozen=True):
    id: str
    url: str
    events: tuple[str, ...]
    secret: str
    created_at: int


class Health(Struct):
    """`failures` counts the tries since the last success. The last error outlives them."""

    failures: int = 0
    retry_at: int | None = None
    last_error: str | None = None
    last_error_at: int | None = None
    last_delivered_at: int | None = None


class Store:
    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._warnings = Warnings(logger, "A webhook")

    async def add(self, hook: Webhook, cursors: Mapping[str, str]) -> None:
        # The cursors come first: a sender starts as soon as it sees the webhook.
        if cursors:
            await self._bus.redis.hset(_key(hook.id, "cursors"), mapping=cursors)
        await self._bus.redis.hset(_HOOKS, hook.id, msgspec.json.encode(hook))

    async def remove(self, id: str) -> bool:
        keys = [_HOOKS, *(_key(id, part) for part in _PARTS)]
        return bool(await self._bus.run(_REMOVE, keys, id))

    async def all(self) -> list[Webhook]:
        """The oldest first. One that cannot be read stops no other."""
        hooks, damaged = [], []
        for id, stored in _decoded(await self._bus.redis.hgetall(_HOOKS)).items():
            try:
                hooks.append(msgspec.json.decode(stored, type=Webhook))
            except JSON_ERRORS:
                damaged.append(id)
        if damaged:
            self._warnings.warn(f"Remove what cannot be read: {', '.join(sorted(damaged))}.")
        return sorted(hooks, key=lambda hook: (hook.created_at, hook.id))

    async def claim(self, sender: str, ms: int) -> bool:
        """Takes or renews the right to deliver."""
        return bool(await self._bus.run(_CLAIM, [_LEASE], sender, ms))

    async def release(self, sender: str) -> None:
        await self._bus.run(RELEASE, [_LEASE], sender)


class Progress:
    """One webhook's. A write is dropped if the webhook is gone, or if it is a `sender`'s and
    another has the lease."""

    def __init__(self, bus: Bus, hook: Webhook, sender: str = "") -> None:
        self._bus, self._id, self._sender = bus, hook.id, sender

    async def cursors(self) -> dict[str, str]:
        """A results stream -> the id of its last entry that is dealt with."""
        return _decoded(await self._bus.redis.hgetall(_key(self._id, "cursors")))

    async def move_cursors(self, moved: Mapping[str, str], dropped: Iterable[str] = ()) -> None:
        await self._write("cursors", {**moved, **dict.fromkeys(dropped, "")})

    async def told(self, match: str) -> list[str]:
        """The ids of the delivered messages about an open match's present turn."""
        stored = await self._bus.redis.hget(_key(self._id, "told"), match) or b""
        return stored.decode(errors="replace").split()

    async def told_matches(self) -> list[str]:
        keys = await self._bus.redis.hkeys(_key(self._id, "told"))
        return [key.decode(errors="replace") for key in keys]

    async def set_told(self, match: str, ids: Iterable[str]) -> None:
        await self._write("told", {match: " ".join(ids)})

    async def health(self) -> Health:
        stored = _decoded(await self._bus.redis.hgetall(_key(self._id, "health")))
        try:
            return msgspec.convert(stored, Health, strict=False)
        except JSON_ERRORS:
            return Health()

    async def set_health(self, **fields: str | int | None) -> None:
        await self._write("health", {name: str(value or "") for name, value in fields.items()})

    async def _write(self, part: str, fields: Mapping[str, str]) -> None:
        keys = _HOOKS, _LEASE, _key(self._id, part)
        words = (word for pair in fields.items() for word in pair)
        await self._bus.run(_WRITE, keys, self._id, self._sender, *words)


def _key(id: str, part: str) -> str:
    return f"{_PREFIX}{part}:{id}"


def _decoded(stored: dict[bytes, bytes]) -> dict[str, str]:
    return {k.decode(errors="replace"): v.decode(errors="replace") for k, v in stored.items()}
