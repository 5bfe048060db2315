"""`match_ended` and `tournament_ended`: the results streams, past a webhook's cursors."""

from collections import deque
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import NamedTuple

import msgspec

from turnlog import Client, Refusal
from turnlog.bus import DATA, Bus, Partition, read_record, sequence
from turnlog.history import Result, as_ruled, result_of
from turnlog.members import Directory
from turnlog.protocol import JSON_ERRORS, TOURNAMENTS, Unreadable
from turnlog.tournament_messages import tournament_in
from turnlog.upkeep import stored_games
from turnlog_history.webhooks.messages import Message, message
from turnlog_history.webhooks.store import Progress, Webhook, logger

_AT_ONCE = 100
_OVERLAP_MS = 60_000
"""Allows for a Cluster whose nodes' clocks differ."""
_OF_A_TOURNAMENT = (
    *("game", "match_id", "players", "names", "scores", "ranks", "winners"),
    *("reason", "ended_at", "labels", "version", "head"),
)


class _Entry(NamedTuple):
    at: int
    id: str
    stream: str
    record: bytes


class Endings:
    def __init__(self, client: Client, hook: Webhook, progress: Progress) -> None:
        self._client, self._hook, self._progress = client, hook, progress
        self._waiting: deque[_Entry] = deque()

    async def first(self, now: int) -> tuple[int, Message] | None:
        """The oldest that is not delivered, and since when it has waited."""
        while self._waiting or await self._read_on(now):
            entry = self._waiting[0]
            try:
                return entry.at, await _message_of(self._client, entry.record)
            except (Unreadable, *JSON_ERRORS):
                logger.error("Entry %s of %s is no result: passed over.", entry.id, entry.stream)
                await self.done()
        return None

    async def done(self) -> None:
        """The first has been delivered."""
        entry = self._waiting[0]
        await self._progress.move_cursors({entry.stream: entry.id})
        self._waiting.popleft()

    async def backlog(self) -> AsyncIterator[int]:
        """Since when each has waited."""
        bus = self._client.bus
        for partition, after in (await self._places()).values():
            while entries := await bus.entries(partition, partition.results, after, _AT_ONCE):
                after = entries[-1][0].decode()
                for id, _ in entries:
                    yield sequence(id)

    async def _read_on(self, now: int) -> bool:
        found = []
        for stream, (partition, after) in (await self._places()).items():
            entries = await self._client.bus.entries(partition, partition.results, after, _AT_ONCE)
            found += [
                _Entry(sequence(id), id.decode(), stream, fields.get(DATA, b""))
                for id, fields in entries
            ]
        # What came while the streams were read could overtake an entry in one that was read first.
        settled = sorted((entry for entry in found if entry.at < now), key=lambda entry: entry.at)
        self._waiting.extend(settled[:_AT_ONCE])
        return bool(self._waiting)

    async def _places(self) -> dict[str, tuple[Partition, str]]:
        streams = await _streams(self._client.bus, self._hook)
        cursors = await self._progress.cursors()
        if new := streams.keys() - cursors.keys():
            # A new game, or a restore to other partitions. Delivery goes by time, so all that is
            # well before the latest cursor has been delivered.
            latest = max((sequence(id.encode()) for id in cursors.values()), default=0)
            starts = dict.fromkeys(new, f"{max(self._hook.created_at - 1, latest - _OVERLAP_MS)}-0")
            await self._progress.move_cursors(starts, cursors.keys() - streams.keys())
            cursors |= starts
        return {stream: (partition, cursors[stream]) for stream, partition in streams.items()}


async def present_ends(bus: Bus, hook: Webhook) -> dict[str, str]:
    """The cursors that a new webhook starts with."""
    ends = {}
    for stream, partition in (await _streams(bus, hook)).items():
        last = await bus.redis.xrevrange(partition.results, count=1)
        ends[stream] = last[0][0].decode() if last else "0-0"
    return ends


async def _streams(bus: Bus, hook: Webhook) -> dict[str, Partition]:
    return {
        f"{partition}/{len(partitions)}": partition
        for game, partitions in (await stored_games(bus)).items()
        if _event(game) in hook.events
        for partition in partitions
    }


def _event(game: str) -> str:
    return "tournament_ended" if game == TOURNAMENTS else "match_ended"


async def _message_of(client: Client, last: bytes) -> Message:
    record, first = read_record(last), None
    with suppress(Refusal):  # It was archived meanwhile.
        first = msgspec.json.encode(*await client.records(record.game, record.match_id, limit=1))
    result = result_of(last, first)
    result = as_ruled(result, await _is_set_aside(client, result))
    names = await Directory(client.bus).names(result.players)
    result.names = [names.get(player, player) for player in result.players]
    ending = message(_event(result.game), result.ended_at, result)
    if result.game != TOURNAMENTS:
        return ending
    standings = (record.event("standings_settled") or {}).get("standings", [])
    entered = {standing["player"]: standing["name"] for standing in standings}
    result.names = [names.get(player) or entered.get(player, player) for player in result.players]
    data = {field: getattr(result, field) for field in _OF_A_TOURNAMENT}
    return ending._replace(data=data | {"standings": standings})


async def _is_set_aside(client: Client, result: Result) -> bool:
    if result.tournament is None:
        return False
    try:
        tournament = tournament_in(await client.public_view(TOURNAMENTS, result.tournament))
    except (Refusal, *JSON_ERRORS):
        return False
    return tournament.settings.game == result.game and any(
        table.sets_aside(attempt)
        for played in tournament.rounds
        for table in played.tables
        for attempt in table.matches
        if attempt.match_id == result.match_id
    )
