"""Bearer tokens. Redis holds only their hashes, so neither it nor a backup can give one away."""

import asyncio
import hmac
import re
import secrets
import time
from collections.abc import Sequence
from math import inf

import msgspec
from msgspec import UNSET, Struct, UnsetType

from turnlog.bus import Bus
from turnlog.log import digest
from turnlog.members import Club, unless_denied
from turnlog.protocol import JSON_ERRORS, Malformed, Refusal, check_name, check_text
from turnlog.runtime import now_ms

KEY = "turnlog:gateway:tokens"
"""Hash: a token's id -> its grant and the token's SHA-256. Kept until it is revoked or expires."""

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
    expires_at: int | UnsetType = UNSET

    @property
    def seconds_left(self) -> float:
        return inf if self.expires_at is UNSET else self.expires_at / 1000 - time.time()


class Issued(Grant, frozen=True, kw_only=True):
    """A new token. It is shown this once."""

    token: str


class _Stored(Struct, omit_defaults=True):
    grant: Grant
    sha256: str
    origin: str | None = None
    """The id of the first token in the line of login links that led to this one."""


class Tokens:
    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._club = Club(bus)

    async def issue(
        self,
        player: str | None,
        *,
        operator: bool,
        label: str = "",
        expires_at: int | None = None,
        origin: str | None = None,
    ) -> Issued:
        # A player left out by mistake must not make an operator.
        if operator == (player is not None):
            raise Malformed("A token is for either a `player` or the `operator`: give one of them.")
        if player is not None:
            check_name("player", player)
        check_text("label", label, 256)
        id = secrets.token_hex(6)
        token = f"tl_{id}_{secrets.token_hex(24)}"
        grant = Grant(id, player, operator, label, now_ms(), expires_at or UNSET)
        try:
            stored = msgspec.json.encode(_Stored(grant, _hash(token), origin))
        except UnicodeError:
            raise Malformed("The text is not valid UTF-8.") from None
        if player is not None:
            await unless_denied(self._club.directory.reserve([player]), None)
        with self._bus.errors():
            await self._bus.redis.hset(KEY, id, stored)
        # Only now, so that a ban at the same moment either finds the token or is found.
        if player is not None and await self._club.banned.has(player):
            await self.drop([grant])
            raise Refusal("forbidden", f"{player} is banned.")
        return Issued(*msgspec.structs.astuple(grant), token=token)

    async def grants_of(self, tokens: Sequence[str]) -> list[Grant | None]:
        """In one call to Redis. None stands for a token that is wrong, revoked or expired."""
        ids = {token: parts[1] for token in tokens if (parts := _TOKEN.fullmatch(token))}
        found = await self._bus.fields(KEY, list(ids.values())) if ids else []
        grants = {
            token: stored.grant
            for token, stored in zip(ids, map(_valid, found), strict=True)
            if stored and hmac.compare_digest(stored.sha256, _hash(token))
        }
        return [grants.get(token) for token in tokens]

    async def find(self, id: str) -> Grant | None:
        with self._bus.errors():
            stored = _valid(await self._bus.redis.hget(KEY, id))
        return stored.grant if stored else None

    async def origin_of(self, id: str) -> str:
        """The first token in its line of login links, which may be itself."""
        with self._bus.errors():
            stored = _read(await self._bus.redis.hget(KEY, id))
        return (stored and stored.origin) or id

    async def grants(self, player: str | None = None) -> list[Grant]:
        """Everyone's or one player's, the oldest first. Sweeps out those that have expired."""
        grants = [stored.grant for stored in await self._all()]
        await self.drop([grant for grant in grants if grant.seconds_left <= 0])
        kept = (each for each in grants if each.seconds_left > 0 and player in (None, each.player))
        return sorted(kept, key=lambda grant: (grant.created_at, grant.id))

    async def revoke(self, id_or_token: str, owner: str | None = None) -> Grant:
        """Returns once no gateway trusts the token any more. With `owner`, only one of theirs.
        Without, the later ones of its line go too, or a thief could stay by a login link."""
        whole = _TOKEN.fullmatch(id_or_token)
        id = whole[1] if whole else id_or_token
        if not _is_id(id):
            raise Malformed("A token's id is 12 hex digits, as in the list of tokens.")
        grant = await self.find(id)
        if grant is None or owner not in (None, grant.player):
            raise Refusal("unknown_token", f"There is no token with the id {id}.")
        origin = await self.origin_of(id)
        await self.drop([grant])
        if grant.player is not None:
            gone = {id}
            while owner is None and (heirs := await self._heirs(origin, grant.created_at)):
                await self.drop(heirs)
                gone.update(each.id for each in heirs)
            await self._club.logins.void(grant.player)
            await self._club.invitations.void(grant.player, lambda c: c.terms.token_id in gone)
        await asyncio.sleep(LEASE_SECONDS)
        return grant

    async def revoke_all(self, player: str) -> list[Grant]:
        """All of a player's tokens and pending codes."""
        revoked: list[Grant] = []
        while True:  # Until the lease has run out, a token may still beget another.
            await self._club.logins.void(player)
            await self._club.invitations.void(player)
            if not (grants := await self.grants(player)):
                return revoked
            await self.drop(grants)
            revoked += grants
            await asyncio.sleep(LEASE_SECONDS)

    async def drop(self, grants: Sequence[Grant]) -> None:
        """Gateways may trust them for one more lease."""
        if grants:
            with self._bus.errors():
                await self._bus.redis.hdel(KEY, *(grant.id for grant in grants))

    async def revoked_among(self, ids: Sequence[str]) -> list[str]:
        """Or expired."""
        found = await self._bus.fields(KEY, ids)
        return [id for id, raw in zip(ids, found, strict=True) if _valid(raw) is None]

    async def _heirs(self, origin: str, since: int) -> list[Grant]:
        """By date, since the tokens that linked them may be gone."""
        line = (stored.grant for stored in await self._all() if stored.origin == origin)
        return [grant for grant in line if grant.created_at >= since]

    async def _all(self) -> list[_Stored]:
        with self._bus.errors():
            found = {id: _read(raw) async for id, raw in self._bus.redis.hscan_iter(KEY, count=500)}
        return [stored for stored in found.values() if stored]


def in_seconds(seconds: int) -> int:
    """That time, in milliseconds since 1970."""
    return now_ms() + 1000 * seconds


def _hash(token: str) -> str:
    # 192 random bits need no slow hash.
    return digest(token.encode())


def _valid(raw: bytes | None) -> _Stored | None:
    stored = _read(raw)
    return stored if stored and stored.grant.seconds_left > 0 else None


def _read(raw: bytes | None) -> _Stored | None:
    try:
        return None if raw is None else msgspec.json.decode(raw, type=_Stored)
    except JSON_ERRORS:
        return None
