"""Discord, by slash commands and components. It needs no privileged intent, and reads no chat."""

import asyncio
import logging
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import hikari
from hikari.impl import CacheSettings

from turnlog import Game, Unavailable, Unreadable
from turnlog_chat import Adapter, Chat, Incoming, Outgoing, Person, Unreachable
from turnlog_chat.adapters.discord_content import content_of, escaped
from turnlog_chat.adapters.discord_errors import Expired, cause, connected, sending
from turnlog_chat.commands.routing import COMMANDS, MAX_TEXT

_MOST_GAMES = 25
_LONGEST_WAIT_SECONDS = 5
"""hikari waits out a shorter rate limit. During a longer one, players are told in private."""
_PERSON_IS = {"new": ("opponent", "whom to invite"), "stats": ("player", "whose; default: yours")}
_TEXT_IS = {
    "new": "such as: bot seats=3 clock=15m rounds=1",
    "move": "your move, in the notation that /rules explains",
    "moves": "list only the moves with this word",
    "history": "how many turns",
    "stats": "the name of someone who is not on this server",
    "pairings": "which round",
    **dict.fromkeys(("board", "hand"), 'type "text" to get text and no picture'),
    **dict.fromkeys(("resign", "withdraw"), 'type "yes" if you are sure'),
}
# View Channel, Send Messages, Attach Files, and Send Messages in Threads.
_PERMISSIONS = 1 << 10 | 1 << 11 | 1 << 15 | 1 << 38

logger = logging.getLogger("turnlog.chat")

Interaction = hikari.CommandInteraction | hikari.ComponentInteraction


@dataclass
class _Asked:
    interaction: Interaction
    in_place: bool
    """The response is the private message whose button was pressed, not a new, empty one."""
    used: bool = False


