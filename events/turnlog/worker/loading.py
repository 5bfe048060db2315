"""Reads stored matches, a page at a time, so that no log is long enough to starve the lease."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, nullcontext, suppress
from typing import Any

import msgspec

from turnlog.bus import DATA, Bus, Entry, Partition, damaged, is_wrong_type, missing
from turnlog.log import Handler, Ledger, Referee, Refused, Secret, Signer, revealed
from turnlog.protocol import JSON_ERRORS, Refusal, Unreadable

_PAGE = 200
_TAMPERED = "records were added to its log or taken from it"

Step = Callable[[], AbstractAsyncContextManager[None]]

logger = logging.getLogger("turnlog.worker")


class Loader:
    def __init__(self, bus: Bus, partition: Partition, handler: Handler, signer: Signer) -> None:
        self._bus = bus
        self._partition = partition
        self._handler = handler
        self._signer = signer

    async def find(self, match_ids: list[str]) -> dict[str, Referee | Refusal | None]:
        """Each match's referee, or why it has none. A match with no secret has ended, and is
        not loaded: it gets None."""
        partition = self._partition
        pipeline = self._bus.redis.pipeline()
        # One plain read sorts out the new ids, which are most of those that are not cached.
        for match_id in match_ids:
            pipeline.exists(partition.log(match_id))
            pipeline.get(partition.secret(match_id))
        pipeline.hmget(partition.archived, match_ids)
        *found, archived = await pipeline.execute(raise_on_error=False)
        if is_wrong_type(archived):
            archived = [None] * len(match_ids)
        loaded: dict[str, Referee | Refusal | None] = {}
        stored = {}
        for match_id, exists, secret, gone in zip(
            match_ids, found[::2], found[1::2], archived, strict=True
        ):
            if not is_wrong_type(exists) and exists:
                loaded[match_id] = None
                if secret is not None:
                    stored[match_id] = b"" if is_wrong_type(secret) else secret
            elif gone:
                loaded[match_id] = missing(partition.game, match_id, archived=True)
            elif is_wrong_type(secret) or secret:
                loaded[match_id] = self._damaged(match_id, "its log is missing")
            else:
                loaded[match_id] = Referee(self._handler, match_id, self._signer)
        return loaded | (await self._load(stored, nullcontext) if stored else {})

    async def ended(self, match_id: str, step: Step) -> Referee | Refusal | None:
        """A match that `find` passed over. None if its log has gone since."""
        if not await self._bus.redis.exists(self._partition.log(match_id)):
            return None
        return (await self._load({match_id: b""}, step))[match_id]

    async def records(self, match_id: str, first: int, last: int) -> list[bytes]:
        """Raises `Unreadable` if the log no longer holds them."""
        pipeline = self._bus.redis.pipeline()
        pipeline.xrange(self._partition.log(match_id), first, last)
        (entries,) = await pipeline.execute(raise_on_error=False)
        return _records(entries, first, last)

    async def advance(self, ledger: Ledger, version: int, step: Step = nullcontext) -> None:
        """Reads on to that version. Raises `Unreadable`."""
        while ledger.version < version:
            async with step():
                last = min(version, ledger.version + _PAGE)
                for record in await self.records(ledger.match_id, ledger.version + 1, last):
                    ledger.read(record)

    async def _load(self, secrets: dict[str, bytes], step: Step) -> dict[str, Referee | Refusal]:
        pipeline = self._bus.redis.pipeline()
        for match_id in secrets:
            pipeline.xinfo_stream(self._partition.log(match_id))
            pipeline.xrange(self._partition.log(match_id), count=_PAGE)
            pipeline.xrange(self._partition.refused(match_id))
        found = iter(await pipeline.execute(raise_on_error=False))
        loaded: dict[str, Referee | Refusal] = {}
        for (match_id, secret), info, page, refused in zip(
            secrets.items(), found, found, found, strict=True
        ):
            try:
                async with step():
                    ledger = self._begin(match_id, secret, info, page)
                await self.advance(ledger, info["length"], step)
                referee = loaded[match_id] = Referee(self._handler, match_id, self._signer)
                referee.load(ledger, _refusals(refused))
            except Unreadable as error:
                loaded[match_id] = self._damaged(match_id, str(error))
            await asyncio.sleep(0)
        return loaded

    def _begin(self, match_id: str, stored_secret: bytes, info: Any, page: Any) -> Ledger:
        if is_wrong_type(info) or is_wrong_type(page):
            raise Unreadable("its log is not a stream")
        if not info["length"] or info["last-generated-id"] != b"%d-0" % info["length"]:
            raise Unreadable(_TAMPERED)
        records = _records(page[: info["length"]], 1, min(info["length"], _PAGE))
        last = info["last-entry"][1].get(DATA, b"")
        try:
            secret = revealed(self._handler, last) or msgspec.json.decode(
                stored_secret, type=Secret
            )
        except JSON_ERRORS:
            raise Unreadable("its secret is missing or unreadable") from None
        return Ledger.load(self._handler, match_id, records, secret)

    def _damaged(self, match_id: str, why: str) -> Refusal:
        refusal = damaged(self._partition.game, match_id, why)
        logger.error("%s", refusal)
        return refusal


def _records(entries: list[Entry], first: int, last: int) -> list[bytes]:
    ids = [b"%d-0" % version for version in range(first, last + 1)]
    if is_wrong_type(entries) or [entry_id for entry_id, _ in entries] != ids:
        raise Unreadable(_TAMPERED)
    return [fields.get(DATA, b"") for _, fields in entries]


def _refusals(entries: list[Entry]) -> list[Refused]:
    refusals = []
    for _, fields in [] if is_wrong_type(entries) else entries:
        with suppress(*JSON_ERRORS):
            refusals.append(msgspec.json.decode(fields.get(DATA, b""), type=Refused))
    return refusals
