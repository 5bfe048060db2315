"""The bot: takes messages from an adapter, and announces what happens on the bus."""

import asyncio
import logging
import os
import secrets
from abc import abstractmethod
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from turnlog import Client, Game, NoReply, Refusal, TurnlogError, game_names, load_game
from turnlog.bus import BUS_ERRORS, REDIS_ERRORS
from turnlog.members import MAX_DISPLAY_NAME
from turnlog.protocol import TOURNAMENTS, log_bug
from turnlog.runtime import cancel, race, retry
from turnlog_chat.app import App
from turnlog_chat.commands.request import Hint, Request
from turnlog_chat.commands.routing import MAX_TEXT, dispatch
from turnlog_chat.domain.buttons import digest
from turnlog_chat.domain.messages import Incoming, Outgoing, Person
from turnlog_chat.domain.names import one_line
from turnlog_chat.domain.platform import Busy, Platform, Unreachable
from turnlog_chat.notices.announcer import Announcer
from turnlog_chat.notices.feed import FeedReader

MOST_WAITING = 20
"""Messages of one person that wait their turn. More are dropped."""

_RIVAL_CHECK_SECONDS = 2.0
_DOWN = "I cannot reach the referee just now. Please try again in a moment."
_UNKNOWN = "The referee did not answer in time. That may still go through: check before you retry."

logger = logging.getLogger("turnlog.chat")


class Adapter(Platform):
    """Write `listen`, `send` and `send_private`, and set the `Platform` limits that differ."""

    async def connect(self) -> None:
        """Gets ready to send."""

    @abstractmethod
    async def listen(self, chat: "Chat") -> None:
        """Hands each message to `chat.receive`. The bot stops when this returns."""

    async def close(self) -> None:
        """Called last, even if `connect` failed."""


class _Waiting(NamedTuple):
    task: asyncio.Task[None]
    settled: asyncio.Event