class Discord(Adapter):
    name = "discord"
    prefix = "/"
    max_text = 1850  # Of Discord's 2000. The rest is room for five pings and a code fence.
    max_choices = 25
    pictures = True
    ephemeral = True
    reach_hint = "Allow direct messages from this server's members."

    def __init__(self, token: str, games: Sequence[Game], api_url: str | None = None) -> None:
        try:
            self._bot = hikari.GatewayBot(
                token,
                intents=hikari.Intents.NONE,
                cache_settings=CacheSettings(components=hikari.api.CacheComponents.ME),
                rest_url=api_url,
                max_rate_limit=_LONGEST_WAIT_SECONDS,
                banner=None,
                logs=None,
                suppress_optimization_warning=True,
            )
        except ValueError:
            raise Unreadable("That is no Discord bot token. Copy it from the Bot page.") from None
        self._games = games
        self._chat: asyncio.Future[Chat] | None = None
        self._direct: dict[str, int] = {}
        """Each user's private channel. Discord limits how fast they are opened."""

    async def connect(self) -> None:
        bot = self._bot
        self._chat = asyncio.get_running_loop().create_future()
        ready: list[hikari.ShardReadyEvent] = []
        heard = asyncio.Event()

        async def on_ready(event: hikari.ShardReadyEvent) -> None:
            ready.append(event)
            heard.set()

        bot.subscribe(hikari.ShardReadyEvent, on_ready)
        bot.subscribe(hikari.InteractionCreateEvent, self._on_interaction)
        with connected():
            await bot.start(check_for_updates=False)
            await heard.wait()
            bot.unsubscribe(hikari.ShardReadyEvent, on_ready)
            application = ready[0].application_id
            await bot.rest.set_application_commands(application, self._commands())
        logger.info(
            "On Discord. To add the bot to a server, open https://discord.com/oauth2/authorize"
            "?client_id=%s&scope=bot+applications.commands&permissions=%s",
            application,
            _PERMISSIONS,
        )

    def _commands(self) -> list[hikari.api.SlashCommandBuilder]:
        def option(name: str, summary: str, **more: Any) -> hikari.CommandOption:
            more = {"type": hikari.OptionType.STRING, **more}
            return hikari.CommandOption(name=name, description=summary, **more)

        games = [hikari.CommandChoice(name=g.title[:100], value=g.name) for g in self._games]
        game = option("game", "which game", choices=games if len(games) <= _MOST_GAMES else None)
        which = option("id", "which match or tournament, if it is not plain", max_length=65)
        builders = []
        for name, command in COMMANDS.items():
            takes = re.sub(r"^\[?GAME\]?", "", command.takes).strip()
            options = [game] if takes != command.takes else []
            if name in _PERSON_IS:
                options.append(option(*_PERSON_IS[name], type=hikari.OptionType.USER))
            if takes:
                needed, summary = not takes.startswith("["), _TEXT_IS.get(name, takes)
                options.append(
                    option("text", summary, is_required=needed, max_length=MAX_TEXT - 100)
                )
            if command.about_one:
                options.append(which)
            builder = self._bot.rest.slash_command_builder(name, command.summary)
            for each in options:
                builder.add_option(each)
            builders.append(builder)
        return builders

    async def listen(self, chat: Chat) -> None:
        assert self._chat is not None
        self._chat.set_result(chat)
        with connected():
            await self._bot.join()
        raise Unavailable("Discord has closed the connection for good.")

    async def close(self) -> None:
        with suppress(hikari.ComponentStateConflictError):
            await self._bot.close()

    async def _on_interaction(self, event: hikari.InteractionCreateEvent) -> None:
        interaction = event.interaction
        if not isinstance(interaction, Interaction) or self._chat is None:
            return
        if _is_direct(interaction):
            self._direct[str(interaction.user.id)] = interaction.channel_id
        asked = _Asked(interaction, _is_on_private_message(interaction))
        kind = hikari.ResponseType.DEFERRED_MESSAGE_UPDATE
        flags: hikari.UndefinedOr[hikari.MessageFlag] = hikari.UNDEFINED
        if not asked.in_place:
            kind, flags = hikari.ResponseType.DEFERRED_MESSAGE_CREATE, hikari.MessageFlag.EPHEMERAL
        try:
            # Discord gives three seconds for this, and then 15 minutes for the answer itself.
            await self._bot.rest.create_interaction_response(
                interaction, interaction.token, kind, flags=flags
            )
        except hikari.HikariError as error:
            # Taken already, or too late: then the user has been told that it failed.
            logger.warning("An interaction could not be taken up (%s).", cause(error))
            return
        await asyncio.wait([await (await self._chat).receive(_incoming(asked))])
        if not (asked.used or asked.in_place):
            with suppress(hikari.HikariError):
                await interaction.delete_initial_response()

    async def answer(self, incoming: Incoming, message: Outgoing) -> None:
        """Every answer is ephemeral, so a channel holds only the matches' announcements."""
        asked: _Asked | None = incoming.context
        if asked is None:
            return await super().answer(incoming, message)
        try:
            with sending():
                return await self._respond(asked, message)
        except Expired:
            return await self.send_private(incoming.sender.id, message)

    async def _respond(self, asked: _Asked, message: Outgoing) -> None:
        rest, interaction = self._bot.rest, asked.interaction
        address = interaction.application_id, interaction.token
        content = content_of(message)
        if not asked.used and (message.replaces or not asked.in_place):
            # None clears the picture that an earlier step had.
            content.setdefault("attachment", None)
            await rest.edit_interaction_response(*address, **content)
            asked.used = True
        else:
            await rest.execute_webhook(*address, **content, flags=hikari.MessageFlag.EPHEMERAL)

    async def send(self, channel: str, message: Outgoing) -> None:
        with sending():
            await self._bot.rest.create_message(int(channel), **content_of(message))

    async def send_private(self, user: str, message: Outgoing) -> None:
        if not user.isdecimal():
            raise Unreachable("That is no Discord user's id.")
        with sending():
            if channel := self._direct.get(user):
                # If it has gone, it is opened anew.
                with suppress(hikari.NotFoundError):
                    await self._bot.rest.create_message(channel, **content_of(message))
                    return
            self._direct[user] = (await self._bot.rest.create_dm_channel(int(user))).id
        await self.send(str(self._direct[user]), message)

    def measure(self, text: str) -> int:
        return super().measure(escaped(text))


def _is_on_private_message(interaction: Interaction) -> bool:
    if not isinstance(interaction, hikari.ComponentInteraction):
        return False
    return _is_direct(interaction) or hikari.MessageFlag.EPHEMERAL in interaction.message.flags


def _is_direct(interaction: Interaction) -> bool:
    return interaction.context == hikari.ApplicationContextType.BOT_DM


def _incoming(asked: _Asked) -> Incoming:
    interaction = asked.interaction
    text, button, mentioned = "", None, []
    if isinstance(interaction, hikari.ComponentInteraction):
        button = interaction.values[0] if interaction.values else interaction.custom_id
    else:
        given = {each.name: str(each.value) for each in interaction.options or ()}
        named = "#" + given["id"].strip().lstrip("#") if "id" in given else ""
        words = ["/" + interaction.command_name, given.get("game"), given.get("text"), named]
        text = " ".join(filter(None, words))
        resolved = interaction.resolved
        for user in resolved.users.values() if resolved else ():
            text = re.sub(f"<@!?{user.id}>", " ", text)
            if resolved and not user.is_bot:
                mentioned.append(_person(resolved.members.get(user.id, user)))
            elif user.id == interaction.application_id and interaction.command_name == "new":
                text += " bot"
    return Incoming(
        id=str(interaction.id),
        sender=_person(interaction.member or interaction.user),
        channel=None if _is_direct(interaction) else str(interaction.channel_id),
        text=text,
        button=button,
        mentioned=tuple(mentioned),
        context=asked,
    )


def _person(user: hikari.User) -> Person:
    return Person(str(user.id), user.display_name or user.username, user.username)
