"""Follows the games' feeds with a consumer group, and wakes the announcer.

The feed only says which match has news; what is told comes from its log. So where the feed cannot
be trusted (at a start, or after a gap) it is enough to wake every match that may have news.
"""

import logging

from redis.exceptions import ResponseError

from turnlog.bus import BLOCK_MS, BUS_ERRORS, DATA, Entry, Partition, read_record, sequence
from turnlog.protocol import JSON_ERRORS, Status
from turnlog.runtime import Warnings, now_ms, retry
from turnlog_chat.app import App
from turnlog_chat.notices.announcer import Announcer
from turnlog_chat.store import Match

_CONSUMER = "bot"
_CHUNK = 500
_RETRY_SECONDS = 1.0

logger = logging.getLogger("turnlog.chat")


class FeedReader:
    """One partition's."""

    def __init__(self, app: App, announcer: Announcer, partition: Partition) -> None:
        self._app, self._announcer, self._partition = app, announcer, partition
        self._bus = app.client.bus
        self._group = f"chat-{app.platform.name}"
        self._ours = f'"{app.player_prefix}'.encode()
        self._last = 0
        self._warnings = Warnings(logger, f"{partition}: the chat")

    async def join_group(self) -> None:
        """A new group starts at the end: old matches are no news, and a sweep finds open ones."""
        redis, feed = self._bus.redis, self._partition.feed
        groups = await redis.xinfo_groups(feed) if await redis.exists(feed) else []
        for group in groups:
            if group["name"] == self._group.encode():
                self._last = sequence(group["last-delivered-id"])
                return
        await self._mark_time(now_ms())
        try:
            await redis.xgroup_create(feed, self._group, "$", mkstream=True)
        except ResponseError as error:
            if "BUSYGROUP" not in str(error):
                raise
        await self.join_group()

    async def follow(self) -> None:
        def report(error: Exception) -> None:
            self._warnings.warn(self._bus.explain(error))

        await retry(self._follow, BUS_ERRORS, wait=_RETRY_SECONDS, report=report)

    async def _follow(self) -> None:
        await self.join_group()
        await self._sweep()
        after = b"0"
        while pending := await self._read(after):
            await self._hand_on(pending)
            after = pending[-1][0]
        self._warnings.clear()
        while True:
            if entries := await self._read(b">"):
                if sequence(entries[0][0]) != self._last + 1:
                    await self._sweep()
                self._last = sequence(entries[-1][0])
                if at := await self._hand_on(entries):
                    await self._mark_time(at)

    async def _read(self, after: bytes) -> list[Entry]:
        found = await self._bus.blocking.xreadgroup(
            self._group, _CONSUMER, {self._partition.feed: after}, _CHUNK, BLOCK_MS
        )
        return found[0][1] if found else []

    async def _hand_on(self, entries: list[Entry]) -> int:
        """Gives the time of the last record."""
        at, others = 0, []
        for entry_id, fields in entries:
            try:
                # A pending entry that was trimmed has no fields.
                raw = (fields or {}).get(DATA, b"")
                record = read_record(raw)
            except JSON_ERRORS:
                others.append(entry_id)
                continue
            at, match = record.at, Match(self._partition.game, record.match_id)
            if match in self._announcer.watched or self._ours in raw:
                self._announcer.wake(match, entry_id, self._acknowledge)
            else:
                others.append(entry_id)
        if others:
            await self._acknowledge(others)
        return at

    async def _acknowledge(self, entries: list[bytes]) -> None:
        await self._bus.redis.xack(self._partition.feed, self._group, *entries)

    async def _mark_time(self, at: int) -> None:
        await self._app.store.set_state(f"read:{self._partition}", at)

    async def _sweep(self) -> None:
        app, partition = self._app, self._partition
        since = int((await app.store.state()).get(f"read:{partition}", 0))
        for match in await app.store.watched():
            if match.game == partition.game and await self._is_mine(match):
                self._announcer.wake(match)
        # Matches that others made for our players: all open ones, and any that came and went.
        spans: dict[Status, int | str] = {"lobby": "-inf", "playing": "-inf"}
        spans |= {"finished": since or "+inf", "aborted": since or "+inf"}
        for status, oldest in spans.items():
            ids = await self._bus.redis.zrangebyscore(partition.matches(status), oldest, "+inf")
            for start in range(0, len(ids), _CHUNK):
                await self._wake_ours([each.decode() for each in ids[start : start + _CHUNK]])

    async def _is_mine(self, match: Match) -> bool:
        return (await self._bus.partition(*match)).number == self._partition.number

    async def _wake_ours(self, ids: list[str]) -> None:
        pipeline = self._bus.redis.pipeline(transaction=False)
        for match_id in ids:
            pipeline.get(self._partition.view(match_id))
        for match_id, view in zip(ids, await pipeline.execute(raise_on_error=False), strict=True):
            if isinstance(view, bytes) and self._ours in view and b'"imported_from"' not in view:
                self._announcer.wake(Match(self._partition.game, match_id))
