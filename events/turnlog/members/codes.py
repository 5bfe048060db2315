"""Secret codes that expire and are used up. Redis holds only their hashes."""

import hmac
import re
import secrets
from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

import msgspec
from msgspec import Struct

from turnlog.bus import Bus, Script
from turnlog.log import digest
from turnlog.members.permissions import unless_denied
from turnlog.protocol import JSON_ERRORS
from turnlog.runtime import now_ms

T = TypeVar("T")

_is_code = re.compile(r"[0-9a-f]{40}").fullmatch
_ID_DIGITS = 12

_ADD = Script("""
local id, now, expires_at, most = ARGV[1], ARGV[2], ARGV[3], tonumber(ARGV[4])
for at = 2, #KEYS do redis.call('ZREMRANGEBYSCORE', KEYS[at], '-inf', now) end
if most >= 0 and redis.call('ZCARD', KEYS[2]) >= most then return 0 end
redis.call('HSET', KEYS[1], unpack(ARGV, 5))
redis.call('PEXPIREAT', KEYS[1], expires_at)
for at = 2, #KEYS do
  redis.call('ZADD', KEYS[at], expires_at, id)
  redis.call('PEXPIREAT', KEYS[at], redis.call('ZRANGE', KEYS[at], -1, -1, 'WITHSCORES')[2])
end
return 1
""")
"""KEYS: the code, and its lists. Returns 0 if the first list is full."""

_SPEND = Script("""#!lua flags=allow-oom
if redis.call('EXISTS', KEYS[1]) == 0 then return 0 end
if redis.call('HINCRBY', KEYS[1], 'uses', -ARGV[2]) <= 0 then
  redis.call('DEL', KEYS[1])
  for at = 2, #KEYS do redis.call('ZREM', KEYS[at], ARGV[1]) end
end
return 1
""")
"""KEYS: the same. ARGV: the code's id, and how many uses. Returns 0 if none was left."""


class Code(Struct, Generic[T], frozen=True):
    """A pending code, without its secret."""

    id: str
    uses: int
    expires_at: int
    terms: T


class NewCode(Code[T], frozen=True):
    """It is shown this once."""

    code: str


class Codes(Generic[T]):
    """One kind of code. Each is a hash that expires, and is in the lists that `lists` names."""

    def __init__(self, bus: Bus, kind: str, terms: type[T]) -> None:
        self._bus = bus
        self._prefix = f"turnlog:members:{{{kind}}}:"
        self._terms = terms

    def lists(self, terms: T) -> Sequence[str]:
        raise NotImplementedError

    async def look(self, code: str) -> Code[T] | None:
        """Spends nothing. None for a code that is wrong, used up, revoked or expired."""
        if not _is_code(code):
            return None
        hashed = _hash(code)
        (fields,) = await self._stored([hashed[:_ID_DIGITS]])
        right = hmac.compare_digest(fields.get(b"sha256", b""), hashed.encode())
        return self._read(fields) if right else None

    async def spend(self, code: Code[T], uses: int = 1) -> bool:
        """False if someone else had the last use."""
        with self._bus.errors():
            return bool(await self._bus.run(_SPEND, self._keys(code), code.id, uses))

    async def revoke(self, id_or_code: str) -> Code[T] | None:
        id = _hash(id_or_code)[:_ID_DIGITS] if _is_code(id_or_code) else id_or_code
        if code := self._read((await self._stored([id]))[0]):
            await self.spend(code, code.uses)
        return code

    async def _add(
        self, terms: T, uses: int, seconds: float, most: int | None = None
    ) -> NewCode[T] | None:
        """None if the first of its lists has `most` already."""
        secret, now = secrets.token_hex(20), now_ms()
        hashed = _hash(secret)
        new = NewCode(hashed[:_ID_DIGITS], uses, now + int(seconds * 1000), terms, secret)
        fields = ("sha256", hashed, "uses", uses, "expires_at", new.expires_at)
        arguments = (new.id, now, new.expires_at, -1 if most is None else most, *fields)
        with self._bus.errors():
            encoded = msgspec.json.encode(terms)
            added = await self._bus.run(_ADD, self._keys(new), *arguments, "terms", encoded)
        return new if added else None

    async def _listed(self, name: str) -> list[Code[T]]:
        """The first to expire first."""
        with self._bus.errors():
            ids = await self._bus.redis.zrange(self._list_key(name), 0, -1)
        found = map(self._read, await self._stored([id.decode() for id in ids]))
        return [code for code in found if code]

    async def _void(self, name: str, chosen: Callable[[Code[T]], bool] | None = None) -> int:
        codes = filter(chosen, await unless_denied(self._listed(name), []))
        return sum([await self.spend(code, code.uses) for code in codes])

    async def _stored(self, ids: Sequence[str]) -> list[dict[bytes, bytes]]:
        pipeline = self._bus.redis.pipeline(transaction=False)
        for id in ids:
            pipeline.hgetall(f"{self._prefix}code:{id}")
        with self._bus.errors():
            return list(await pipeline.execute())

    def _read(self, fields: dict[bytes, Any]) -> Code[T] | None:
        try:
            terms = msgspec.json.decode(fields[b"terms"], type=self._terms)
            id = fields[b"sha256"][:_ID_DIGITS].decode()
            return Code(id, int(fields[b"uses"]), int(fields[b"expires_at"]), terms)
        except (KeyError, ValueError, *JSON_ERRORS):
            return None

    def _keys(self, code: Code[T]) -> list[str]:
        return [f"{self._prefix}code:{code.id}", *map(self._list_key, self.lists(code.terms))]

    def _list_key(self, name: str) -> str:
        # A list may be named after a player, whose id is any text.
        return f"{self._prefix}list:{_hash(name)[:32]}"


def _hash(text: str) -> str:
    # 160 random bits need no slow hash.
    return digest(text.encode())