class Chat:
    """`games` defaults to all that are installed. `public_url` is where players reach the web
    page, for `login` and links to replays; it defaults to `TURNLOG_PUBLIC_URL`."""

    def __init__(
        self,
        client: Client,
        adapter: Adapter,
        games: Iterable[Game] | None = None,
        *,
        public_url: str | None = None,
    ):
        games = map(load_game, game_names()) if games is None else games
        self._app = App(client, adapter, games, public_url or os.environ.get("TURNLOG_PUBLIC_URL"))
        self._adapter = adapter
        self._announcer = Announcer(self._app)
        self._waiting: dict[str, dict[str, _Waiting]] = {}
        """By sender, then by message, the oldest first."""
        self._admitting = asyncio.Lock()

    async def run(self, stop: asyncio.Event | None = None) -> None:
        """Serves until `stop` is set or the adapter's `listen` returns."""
        app, token = self._app, secrets.token_hex(8)
        stop = stop or asyncio.Event()
        try:
            with app.client.bus.errors():
                feeds = [
                    FeedReader(app, self._announcer, partition)
                    for game in (*app.games, TOURNAMENTS)
                    for partition in await app.client.bus.partitions(game)
                ]
                for feed in feeds:
                    await feed.join_group()
                unfinished = await app.store.unfinished()
            await self._adapter.connect()
            with app.client.bus.errors():
                await app.store.set_state("running", token)
            for incoming in unfinished:
                await self.receive(incoming)
            work = [self._adapter.listen(self), self._yield_to_rival(token)]
            await race(*work, *(feed.follow() for feed in feeds), stop.wait())
        finally:
            await cancel(*self._handlers())
            await self._announcer.close()
            app.pool.close()
            await app.history.close()
            await self._adapter.close()

    async def receive(self, incoming: Incoming) -> asyncio.Future[None]:
        """Returns once the message is safe in Redis, with a future for its having been answered.

        One person's messages are handled in order, and different people's side by side.
        """
        sender, text = incoming.sender, incoming.text[: MAX_TEXT + 1]
        key = digest(self._adapter.name, sender.id, incoming.channel, incoming.id, length=26)
        incoming = replace(
            incoming,
            sender=_tidied(sender),
            mentioned=tuple(map(_tidied, incoming.mentioned)),
            text=text.encode(errors="replace").decode(),
        )
        addressed = incoming.channel is None or text.startswith(self._adapter.prefix)
        if incoming.button is not None or (addressed and text.strip()):
            async with self._admitting:
                request = Request(self._app, incoming, key, self._announcer.wake)
                if task := await self._admit(request):
                    return task
        nothing: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        nothing.set_result(None)
        return nothing

    async def channel_moved(self, old: str, new: str) -> None:
        """Keeps a channel's matches when the platform gives it a new id. Notices still go to the
        old one, so `send` must forward them. Raises `Unavailable`."""
        with self._app.client.bus.errors():
            await self._app.store.move_channel(old, new)

    async def idle(self) -> None:
        """Returns when each message so far is answered, and the news that it made is told."""
        while tasks := [*self._handlers(), *self._announcer.tasks]:
            await asyncio.wait(tasks)

    def _handlers(self) -> list[asyncio.Task[None]]:
        return [each.task for queue in self._waiting.values() for each in queue.values()]

    async def _admit(self, request: Request) -> asyncio.Task[None] | None:
        user = request.incoming.sender.id
        queue = self._waiting.get(user, {})
        if request.key in queue:
            return queue[request.key].task
        if len(queue) >= MOST_WAITING:
            return None
        try:
            if not await self._app.store.accept(request.key, request.incoming):
                return None
            stored = True
        except REDIS_ERRORS:
            stored = False
        queue = self._waiting.setdefault(user, {})
        task = asyncio.create_task(self._in_turn(request, list(queue.values()), stored))
        queue[request.key] = _Waiting(task, request.settled)
        return task

    async def _in_turn(self, request: Request, earlier: list[_Waiting], stored: bool) -> None:
        user = request.incoming.sender.id
        try:
            for each in earlier:
                await each.settled.wait()
            try:
                await (self._handle(request) if stored else request.say(_DOWN))
            except Unreachable:
                pass
            except Busy as error:
                logger.warning("An answer for user %s was given up. %s", user, error)
            except Exception as error:
                log_bug("answering a message", error)
            if stored:
                # Or a restart would take up a message that its sender was told had failed.
                await retry(lambda: self._app.store.finish(request.key), REDIS_ERRORS)
        finally:
            request.settled.set()
            del self._waiting[user][request.key]
            if not self._waiting[user]:
                del self._waiting[user]

    async def _handle(self, request: Request) -> None:
        try:
            await self._recognise(request)
            await dispatch(request)
        except Hint as hint:
            await request.say(hint.message, hint.choices)
        except Refusal as refusal:
            await request.answer(Outgoing(text=refusal.message, private=True))
        except BUS_ERRORS as error:
            # The cause names hosts, so it is for the operator alone.
            logger.warning("%s", self._app.client.bus.explain(error))
            await request.say(_UNKNOWN if isinstance(error, NoReply) else _DOWN)
        except (Unreachable, Busy):
            raise
        except Exception as error:
            log_bug(f"the command {request.command}", error)
            await request.say("Something went wrong on my side. Check the board before you retry.")

    async def _recognise(self, request: Request) -> None:
        """Finds out who asks, and where. From here on the sender has their display name."""
        app, incoming = self._app, request.incoming
        if await app.club.banned.has(request.player):
            raise Refusal("banned", "You are banned from playing here.")
        request.first_channel = incoming.channel and await app.store.first_id(incoming.channel)
        name = await app.members.heard(incoming.sender, incoming.channel)
        request.incoming = replace(incoming, sender=replace(incoming.sender, name=name))
        for person in incoming.mentioned:
            await app.members.mentioned(person)

    async def _yield_to_rival(self, token: str) -> None:
        """Two copies would each announce everything. The newer wins, so a restart never waits."""
        while True:
            await asyncio.sleep(_RIVAL_CHECK_SECONDS)
            with suppress(*REDIS_ERRORS):
                if (await self._app.store.state()).get("running", token) != token:
                    raise TurnlogError(
                        f"A newer bot named {self._adapter.name} has started on this Redis, "
                        "so this one stops. To run both, give each its own name."
                    )


def _tidied(person: Person) -> Person:
    return replace(person, name=one_line(person.name, 2 * MAX_DISPLAY_NAME + 1))
