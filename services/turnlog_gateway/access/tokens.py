"""Bearer tokens. Redis holds only their hashes, so neither it nor a backup can give one away."""

import asyncio
import hashlib
import hmac
import re
import secrets
import time
from collections.abc import Sequence

import msgspec
from msgspec import Struct

from turnlog.bus import Bus
from turnlog.protocol import JSON_ERRORS, Malformed, Refusal, check_name, check_text

KEY = "turnlog:gateway:tokens"
"""Hash: a token's id -> its grant and the token's SHA-256. Kept until it is revoked."""

LEASE_SECONDS = 0.5
"""How long a gateway trusts a token without asking Redis again."""

_TOKEN = re.compile(r"tl_([0-9a-f]{12})_[0-9a-f]{48}")
_is_id = re.compile(r"[0-9a-f]{12}").fullmatch


class Grant(Struct, frozen=True):
    """What a token allows: to speak for `player` alone, or to act as the operator."""

    id: str
    player: str | None
    operator: bool
    label: str
    created_at: int


class Issued(Grant, frozen=True):
    """A new token. It is shown this once."""

    token: str


class _Stored(Struct):
    grant: Grant
    sha256: str


class Tokens:
    def __init__(self, bus: Bus) -> None:
        self._bus = bus

    async def issue(self, player: str | None, *, operator: bool, label: str = "") -> Issued:
        # A player left out by mistake must not make an operator.
        if operator == (player is not None):
            raise Malformed("A token is for either a `player` or the `operator`: give one of them.")
        if player is not None:
            check_name("player", player)
        check_text("label", label, 256)
        id = secrets.token_hex(6)
        token = f"tl_{id}_{secrets.token_hex(24)}"
        grant = Grant(id, player, operator, label, time.time_ns() // 1_000_000)
        try:
            stored = msgspec.json.encode(_Stored(grant, _hash(token)))
        except UnicodeError:
            raise Malformed("The text is not valid UTF-8.") from None
        with self._bus.errors():
            await self._bus.redis.hset(KEY, id, stored)
        return Issued(id, player, operator, label, grant.created_at, token)

    async def grant_of(self, token: str) -> Grant | None:
        return (await self.grants_of([token]))[0]

    async def grants_of(self, tokens: Sequence[str]) -> list[Grant | None]:
        """In one call to Redis. None stands for a token that is wrong or revoked."""
        ids = {token: parts[1] for token in tokens if (parts := _TOKEN.fullmatch(token))}
        found = await self._bus.fields(KEY, list(ids.values())) if ids else []
        grants = {
            token: stored.grant
            for token, stored in zip(ids, map(_read, found), strict=True)
            if stored and hmac.compare_digest(stored.sha256, _hash(token))
        }
        return [grants.get(token) for token in tokens]

    async def grants(self) -> list[Grant]:
        """The oldest first."""
        with self._bus.errors():
            found = {id: _read(raw) async for id, raw in self._bus.redis.hscan_iter(KEY, count=500)}
        grants = (stored.grant for stored in found.values() if stored)
        return sorted(grants, key=lambda grant: (grant.created_at, grant.id))

    async def revoke(self, id_or_token: str) -> Grant:
        """Returns once no gateway trusts the token any more."""
        whole = _TOKEN.fullmatch(id_or_token)
        id = whole[1] if whole else id_or_token
        if not _is_id(id):
            raise Malformed("A token's id is 12 hex digits, as in the list of tokens.")
        with self._bus.errors():
            stored = _read(await self._bus.redis.hget(KEY, id))
            await self._bus.redis.hdel(KEY, id)
        if stored is None:
            raise Refusal("unknown_token", f"There is no token with the id {id}.")
        await asyncio.sleep(LEASE_SECONDS)
        return stored.grant

    async def revoked_among(self, ids: Sequence[str]) -> list[str]:
        found = await self._bus.fields(KEY, ids)
        return [id for id, stored in zip(ids, found, strict=True) if stored is None]


def _hash(token: str) -> str:
    # 192 random bits need no slow hash.
    return hashlib.sha256(token.encode()).hexdigest()


def _read(raw: bytes | None) -> _Stored | None:
    try:
        return None if raw is None else msgspec.json.decode(raw, type=_Stored)
    except JSON_ERRORS:
        return None
