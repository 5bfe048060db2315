"""Runs one task for each match that has news, so that a slow channel holds up no other."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field

from turnlog import Refusal
from turnlog.bus import BUS_ERRORS
from turnlog.protocol import ENDED, TOURNAMENTS, AnyView, log_bug
from turnlog.rules import is_bot
from turnlog.runtime import cancel
from turnlog_chat.desk import Desk
from turnlog_chat.notices import tell_match
from turnlog_chat.sheets import tell_tournament
from turnlog_chat.store import Match

LINGER_SECONDS = 2.0
"""How long news waits for a bot's answer, so that both go in one message."""

_FIRST_RETRY_SECONDS = 0.25
_LONGEST_RETRY_SECONDS = 60.0
_GONE = ("unknown_match", "archived", "damaged")

logger = logging.getLogger("turnlog.chat")

Acknowledge = Callable[[list[bytes]], Awaitable[None]]


@dataclass
class _News:
    woken: asyncio.Event = field(default_factory=asyncio.Event)
    entries: list[bytes] = field(default_factory=list)
    acknowledge: Acknowledge | None = None
    task: asyncio.Task[None] | None = None


class Announcer:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._news: dict[Match, _News] = {}
        self.watched: set[Match] = set()
        """The matches that concern this chat and whose end has not been announced."""

    def wake(
        self, match: Match, entry: bytes | None = None, acknowledge: Acknowledge | None = None
    ) -> None:
        """A feed's entry is acknowledged once everyone has been told."""
        self.watched.add(match)
        news = self._news.setdefault(match, _News())
        if entry:
            news.entries.append(entry)
            news.acknowledge = acknowledge
        news.woken.set()
        news.task = news.task or asyncio.create_task(self._attend(match, news))

    @property
    def tasks(self) -> list[asyncio.Task[None]]:
        return [news.task for news in self._news.values() if news.task]

    async def close(self) -> None:
        await cancel(*self.tasks)

    async def _attend(self, match: Match, news: _News) -> None:
        delay = _FIRST_RETRY_SECONDS
        try:
            while news.woken.is_set():
                try:
                    await self._announce(match, news)
                    delay = _FIRST_RETRY_SECONDS
                    continue
                except BUS_ERRORS as error:
                    logger.warning("%s/%s: a notice waits (%s)", *match, type(error).__name__)
                except Exception as error:
                    # Not the error's text: a platform's may hold a token, and a game's a card.
                    log_bug(f"{match.game}/{match.id}: a notice waits", error)
                await asyncio.sleep(delay)
                delay = min(2 * delay, _LONGEST_RETRY_SECONDS)
                news.woken.set()
        finally:
            del self._news[match]

    async def _announce(self, match: Match, news: _News) -> None:
        desk = self._desk
        await desk.store.watch(match)
        await desk.store.note(match)
        try:
            view, count = await self._settled(match, news)
            await (tell_tournament if match.game == TOURNAMENTS else tell_match)(desk, view)
            over = view.status in ENDED
        except Refusal as refusal:
            if refusal.code not in _GONE:
                raise
            over, count = True, len(news.entries)
        if count and news.acknowledge:
            await news.acknowledge(news.entries[:count])
            del news.entries[:count]
        if over and not news.woken.is_set():
            self.watched.discard(match)
            await desk.store.unwatch(match)

    async def _settled(self, match: Match, news: _News) -> tuple[AnyView, int]:
        """The view once no bot or host is about to act, and how many entries it covers."""
        deadline = asyncio.get_running_loop().time() + LINGER_SECONDS
        while True:
            news.woken.clear()
            count = len(news.entries)
            view = await self._desk.client.public_view(*match)
            if asyncio.get_running_loop().time() >= deadline or not await self._passing(view):
                return view, count
            with suppress(TimeoutError):
                async with asyncio.timeout_at(deadline):
                    await news.woken.wait()

    async def _passing(self, view: AnyView) -> bool:
        if view.status != "lobby":
            return is_bot(view.to_move)
        (first,) = await self._desk.client.records(view.game, view.match_id, limit=1)
        host = first.player
        if self._desk.user(host) and (host in view.awaiting or host not in view.players):
            return True  # Whoever starts a match in chat joins it next.
        return any(map(is_bot, view.awaiting))
