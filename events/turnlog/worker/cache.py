"""The matches that a partition's owner has in memory, and their loading from Redis."""

import asyncio
import logging
from collections import OrderedDict
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import msgspec

from turnlog.bus import DATA, Bus, Entry, Partition, damaged, is_wrong_type, missing
from turnlog.log import Handler, Referee, Refused, Secret, Signer, revealed
from turnlog.protocol import ENDED, JSON_ERRORS, Refusal, Unreadable

OPEN_MATCHES_CACHED = 4000
ENDED_MATCHES_CACHED = 100
_LOADED_AT_ONCE = 50

logger = logging.getLogger("turnlog.worker")


class Cache:
    """Ended matches are kept apart, so that looking through old ones evicts no live one."""

    def __init__(self, bus: Bus, partition: Partition, handler: Handler, signer: Signer) -> None:
        self._bus = bus
        self._partition = partition
        self._handler = handler
        self._signer = signer
        self._open: OrderedDict[str, Referee] = OrderedDict()
        self._ended: OrderedDict[str, Referee] = OrderedDict()

    def __len__(self) -> int:
        return len(self._open) + len(self._ended)

    def clear(self) -> None:
        self._open.clear()
        self._ended.clear()

    async def take(self, match_ids: Iterable[str]) -> dict[str, Referee | Refusal]:
        """Each match's referee, or why it has none. They leave the cache until `keep`, so that
        no failure in between can leave behind a state that Redis does not hold."""
        taken: dict[str, Referee | Refusal] = {}
        absent = []
        for match_id in match_ids:
            if referee := self._open.pop(match_id, None) or self._ended.pop(match_id, None):
                taken[match_id] = referee
            else:
                absent.append(match_id)
        for start in range(0, len(absent), _LOADED_AT_ONCE):
            taken |= await self._load(absent[start : start + _LOADED_AT_ONCE])
        return taken

    def keep(self, referees: Iterable[Referee]) -> None:
        for referee in referees:
            referee.mark_saved()
            if referee.listing is not None:
                home = self._ended if referee.listing.status in ENDED else self._open
                home[referee.match_id] = referee
        for home, size in ((self._open, OPEN_MATCHES_CACHED), (self._ended, ENDED_MATCHES_CACHED)):
            while len(home) > size:
                home.popitem(last=False)

    async def recall(self, referee: Referee, first: int, last: int) -> bool:
        """False if the log no longer holds those records."""
        pipeline = self._bus.redis.pipeline()
        pipeline.xrange(self._partition.log(referee.match_id), first, last)
        (entries,) = await pipeline.execute(raise_on_error=False)
        if is_wrong_type(entries) or len(entries) != last - first + 1:
            return False
        referee.recall(first, _data(entries))
        return True

    async def _load(self, match_ids: list[str]) -> dict[str, Referee | Refusal]:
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
        loaded: dict[str, Referee | Refusal] = {}
        stored = {}
        for match_id, exists, secret, gone in zip(
            match_ids, found[::2], found[1::2], archived, strict=True
        ):
            if not is_wrong_type(exists) and exists:
                stored[match_id] = secret
            elif gone:
                loaded[match_id] = missing(partition.game, match_id, archived=True)
            elif is_wrong_type(secret) or secret:
                loaded[match_id] = self._damaged(match_id, "its log is missing")
            else:
                loaded[match_id] = Referee(self._handler, match_id, self._signer)
        return loaded | (await self._load_stored(stored) if stored else {})

    async def _load_stored(self, secrets: dict[str, Any]) -> dict[str, Referee | Refusal]:
        pipeline = self._bus.redis.pipeline()
        for match_id in secrets:
            pipeline.xrange(self._partition.log(match_id))
            pipeline.xinfo_stream(self._partition.log(match_id))
            pipeline.xrange(self._partition.refused(match_id))
        found = iter(await pipeline.execute(raise_on_error=False))
        loaded: dict[str, Referee | Refusal] = {}
        for (match_id, secret), log, info, refused in zip(
            secrets.items(), found, found, found, strict=True
        ):
            try:
                loaded[match_id] = self._restore(match_id, secret, log, info, refused)
            except Unreadable as error:
                loaded[match_id] = self._damaged(match_id, str(error))
            await asyncio.sleep(0)  # Replaying many logs must not starve the lease.
        return loaded

    def _restore(self, match_id: str, secret: Any, log: Any, info: Any, refused: Any) -> Referee:
        if is_wrong_type(log) or is_wrong_type(info):
            raise Unreadable("its log is not a stream")
        ids = [b"%d-0" % version for version in range(1, len(log) + 1)]
        if [entry_id for entry_id, _ in log] != ids or ids[-1:] != [info["last-generated-id"]]:
            raise Unreadable("records were added to its log or taken from it")
        records = _data(log)
        try:
            secret = revealed(self._handler, records[-1]) or msgspec.json.decode(
                b"" if is_wrong_type(secret) else secret or b"", type=Secret
            )
        except JSON_ERRORS:
            raise Unreadable("its secret is missing or unreadable") from None
        remembered = []
        for raw in [] if is_wrong_type(refused) else _data(refused):
            with suppress(*JSON_ERRORS):
                remembered.append(msgspec.json.decode(raw, type=Refused))
        referee = Referee(self._handler, match_id, self._signer)
        referee.load(records, secret, remembered)
        return referee

    def _damaged(self, match_id: str, why: str) -> Refusal:
        refusal = damaged(self._partition.game, match_id, why)
        logger.error("%s", refusal)
        return refusal


def _data(entries: list[Entry]) -> list[bytes]:
    return [fields.get(DATA, b"") for _, fields in entries]
