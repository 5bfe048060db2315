"""The async client."""

import asyncio
import secrets
import uuid
from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import count
from typing import Any, Self

from msgspec.structs import replace

from turnlog.bus.channel import Channel, Rejected, Waiter
from turnlog.bus.connection import Bus, is_permanent
from turnlog.bus.follower import Follower
from turnlog.bus.signing import Signing, is_try_of
from turnlog.log import Signer, check_size, refusing, type_of, write_command
from turnlog.protocol import (
    Action,
    AnyView,
    Command,
    Help,
    Include,
    Join,
    Look,
    NoReply,
    Refusal,
    Reply,
    Signed,
    Unavailable,
    Via,
    check_name,
    check_slug,
)
from turnlog.runtime import RETRY_SECONDS, Settings

_FIRST_RESEND_SECONDS = 2.0
_LONGEST_RESEND_SECONDS = 8.0
_READING = (type_of(Look), type_of(Help))


class Client(Follower):
    """Sends commands, and reads and follows matches. Share one among any number of tasks.

    With no URL it reads the `TURNLOG_*` variables, and finds a running `turnlog up`. While Redis
    is down it keeps trying until a command's `timeout`, unless `patient` is false. It signs the
    commands of each player in `keys`.
    """

    def __init__(
        self,
        url: str | Settings | None = None,
        *,
        timeout: float = 15.0,
        patient: bool = True,
        keys: Mapping[str, Signer] | None = None,
    ) -> None:
        super().__init__(Bus(url if isinstance(url, Settings) else Settings.read(redis_url=url)))
        self._timeout = timeout
        self._patient = patient
        self._reply_to = f"client-{secrets.token_hex(12)}"
        self._signing = None if keys is None else Signing(self, keys)
        self._refs = count(1)
        self._channels: dict[str, Channel] = {}

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        await asyncio.gather(*(channel.close() for channel in self._channels.values()))
        await super().close()

    async def send(
        self,
        game: str,
        match_id: str,
        command: Action | Mapping[str, Any],
        *,
        player: str | None = None,
        id: str | None = None,
        expect_version: int | None = None,
        include: Iterable[Include] = (),
        timeout: float | None = None,
        signed: Signed | None = None,
        via: Via | None = None,
        encoded: bool = False,
    ) -> Reply:
        """Sends a command, again under the same id while no reply comes, and gives the reply.

        A refusal is a reply; `unwrap()` turns it into an exception. Raises `NoReply` if the
        outcome is unknown, and `Unavailable` if the command was certainly not queued.
        `encoded` leaves `events`, `view` and `legal` as JSON, for a service that passes them on.
        """
        fresh_id = id is None
        id = str(uuid.uuid4()) if id is None else id
        envelope = Command(
            id,
            match_id,
            command,
            player,
            self._reply_to,
            expect_version,
            tuple(include),
            None,
            signed,
            via,
        )
        try:
            check_slug("game", game)
            check_slug("match_id", match_id)
            check_name("id", id)
            if player is not None:
                check_name("player", player)
            envelope.ref = next(self._refs)
            raw = write_command(envelope)
            check_size(raw)
        except Refusal as refusal:
            envelope.ref = None
            return refusing(game, envelope, refusal)
        timeout = timeout or self._timeout
        if self._signing is None:
            return await self._exchange(game, Waiter(envelope, raw, encoded), timeout)

        async def exchange(each: Command) -> Reply:
            each = replace(each, ref=next(self._refs))
            return await self._exchange(game, Waiter(each, write_command(each), False), timeout)

        return await self._signing.send(game, envelope, exchange, timeout, fresh_id=fresh_id)

    async def move(
        self,
        game: str,
        match_id: str,
        move: Action | Mapping[str, Any] | str,
        *,
        player: str,
        expect_version: int,
        id: str | None = None,
        include: Iterable[Include] = (),
    ) -> Reply:
        """Sends a move, or text in the game's notation. It needs the version that the player
        saw, so that a move delayed past a timeout cannot land on a later position."""
        command = {"type": "say", "text": move} if isinstance(move, str) else move
        return await self.send(
            game,
            match_id,
            command,
            player=player,
            id=id,
            expect_version=expect_version,
            include=include,
        )

    async def join(
        self,
        game: str,
        match_id: str,
        player: str,
        *,
        id: str | None = None,
        include: Iterable[Include] = (),
    ) -> Reply:
        """Reads the match's commitment, and only then makes the entropy that it joins with."""
        look = await self.send(game, match_id, Look(1))
        if look.view is None:
            return refusing(game, Command(id or "join", match_id, None, player), _error(look))
        join = Join(secrets.token_hex(16), look.view.commitment)
        reply = await self.send(game, match_id, join, player=player, id=id, include=include)
        if reply.error and reply.error.code == "id_reused":
            # A repeat of this call has new entropy. Only the first call's gives its outcome.
            for record in await self.records(game, match_id):
                mine = record.player == player and is_try_of(record.command_id, id or "")
                if mine and record.event("player_joined"):
                    return await self.send(
                        game, match_id, record.command, player=player, id=id, include=include
                    )
        return reply

    async def view(
        self, game: str, match_id: str, player: str | None = None, version: int | None = None
    ) -> AnyView:
        """A player's view, or the public one. Raises `Refusal`."""
        reply = await self.send(game, match_id, Look(version), player=player)
        if reply.view is None:
            raise _error(reply)
        return reply.view

    async def _exchange(self, game: str, waiter: Waiter, timeout: float) -> Reply:
        loop = asyncio.get_running_loop()
        deadline, patience = loop.time() + timeout, _FIRST_RESEND_SECONDS
        channels: set[Channel] = set()
        try:
            while True:
                try:
                    if _only_reads(waiter.command.command):
                        await self._served_partitions(game)  # Or a misspelt game would be stored.
                    channel = await self._channel(game, waiter.command.match_id)
                except Unavailable as error:
                    if is_permanent(error) and not waiter.maybe_queued:
                        raise
                    waiter.error = error
                else:
                    channels.add(channel)
                    waiter.error = None
                    channel.post(waiter)
                    await _wait(loop, waiter, min(patience, deadline - loop.time()))
                reply, failure = waiter.reply, waiter.error
                if reply and not (reply.error and reply.error.code == "wrong_partition"):
                    return reply
                impatient = failure and not (self._patient or isinstance(failure, NoReply))
                if isinstance(failure, Rejected) and not waiter.maybe_queued:
                    raise Unavailable(str(failure))
                if impatient or loop.time() >= deadline:
                    if reply:
                        return reply
                    raise _gave_up(game, waiter, timeout)
                waiter.reply = None
                if failure or reply:
                    await _wait(loop, waiter, RETRY_SECONDS)
                else:
                    patience = min(2 * patience, _LONGEST_RESEND_SECONDS)
                with suppress(Unavailable):
                    await self.bus.known_partitions(game, refresh=True)
        finally:
            for channel in channels:
                del channel.waiters[waiter.command.ref]

    async def _channel(self, game: str, match_id: str) -> Channel:
        partition = await self.bus.partition(game, match_id)
        if (channel := self._channels.get(partition.prefix)) is None:
            channel = self._channels[partition.prefix] = Channel(
                self.bus, partition, self._reply_to
            )
        return channel


async def _wait(loop: asyncio.AbstractEventLoop, waiter: Waiter, seconds: float) -> None:
    if waiter.reply is None:
        waiter.woken = loop.create_future()
        alarm = loop.call_later(seconds, waiter.wake)
        try:
            await waiter.woken
        finally:
            alarm.cancel()


def _only_reads(command: Action | Mapping[str, Any]) -> bool:
    if isinstance(command, (dict, Mapping)):  # Asking for a `Mapping` alone is slow.
        return command.get("type") in _READING
    return isinstance(command, Look | Help)


def _gave_up(game: str, waiter: Waiter, timeout: float) -> Unavailable:
    if isinstance(waiter.error, NoReply):
        return waiter.error
    if not waiter.maybe_queued:
        return Unavailable(str(waiter.error or f"The command could not be sent in {timeout:g} s."))
    cause = waiter.error or f"No reply came in {timeout:g} s. Is a worker for {game} running?"
    return NoReply(
        f"{cause} The command may still be played; "
        f"to find out, send it again with the id {waiter.command.id}."
    )


def _error(reply: Reply) -> Refusal:
    assert reply.error is not None
    return Refusal(reply.error.code, reply.error.message)
