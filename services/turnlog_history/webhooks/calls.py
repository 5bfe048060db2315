"""`turn` and `deadline_near`. They are worked out from a match as it stands just before each
try, so a stale one is never sent, and a gap in the feed loses none."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import aclosing

from turnlog import Client, Refusal
from turnlog.bus import open_matches
from turnlog.protocol import TOURNAMENTS, AnyView
from turnlog.reminders import next_reminder
from turnlog.rules import is_bot
from turnlog.runtime import cancel
from turnlog.upkeep import stored_games
from turnlog_history.webhooks.messages import Call, Message, message
from turnlog_history.webhooks.store import Progress, Webhook

_NEW_GAMES_SECONDS = 1.0


class Calls:
    """A match is named `GAME/MATCH_ID` here."""

    def __init__(self, client: Client, hook: Webhook, progress: Progress) -> None:
        self._client, self._hook, self._progress = client, hook, progress
        self.caught_up = asyncio.Event()
        self._agenda: dict[str, int] = {}
        """A match -> the earliest time at which it may owe a message."""
        self._told_when_done: tuple[str, list[str]] = ("", [])

    async def first(self, now: int) -> tuple[int, Message] | None:
        """The oldest that is due and not delivered, and since when it has waited."""
        while self._agenda:
            match = min(self._agenda, key=self._agenda.__getitem__)
            if self._agenda[match] > now:
                break
            since = self._agenda.pop(match)
            owed, told = await self._owed(match, now)
            if owed:
                self._note(match, owed[0].at)
                if owed[0].at <= since:
                    self._told_when_done = match, [*told, owed[0].id]
                    return owed[0].at, owed[0]
        return None

    async def done(self) -> None:
        """The first has been delivered."""
        await self._progress.set_told(*self._told_when_done)

    async def backlog(self, now: int) -> AsyncIterator[int]:
        """Since when each has waited."""
        async for match in open_matches(self._client, await self._games()):
            owed, _ = await self._owed(f"{match.game}/{match.match_id}", now)
            for each in owed:
                if each.at <= now:
                    yield each.at

    async def watch(self, wake: Callable[[], None]) -> None:
        """Keeps the agenda, for ever, for every game that is or comes to be served."""
        following: dict[str, asyncio.Task[None]] = {}
        try:
            while True:
                for game in await self._games():
                    if game not in following:
                        position = await self._catch_up(game)
                        following[game] = asyncio.create_task(self._follow(game, position, wake))
                    elif following[game].done():
                        following[game].result()
                self.caught_up.set()
                await asyncio.sleep(_NEW_GAMES_SECONDS)
        finally:
            await cancel(*following.values())

    async def _games(self) -> list[str]:
        if not {"turn", "deadline_near"} & set(self._hook.events):
            return []
        return [game for game in await stored_games(self._client.bus) if game != TOURNAMENTS]

    async def _catch_up(self, game: str) -> dict[int, int]:
        # The feed's end is noted before the lists are read, so that nothing falls between them.
        await self._client.bus.known_partitions(game, refresh=True)
        position = await self._client.feed_position(game)
        await self._sweep(game)
        return position

    async def _follow(self, game: str, position: dict[int, int], wake: Callable[[], None]) -> None:
        async with aclosing(self._client.feed(game, position)) as feed:
            async for entry in feed:
                if entry.missed:
                    await self._sweep(game)
                self._note(f"{game}/{entry.record.match_id}", entry.record.at)
                wake()

    async def _sweep(self, game: str) -> None:
        found = [f"{game}/{each.match_id}" async for each in open_matches(self._client, [game])]
        # Also those that may have ended unseen, so that their marks are cleared.
        told = [each for each in await self._progress.told_matches() if each.startswith(f"{game}/")]
        self._agenda |= dict.fromkeys((*found, *told), 0)

    def _note(self, match: str, at: int) -> None:
        self._agenda[match] = min(at, self._agenda.get(match, at))

    async def _owed(self, match: str, now: int) -> tuple[list[Message], list[str]]:
        """What is still to be sent about a match, in order, and the ids of what has been."""
        told = await self._progress.told(match)
        try:
            view = await self._client.public_view(*match.split("/", 1), encoded=True)
            is_open = view.status in ("lobby", "playing")
            current = [*await self._turn(view), *await self._reminders(view)] if is_open else []
        except Refusal:
            is_open, current = False, []
        if told and not is_open:
            await self._progress.set_told(match, [])
        owed = [each for each in current if each.id not in told and _is_of_use(each.data, now)]
        return sorted(owed, key=lambda each: each.at), [
            each.id for each in current if each.id in told
        ]

    async def _turn(self, view: AnyView) -> list[Message]:
        paused = view.clock is not None and view.clock.paused
        if "turn" not in self._hook.events or view.to_move is None or paused:
            return []
        # The version that `expect_version` takes: it too passes over time given back.
        for version in range(view.version, 0, -1):
            found = await self._client.records(view.game, view.match_id, version - 1, 1)
            if found and found[0].command.get("type") != "outage":
                break
        if not found or found[0].at < self._hook.created_at:
            return []
        deadline = view.clock.deadline if view.clock else None
        call = Call(view.game, view.match_id, view.to_move, version, deadline)
        return [message("turn", found[0].at, call)]

    async def _reminders(self, view: AnyView) -> list[Message]:
        if "deadline_near" not in self._hook.events:
            return []
        reminder = await next_reminder(self._client, view)
        if reminder is None:
            return []
        return [
            message(
                "deadline_near",
                reminder.due_at,
                Call(view.game, view.match_id, player, reminder.version, reminder.deadline),
                *[player] * (view.status == "lobby"),  # A check-in waits for several.
            )
            for player in reminder.players
        ]


def _is_of_use(call: Call, now: int) -> bool:
    return not is_bot(call.player) and (call.deadline is None or now < call.deadline)
