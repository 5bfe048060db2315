"""Runs one task for each match that has news, so that a slow channel holds up no other."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from functools import partial

from turnlog import Refusal
from turnlog.bus import BUS_ERRORS
from turnlog.protocol import ENDED, TOURNAMENTS, AnyView, log_bug
from turnlog.rules import is_bot
from turnlog.runtime import Warnings, pause, retry
from turnlog_chat.app import App
from turnlog_chat.notices.matches import notify_match
from turnlog_chat.notices.tournaments import notify_tournament
from turnlog_chat.store import Match

LINGER_SECONDS = 2.0
"""How long news waits for a bot's answer, so that both go in one message."""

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
    def __init__(self, app: App) -> None:
        self._app = app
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

    async def _attend(self, match: Match, news: _News) -> None:
        who = f"{match.game}/{match.id}: a notice"
        warnings, announce = Warnings(logger, who), partial(self._announce, match, news)

        def report(error: Exception) -> None:
            # Not the error's text: a platform's may hold a token, and a game's a card.
            if isinstance(error, BUS_ERRORS):
                warnings.warn(type(error).__name__)
            else:
                log_bug(f"{who} waits", error)

        try:
            while news.woken.is_set():
                await retry(announce, Exception, wait=0.25, up_to=60, report=report)
        finally:
            del self._news[match]

    async def _announce(self, match: Match, news: _News) -> None:
        app = self._app
        await app.store.watch(match)
        await app.store.note(match)
        try:
            view, count = await self._settled(match, news)
            await (notify_tournament if match.game == TOURNAMENTS else notify_match)(app, view)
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
            await app.store.unwatch(match)

    async def _settled(self, match: Match, news: _News) -> tuple[AnyView, int]:
        """The view once no bot or host is about to act, and how many entries it covers."""
        deadline = time.monotonic() + LINGER_SECONDS
        while True:
            news.woken.clear()
            count = len(news.entries)
            view = await self._app.client.public_view(*match)
            if time.monotonic() >= deadline or not await self._about_to_change(view):
                return view, count
            await pause(deadline - time.monotonic(), news.woken)

    async def _about_to_change(self, view: AnyView) -> bool:
        if view.status != "lobby":
            return is_bot(view.to_move)
        (first,) = await self._app.client.records(view.game, view.match_id, limit=1)
        host = first.player
        if self._app.user(host) and (host in view.awaiting or host not in view.players):
            return True  # Whoever starts a match in chat joins it next.
        return any(map(is_bot, view.awaiting))
