"""The grants of the tokens in use, held in memory so that a busy player costs Redis no lookup."""

from collections.abc import Awaitable, Callable, Sequence
from time import monotonic

from turnlog_gateway.access.batcher import Batcher
from turnlog_gateway.access.tokens import LEASE_SECONDS, Grant


class Grants:
    """A grant is good for `LEASE_SECONDS` from when Redis was last asked for it, or until it
    expires."""

    def __init__(self, fetch: Callable[[Sequence[str]], Awaitable[list[Grant | None]]]) -> None:
        self._fetch = fetch
        self._lookups = Batcher(self._confirm)
        self._leases: dict[str, tuple[Grant, float]] = {}
        self._used: set[str] = set()

    async def of(self, token: str) -> Grant | None:
        if (lease := self._leases.get(token)) and monotonic() < lease[1]:
            self._used.add(token)
            return lease[0]
        return await self._lookups.get(token)

    async def renew(self) -> None:
        """Extends the leases that were used since the last call, and drops those that ran out."""
        now, used, self._used = monotonic(), self._used, set()
        self._leases = {token: lease for token, lease in self._leases.items() if now < lease[1]}
        await self._confirm(list(used))

    async def close(self) -> None:
        await self._lookups.close()

    async def _confirm(self, tokens: Sequence[str]) -> list[Grant | None]:
        until = monotonic() + LEASE_SECONDS
        grants = await self._fetch(tokens)
        for token, grant in zip(tokens, grants, strict=True):
            if grant:
                self._leases[token] = grant, min(until, monotonic() + grant.seconds_left)
        return grants
