"""One player's stream of notices: first what is due now, then what the feeds bring.

Its ids are positions in the feeds. While the due ones are still going out, an id also names the
last of them after an `@`, so that a stream cut even there resumes exactly.
"""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing
from copy import deepcopy

from turnlog.bus import Turn
from turnlog.protocol import Unavailable
from turnlog.runtime import RETRY_SECONDS
from turnlog_gateway.streams.notices import Mailbox, Notice, Notifier
from turnlog_gateway.streams.position import Position, position_now, read_position, write_position
from turnlog_gateway.streams.sse import Source, bookmark, event


class _Gap(Exception):
    """The feed no longer holds what came after the position."""


class TurnStream:
    def __init__(
        self, notifier: Notifier, player: str, now: Position, last_id: str | None, turn: Turn
    ) -> None:
        self._turn = turn
        self._notifier = notifier
        self._player = player
        self._mailbox = Mailbox()
        self._idle = False
        written, midway, told = (last_id or "").partition("@")
        self._position = read_position(written, now) if last_id else now
        self._told = told if midway or not last_id else None
        """The last due match told so far. None once all have been."""

    @property
    def id(self) -> str:
        return write_position(self._position) + ("" if self._told is None else f"@{self._told}")

    def heartbeat(self) -> bytes:
        """Keeps an idle player's position fresh, so that the feed is not trimmed past it."""
        if not self._idle or self._mailbox.notices or self._mailbox.stale:
            return b""
        for game, handed_out in self._notifier.position.items():
            for number, sequence in handed_out.items():
                self._position[game][number] = max(sequence, self._position[game].get(number, 0))
        return bookmark(self.id)

    async def events(self) -> Source:
        mailbox = self._mailbox
        with self._notifier.listening(self._player, mailbox):
            while True:
                if mailbox.stale:
                    mailbox.stale = False
                    mailbox.notices.clear()
                    try:
                        async with aclosing(self._catch_up()) as chunks:
                            async for chunk in chunks:
                                yield chunk
                    except Unavailable:
                        mailbox.stale = True
                        await asyncio.sleep(RETRY_SECONDS)
                elif mailbox.notices:
                    partition, sequence, notice = mailbox.notices.popleft()
                    if sequence > self._position[notice.game].get(partition, 0):
                        self._position[notice.game][partition] = sequence
                        yield event(notice, self.id, notice.type)
                else:
                    mailbox.woken.clear()
                    self._idle = True
                    await mailbox.woken.wait()
                    self._idle = False

    async def _catch_up(self) -> Source:
        try:
            if self._told is not None:
                for notice in await self._due_after(self._told):
                    self._told = notice.match
                    yield event(notice, self.id, notice.type)
                self._told = None
            async with aclosing(self._since(self._position)) as notices:
                async for notice in notices:
                    yield event(notice, self.id, notice.type)
            yield bookmark(self.id)
        except _Gap:
            self._position = await self._now()
            self._told, self._mailbox.stale = "", True
            yield event({"type": "gap"}, self.id, "gap")

    async def _now(self) -> Position:
        async with self._turn():
            return await position_now(self._notifier.client, self._notifier.games)

    async def _due_after(self, told: str) -> list[Notice]:
        """Leaves out matches that the feed will bring, so that none is told twice."""
        async with self._turn():
            due = await self._notifier.due(self._player)
        coming = {notice.match async for notice in self._since(deepcopy(self._position))}
        return [notice for notice in due if notice.match > told and notice.match not in coming]

    async def _since(self, position: Position) -> AsyncGenerator[Notice]:
        """Moves `position` to the feeds' present ends."""
        client = self._notifier.client
        for game, ends in (await self._now()).items():
            seen = position[game]
            if any(seen.get(number, 0) > end for number, end in ends.items()):
                raise _Gap
            behind = {number for number, end in ends.items() if seen.get(number, 0) < end}
            if not behind:
                continue
            async with aclosing(client.feed(game, seen, each_read=self._turn)) as feed:
                async for entry in feed:
                    if entry.missed:
                        raise _Gap
                    concerned = await self._notifier.notices_in(entry.record, self._turn)
                    seen[entry.partition] = entry.sequence
                    for player, notice in concerned:
                        if player == self._player:
                            yield notice
                    if entry.sequence >= ends[entry.partition]:
                        behind.discard(entry.partition)
                    if not behind:
                        break
