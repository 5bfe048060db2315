"""Reads what the workers have stored: views, logs and lists. All of it is public."""

import asyncio
from collections.abc import AsyncGenerator, Iterable, Iterator
from typing import Any

import msgspec
from msgspec import UNSET, Struct, UnsetType
from redis.exceptions import ResponseError

from turnlog.bus.archive import Archive
from turnlog.bus.connection import Bus, sequence
from turnlog.bus.keys import CURRENT_KEYS, DATA, SEAL, Entry, Partition
from turnlog.bus.portion import Portion
from turnlog.log import Log, digest
from turnlog.protocol import (
    ENDED,
    JSON_ERRORS,
    STATUSES,
    TOURNAMENTS,
    AnyView,
    ClockView,
    Malformed,
    Record,
    Refusal,
    Seal,
    Status,
    TimeControl,
    View,
    check_slug,
    is_slug,
)

MAX_PAGE = 1000
_VIEWS_AT_ONCE = 50
_RECORDS_AT_ONCE = 2000

_Place = tuple[int, str, str]
"""In a list: when a match was created, its game and its id."""

read_record = msgspec.json.Decoder(Record).decode
_read_view = msgspec.json.Decoder(AnyView).decode
_read_encoded_view = msgspec.json.Decoder(View[msgspec.Raw, Any]).decode


class Summary(Struct):
    """A match in a list."""

    game: str
    match_id: str
    status: Status
    version: int
    players: list[str]
    to_move: str | None
    scores: list[int]
    winners: list[str]
    seats: int = 0
    labels: dict[str, str] = {}
    awaiting: list[str] = []
    imported_from: str | None = None
    created_at: int = 0
    title: str | UnsetType = UNSET
    """A tournament's, if it has one."""
    paused: bool | UnsetType = UNSET
    options: dict[str, Any] | UnsetType = UNSET
    time_control: TimeControl | UnsetType = UNSET
    deadline: int | UnsetType = UNSET
    """When the lobby lapses, or the player to move runs out of time."""

    names: dict[str, str] | UnsetType = UNSET
    """Display names by player id, in the lists of the gateway and the command line."""


class _Stored(Summary):
    """A stored view, as far as a summary needs it."""

    clock: ClockView | None = None
    table: msgspec.Raw = msgspec.Raw(b"null")


class _Title(Struct):
    title: str = ""


class _Tournament(Struct):
    settings: _Title


class Page(Struct):
    """Pass `next` as `after` for the following page. It is None on the last."""

    matches: list[Summary]
    next: str | None
    archived: bool | UnsetType = UNSET
    """True on the last page, if it may lack ended matches since some of these games' have been
    archived. History's results have them."""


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
        entries = found = await self._entries(game, match_id, 0, _RECORDS_AT_ONCE)
        while len(found) == _RECORDS_AT_ONCE:
            found = await self._entries(game, match_id, sequence(found[-1][0]), _RECORDS_AT_ONCE)
            entries = entries + found
        return log_of(entries)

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
        if not 1 <= limit <= MAX_PAGE:
            raise Malformed(f"`limit` must be from 1 to {MAX_PAGE}.")
        statuses = [status] if isinstance(status, str) else list(dict.fromkeys(status or STATUSES))
        if not set(statuses) <= set(STATUSES):
            raise Malformed(f"`status` must be one of {', '.join(STATUSES)}.")
        start = _read_cursor(after)
        partitions = [
            partition
            for game in ([games] if isinstance(games, str) else games)
            for partition in await self.bus.known_partitions(game)
        ]
        with self.bus.errors():
            found = await asyncio.gather(
                *(self._listed(each, statuses, player, start, limit + 1) for each in partitions)
            )
            homes = {
                place: home
                for home, places in zip(partitions, found, strict=True)
                for place in places
            }
            places = sorted(homes, reverse=True)[: limit + 1]
            shown, summaries = places[:limit], []
            for at in range(0, len(shown), _VIEWS_AT_ONCE):
                summaries += await self._summaries(homes, shown[at : at + _VIEWS_AT_ONCE])
        if len(places) > limit:
            return Page(summaries, ":".join(map(str, places[limit - 1])))
        lacking = not ENDED.isdisjoint(statuses) and await self._any_archived(partitions)
        return Page(summaries, None, lacking or UNSET)

    async def _any_archived(self, partitions: list[Partition]) -> bool:
        pipeline = self.bus.redis.pipeline(transaction=False)
        for partition in partitions:
            pipeline.exists(partition.archived)
        with self.bus.errors():
            return any(await pipeline.execute())

    async def _summaries(
        self, homes: dict[_Place, Partition], places: list[_Place]
    ) -> list[Summary]:
        pipeline = self.bus.redis.pipeline()
        for place in places:
            pipeline.get(homes[place].view(place[2]))
        views = await pipeline.execute(raise_on_error=False)
        found = (_summary(view, place[0]) for place, view in zip(places, views, strict=True))
        return [summary for summary in found if summary]

    async def _listed(
        self,
        partition: Partition,
        statuses: list[Any],
        player: str | None,
        start: _Place | None,
        count: int,
    ) -> list[_Place]:
        pipeline = self.bus.redis.pipeline()
        for status in statuses:
            key = partition.matches(status, player)
            if start:
                pipeline.zrangebyscore(key, start[0], start[0], withscores=True)
            newest = f"({start[0]}" if start else "+inf"
            pipeline.zrevrangebyscore(key, newest, "-inf", 0, count, withscores=True)
        places = []
        for members in await pipeline.execute(raise_on_error=False):
            if not is_wrong_type(members):
                places += [(int(at), partition.game, name.decode()) for name, at in members]
        return [place for place in places if start is None or place < start]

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


def is_wrong_type(result: object) -> bool:
    """Whether a pipeline's result is a WRONGTYPE error. Raises any other error."""
    if isinstance(result, Exception) and "WRONGTYPE" not in str(result):
        raise result
    return isinstance(result, Exception)


def missing(game: str, match_id: str, archived: bool) -> Refusal:
    if archived:
        return Refusal("archived", f"{game}/{match_id} has ended and was moved to the archive.")
    return Refusal("unknown_match", f"There is no match {game}/{match_id}.")


def damaged(game: str, match_id: str, why: str) -> Refusal:
    return Refusal("damaged", f"The stored match {game}/{match_id} is damaged: {why}.")


def _read_cursor(after: str | None) -> _Place | None:
    if after is None:
        return None
    at, _, rest = after.partition(":")
    game, _, match_id = rest.partition(":")
    if not (at.isascii() and at.isdigit() and len(at) < 17 and is_slug(match_id)):
        raise Malformed("`after` must be the `next` of an earlier page.")
    return int(at), game, match_id


def _summary(view: Any, created_at: int) -> Summary | None:
    try:
        if view is None or is_wrong_type(view):
            return None
        stored = msgspec.json.decode(view, type=_Stored)
        if stored.game == TOURNAMENTS:
            tournament = msgspec.json.decode(stored.table, type=_Tournament)
            stored.title = tournament.settings.title or UNSET
    except JSON_ERRORS:
        return None
    if stored.status == "playing" and stored.clock and stored.clock.paused:
        stored.paused = True
    if stored.clock and stored.clock.deadline:
        stored.deadline = stored.clock.deadline
    stored.created_at = created_at
    return Summary(*(getattr(stored, field) for field in Summary.__struct_fields__))
