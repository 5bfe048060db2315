"""Reads what the workers have stored: views, logs and lists. All of it is public."""

from collections.abc import AsyncGenerator, Iterable, Iterator
from typing import Any

import msgspec
from redis.exceptions import ResponseError

from turnlog.bus.archive import Archive
from turnlog.bus.connection import Bus, is_wrong_type, sequence
from turnlog.bus.keys import CURRENT_KEYS, DATA, SEAL, Entry, Partition
from turnlog.bus.lists import Page, read_page
from turnlog.bus.portion import Portion
from turnlog.log import Log, digest
from turnlog.protocol import (
    JSON_ERRORS,
    AnyView,
    Record,
    Refusal,
    Seal,
    Status,
    View,
    check_slug,
)

_RECORDS_AT_ONCE = 2000

read_record = msgspec.json.Decoder(Record).decode
_read_view = msgspec.json.Decoder(AnyView).decode
_read_encoded_view = msgspec.json.Decoder(View[msgspec.Raw, Any]).decode


class Reader:
    """Needs no worker. Raises `Unavailable` when Redis does not answer, and a `Refusal` with the
    code `unknown_match`, `archived` or `damaged` for a match that it cannot give."""

    def __init__(self, bus: Bus) -> None:
        self.bus = bus
        self.archive: Archive | None = None
        """With one, archived matches are read like any other. Only the lists leave them out."""

    async def public_view(self, game: str, match_id: str, *, encoded: bool = False) -> AnyView:
        """`encoded` leaves `table` as JSON, for a service that passes it on or needs none."""
        partition = await self._partition(game, match_id)
        stored = await self._read(partition, match_id, "GET", partition.view(match_id))
        if stored is None:
            if await self._moved(partition, match_id):
                return await self.public_view(game, match_id, encoded=encoded)
            archive, head = await self._archived(partition, match_id)
            stored = await archive.view(game, match_id, head)
        try:
            view: AnyView = (_read_encoded_view if encoded else _read_view)(stored)
        except JSON_ERRORS:
            raise damaged(game, match_id, "its view is unreadable; `rebuild` remakes it") from None
        return view

    async def records(
        self, game: str, match_id: str, after: int = 0, limit: int | None = None
    ) -> list[Record]:
        """The records past a version."""
        return list(records_in(game, match_id, await self._entries(game, match_id, after, limit)))

    async def encoded_records(
        self, game: str, match_id: str, after: int = 0, limit: int | None = None
    ) -> list[bytes]:
        """Like `records`, but as they were hashed."""
        entries = await self._entries(game, match_id, after, limit)
        return [fields.get(DATA, b"") for _, fields in entries]

    async def head(self, game: str, match_id: str, version: int) -> str:
        """The hash of a version's record. A signed command covers the latest."""
        found = await self.encoded_records(game, match_id, version - 1, 1) if version > 0 else []
        if not found:
            raise Refusal("unknown_version", f"The match has no version {version}.")
        return digest(found[0])

    async def server_keys(self) -> list[str]:
        """The public keys of seals and receipts, the current one first, on the server's word."""
        with self.bus.errors():
            found = await self.bus.redis.get(CURRENT_KEYS)
        return (found or b"").decode(errors="replace").split()

    async def export(self, game: str, match_id: str) -> Log:
        # Not in one read, for which all of Redis would wait.
        log, after = Log([]), 0
        while entries := await self._entries(game, match_id, after, _RECORDS_AT_ONCE):
            part = log_of(entries)
            log.records += part.records
            log.seal = part.seal
            if len(entries) < _RECORDS_AT_ONCE:
                break
            after = sequence(entries[-1][0])
        return log

    async def export_in_chunks(
        self, game: str, match_id: str, until: int | None = None
    ) -> AsyncGenerator[bytes]:
        """The export's bytes, up to a version. Each chunk takes one short read."""
        portion, after = Portion(), 0
        while portion.more and after != until:
            count = portion.count if until is None else min(portion.count, until - after)
            if entries := portion.keep(await self._entries(game, match_id, after, count)):
                after = sequence(entries[-1][0])
                yield log_of(entries).dump()

    async def matches(
        self,
        games: str | Iterable[str],
        *,
        status: Status | Iterable[Status] | None = None,
        player: str | None = None,
        limit: int = 50,
        after: str | None = None,
    ) -> Page:
        """Matches, the newest first."""
        return await read_page(self.bus, games, status, player, limit, after)

    async def _entries(
        self, game: str, match_id: str, after: int, limit: int | None
    ) -> list[Entry]:
        partition = await self._partition(game, match_id)
        key, count = partition.log(match_id), ("COUNT", limit) if limit else ()
        entries: list[Entry] = await self._read(
            partition, match_id, "XRANGE", key, max(0, after) + 1, "+", *count
        )
        with self.bus.errors():
            if not entries and not (after and await self.bus.redis.exists(key)):
                if await self._moved(partition, match_id):
                    return await self._entries(game, match_id, after, limit)
                archive, head = await self._archived(partition, match_id)
                return await archive.entries(game, match_id, head, max(0, after), limit)
        return entries

    async def _partition(self, game: str, match_id: str) -> Partition:
        check_slug("match_id", match_id)
        if not await self.bus.known_partitions(game):
            raise missing(game, match_id, archived=False)
        return await self.bus.partition(game, match_id)

    async def _read(self, partition: Partition, match_id: str, *command: Any) -> Any:
        with self.bus.errors():
            try:
                return await self.bus.read(partition, *command)
            except ResponseError as error:
                is_wrong_type(error)
                raise damaged(
                    partition.game, match_id, f"{command[1]} has the wrong type"
                ) from None

    async def _moved(self, partition: Partition, match_id: str) -> bool:
        """Whether a restore has changed the partition count since this client learnt it."""
        await self.bus.known_partitions(partition.game, refresh=True)
        return (await self.bus.partition(partition.game, match_id)).number != partition.number

    async def _archived(self, partition: Partition, match_id: str) -> tuple[Archive, str]:
        """Where to read a match that Redis lacks, and its head. Raises if there is nowhere."""
        with self.bus.errors():
            head = await self.bus.redis.hget(partition.archived, match_id)
        if head is None or self.archive is None:
            raise missing(partition.game, match_id, archived=head is not None)
        return self.archive, head.decode(errors="replace")


def records_in(game: str, match_id: str, entries: list[Entry]) -> Iterator[Record]:
    try:
        for _, fields in entries:
            yield read_record(fields.get(DATA, b""))
    except JSON_ERRORS:
        raise damaged(game, match_id, "a record cannot be read") from None


def log_of(entries: list[Entry]) -> Log:
    """A log from its stream's entries. A seal that cannot be read counts as none."""
    try:
        seal = msgspec.json.decode(entries[-1][1][SEAL], type=Seal)
    except (KeyError, *JSON_ERRORS):
        seal = None
    return Log([fields.get(DATA, b"") for _, fields in entries], seal)


def missing(game: str, match_id: str, archived: bool) -> Refusal:
    if archived:
        return Refusal("archived", f"{game}/{match_id} has ended and was moved to the archive.")
    return Refusal("unknown_match", f"There is no match {game}/{match_id}.")


def damaged(game: str, match_id: str, why: str) -> Refusal:
    return Refusal("damaged", f"The stored match {game}/{match_id} is damaged: {why}.")
