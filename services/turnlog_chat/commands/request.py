"""One message from one person, on its way through a command."""

import asyncio
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from msgspec.structs import replace

from turnlog import Action, Refusal, Reply
from turnlog_chat.app import App
from turnlog_chat.delivery import PATIENCE_SECONDS
from turnlog_chat.domain.buttons import Press
from turnlog_chat.domain.messages import Button, Incoming, Outgoing
from turnlog_chat.domain.names import inert
from turnlog_chat.domain.platform import Unreachable
from turnlog_chat.store import Match

_BRIEF = 200
OUT_OF_DATE = "That button is out of date."
CANNOT_SIGN = (
    "Each command needs your own signature, which I cannot give. "
    "Use the web page, or a terminal with your key."
)


class Hint(Refusal):
    """A refusal that gives nothing away, so it may be shown in a channel. Any other is private."""

    def __init__(self, message: str, choices: tuple[Button, ...] = ()) -> None:
        super().__init__("chat", message)
        self.choices = choices


@dataclass
class Request:
    app: App
    incoming: Incoming
    key: str
    """Stands for the message, however often it is delivered."""
    changed: Callable[[Match], None]
    command: str = ""
    text: str = ""
    """What follows the command, without the `#id`."""
    named: str | None = None
    """The start of a match's id, typed after `#`."""
    press: Press | None = None
    first_channel: str | None = None
    """The id that the channel had before the platform gave it a new one."""
    settled: asyncio.Event = field(default_factory=asyncio.Event)
    """Set once the sender's next message need wait for this one no longer."""

    @property
    def player(self) -> str:
        return self.app.player(self.incoming.sender.id)

    @property
    def channel(self) -> str | None:
        return self.first_channel or self.incoming.channel

    @property
    def command_id(self) -> str:
        return f"chat-{self.key}"

    async def pin(self, match: Match, version: int = 0) -> None:
        """If this message comes again, it must not be read against another match or position."""
        await self.app.store.pin(self.key, match, version)

    async def pinned(self) -> Match | None:
        """The match that this message was taken to mean, if it has come before."""
        pinned = await self.app.store.pinned(self.key)
        return pinned[0] if pinned else None

    async def answer(self, message: Outgoing) -> None:
        app = self.app
        # An answer that waits out a group's rate limit must not hold up a move made in private.
        asyncio.get_running_loop().call_later(PATIENCE_SECONDS, self.settled.set)
        try:
            await app.delivery.answer(self.incoming, message)
        except Unreachable as error:
            if message.private and self.channel is not None:
                name = inert(self.incoming.sender.name)
                await app.send(self.channel, Outgoing(text=app.out_of_reach(name, error)))

    async def say(self, text: str, choices: tuple[Button, ...] = ()) -> None:
        """Something that anyone may read. A brief answer to a button need bother nobody else."""
        choices = choices[: self.app.platform.max_choices]
        private = self.incoming.button is not None and not choices and len(text) <= _BRIEF
        await self.answer(Outgoing(text=text, choices=choices, private=private))

    async def confirm(self, match: Match, text: str, *, replaces: bool = False) -> None:
        """Says that a command worked, unless the announcement in this channel will."""
        here = self.channel and (await self.app.store.notes(match)).get("channel") == self.channel
        if self.app.platform.ephemeral or self.press or not here:
            message = Outgoing(text=text, private=bool(self.press))
            await self.answer(replace(message, replaces=replaces and bool(self.press)))

    async def send(
        self,
        match: Match,
        action: Action | Mapping[str, Any],
        *,
        id: str | None = None,
        expect_version: int | None = None,
    ) -> Reply:
        """Sends a command as this player, which is all that the bot ever does."""
        reply = await self.app.client.send(
            *match,
            action,
            player=self.player,
            id=id or self.command_id,
            expect_version=expect_version,
        )
        if reply.ok:
            self.changed(match)
        return reply

    async def check(self, match: Match, reply: Reply, *, secret: bool = False) -> None:
        """Raises a reply's refusal, with names for ids. `secret` if it could name a card."""
        if reply.error is None:
            return
        if reply.error.code == "bad_signature":
            raise Hint(f"#{match.id} is signed. {CANNOT_SIGN}")
        try:
            names = await self.app.names_in(await self.app.client.public_view(*match), self.player)
        except Refusal:
            names = await self.app.names([self.player])
        message = names.within(reply.error.message)
        raise Refusal(reply.error.code, message) if secret else Hint(message)
