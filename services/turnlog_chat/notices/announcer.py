"""Runs one task for each match that has news, so that a slow channel holds up no other."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from functools import partial

from turnlog import Refusal
from turnlog.protocol import ENDED, TOURNAMENTS, AnyView
from turnlog.reminders import Reminder, next_reminder
from turnlog.rules import is_bot
from turnlog.runtime import cancel, pause, retry
from turnlog_chat.app import App
from turnlog_chat.notices.audiences import FIRST_WAIT_SECONDS, LONGEST_WAIT_SECONDS, Audiences, Job
from turnlog_chat.notices.matches import notify_channel, notify_player
from turnlog_chat.notices.reminders import remind
from turnlog_chat.notices.tournaments import followers, notify_follower
from turnlog_chat.presenters.tournament import TournamentPresenter
from turnlog_chat.store import Match

LINGER_SECONDS = 2.0
"""How long news waits for a bot's answer, so that both go in one message."""

_LONGEST_SLEEP_SECONDS = 3600
"""A timer stands still while its machine sleeps, and a deadline does not."""
_GONE = ("unknown_match", "archived", "unavailable", "damaged")
"""`unavailable` is an archived match, while history is down."""
_CHANNEL = "channel"

Acknowledge = Callable[[list[bytes]], Awaitable[None]]


class _News:
    def __init__(self, match: Match) -> None:
        self.woken = asyncio.Event()
        self.audiences = Audiences(f"{match.game}/{match.id}: a notice", self.woken.set)
        self.entries: list[bytes] = []
        self.acknowledge: Acknowledge | None = None
        self.task: asyncio.Task[None] | None = None


class Announcer:
    def __init__(self, app: App) -> None:
        self._app = app
        self._news: dict[Match, _News] = {}
        self._alarms: dict[Match, asyncio.TimerHandle] = {}
        self.watched: set[Match] = set()
        """The matches that concern this chat and whose end has not been announced."""

    def wake(
        self, match: Match, entry: bytes | None = None, acknowledge: Acknowledge | None = None
    ) -> None:
        """A feed's entry is acknowledged once everyone has been told."""
        self.watched.add(match)
        news = self._news[match] = self._news.get(match) or _News(match)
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
        for alarm in self._alarms.values():
            alarm.cancel()

    async def _attend(self, match: Match, news: _News) -> None:
        try:
            while news.woken.is_set() or news.audiences.busy:
                await news.woken.wait()
                await retry(
                    partial(self._announce, match, news),
                    Exception,
                    wait=FIRST_WAIT_SECONDS,
                    up_to=LONGEST_WAIT_SECONDS,
                    report=news.audiences.report,
                )
        finally:
            del self._news[match]
            await news.audiences.close()

    async def _announce(self, match: Match, news: _News) -> None:
        app = self._app
        if alarm := self._alarms.pop(match, None):
            alarm.cancel()
        await app.store.watch(match)
        await app.store.register(match)
        try:
            view, count = await self._settled(match, news)
            if not await self._tell(view, news.audiences):
                return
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

    async def _tell(self, view: AnyView, audiences: Audiences) -> bool:
        """False if someone has yet to be told."""
        app = self._app

        async def tell(audience: str, job: Job) -> bool:
            return await audiences.run(audience, partial(_unless_gone, job))

        if view.game == TOURNAMENTS:
            if not (channels := await followers(app, view)):
                return True
            notify = partial(notify_follower, app, await TournamentPresenter.of(app, view))
            return all(await asyncio.gather(*(tell(c, partial(notify, c)) for c in channels)))
        told = [await tell(_CHANNEL, partial(notify_channel, app, view))]
        stuck = audiences.is_failing(_CHANNEL)
        for player in filter(app.user, view.players):
            told.append(await tell(player, partial(notify_player, app, view, player, stuck)))
        if reminder := await self._reminder_due(view):
            for player in filter(app.user, reminder.players):
                told.append(await tell(player, partial(remind, app, view, reminder, player)))
        return all(told)

    async def _reminder_due(self, view: AnyView) -> Reminder | None:
        """Sets an alarm for one that is still to come. A restart wakes every open match."""
        app, match = self._app, Match(view.game, view.match_id)
        if not any(map(app.user, (view.to_move, *view.awaiting))):
            return None
        reminder = await next_reminder(app.client, view)
        if reminder is None or (seconds := reminder.due_at / 1000 - time.time()) <= 0:
            return reminder
        seconds = min(seconds, _LONGEST_SLEEP_SECONDS)
        self._alarms[match] = asyncio.get_running_loop().call_later(seconds, self.wake, match)
        return None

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


async def _unless_gone(job: Job) -> None:
    try:
        await job()
    except Refusal as refusal:
        if refusal.code not in _GONE:
            raise
