"""Telegram, by long polling. Text is sent with entities and no parse mode, so none is markup."""

import asyncio
import logging
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

from aiogram import Bot, exceptions, methods, types
from aiogram.client.session.aiohttp import AiohttpSession
from aiogram.client.telegram import PRODUCTION, TelegramAPIServer
from aiogram.utils.token import TokenValidationError

from turnlog import Unavailable, Unreadable
from turnlog.runtime import Warnings, cancel, retry
from turnlog_chat import Adapter, Chat, Incoming, Outgoing, Person, Unreachable
from turnlog_chat.adapters.telegram_content import keyboard_of, written
from turnlog_chat.commands.routing import COMMANDS

T = TypeVar("T")

_POLL_SECONDS = 25
_RETRY_SECONDS = 2
_SPINNER_SECONDS = 2
_MOST_IN_ALERT = 200
_BAD_TOKEN = "Telegram does not accept the bot token. Copy it again from @BotFather."
_RIVAL = "The token has a webhook, or another bot uses it."
_NO_SUCH_PLACE = ("not found", "not enough rights", "peer_id_invalid", "topic_closed", "no rights")

logger = logging.getLogger("turnlog.chat")


@dataclass
class _Press:
    query: types.CallbackQuery
    answered: bool = False


class Telegram(Adapter):
    name = "telegram"
    prefix = "/"
    # Telegram allows 4096 and 1024. The rest is room for five pings.
    max_text = 3800
    max_caption = 780
    max_choices = 40
    pictures = True

    def __init__(self, token: str, api_url: str | None = None) -> None:
        api = TelegramAPIServer.from_base(api_url) if api_url else PRODUCTION
        try:
            self._bot = Bot(token, AiohttpSession(api=api))
        except TokenValidationError:
            raise Unreadable(
                "That is no Telegram bot token, which looks like 123456:AbC."
            ) from None
        self._username = ""
        self._spinners: set[asyncio.Task[None]] = set()

    async def connect(self) -> None:
        commands = [types.BotCommand(command=n, description=c.summary) for n, c in COMMANDS.items()]
        try:
            self._username = (await self._call(methods.GetMe())).username or ""
            await self._call(methods.SetMyCommands(commands=commands))
        except (exceptions.TelegramUnauthorizedError, exceptions.TelegramNotFound):
            raise Unreadable(_BAD_TOKEN) from None
        except exceptions.AiogramError as error:
            # Never the error's text: it can hold the URL, and the URL holds the token.
            raise Unavailable(f"Cannot reach Telegram ({type(error).__name__}).") from None
        self.reach_hint = f"Open a chat with @{self._username} and press Start."
        logger.info("On Telegram as @%s.", self._username)

    async def close(self) -> None:
        await cancel(*self._spinners)
        await self._bot.session.close()

    async def listen(self, chat: Chat) -> None:
        offset, wanted = None, ["message", "callback_query"]
        while True:
            poll = methods.GetUpdates(offset=offset, timeout=_POLL_SECONDS, allowed_updates=wanted)
            for update in await self._poll(poll):
                if update.callback_query:
                    await self._pressed(chat, update.callback_query)
                elif update.message and (incoming := self._typed(update.message)):
                    await chat.receive(incoming)
                # The next poll lets Telegram forget the update, which is now safe in Redis.
                offset = update.update_id + 1

    async def _poll(self, poll: methods.GetUpdates) -> list[types.Update]:
        warnings = Warnings(logger, "Polling Telegram")

        async def attempt() -> list[types.Update]:
            try:
                return await self._call(poll)
            except exceptions.TelegramUnauthorizedError:
                raise Unreadable(_BAD_TOKEN) from None

        def report(error: Exception) -> None:
            rival = isinstance(error, exceptions.TelegramConflictError)
            warnings.warn(_RIVAL if rival else type(error).__name__)

        return await retry(attempt, exceptions.AiogramError, wait=_RETRY_SECONDS, report=report)

    def _typed(self, message: types.Message) -> Incoming | None:
        sender, text = message.from_user, message.text
        # Anonymous admins all share one bot's id, and a forwarded command is someone else's.
        if not (sender and text) or sender.is_bot or message.sender_chat or message.forward_origin:
            return None
        mentions = [each for each in message.entities or () if each.type == "text_mention"]
        units = text.encode("utf-16-le", "replace")
        for each in sorted(mentions, key=lambda each: -each.offset):
            units = units[: 2 * each.offset] + units[2 * (each.offset + each.length) :]
        first, *rest = units.decode("utf-16-le", "replace").split() or [""]
        if first.startswith(self.prefix):
            first, _, addressee = first.partition("@")
            if addressee and addressee.lower() != self._username.lower():
                return None
        return Incoming(
            id=str(message.message_id),
            sender=_person(sender),
            channel=_channel(message),
            text=" ".join([first, *rest]),
            sent_at=message.date.timestamp(),
            mentioned=tuple(_person(e.user) for e in mentions if e.user and not e.user.is_bot),
        )

    async def _pressed(self, chat: Chat, query: types.CallbackQuery) -> None:
        press = _Press(query)
        incoming = Incoming(
            id=query.id,
            sender=_person(query.from_user),
            channel=_channel(query.message) if query.message else None,
            button=query.data or "",
            context=press,
        )

        async def stop_spinner(handled: asyncio.Future[None]) -> None:
            await asyncio.wait([handled], timeout=_SPINNER_SECONDS)
            await self._acknowledge(press)

        task = asyncio.create_task(stop_spinner(await chat.receive(incoming)))
        self._spinners.add(task)
        task.add_done_callback(self._spinners.discard)

    async def _acknowledge(
        self, press: _Press, text: str | None = None, alert: bool = False
    ) -> bool:
        if press.answered:
            return False
        press.answered = True
        with suppress(exceptions.AiogramError):
            return await self._call(press.query.answer(text, show_alert=alert))
        return False

    async def answer(self, incoming: Incoming, message: Outgoing) -> None:
        press: _Press | None = incoming.context
        if press and message.private:
            if incoming.channel is None and message.replaces and await self._edit(press, message):
                return
            bare = not (message.board or message.picture or message.choices or message.buttons)
            brief = bare and self.measure(message.text) <= _MOST_IN_ALERT
            if brief and await self._acknowledge(press, message.text, alert=True):
                return
        await super().answer(incoming, message)
        if press and message.private and incoming.channel is not None:
            await self._acknowledge(press, "I have written to you in private.")

    async def _edit(self, press: _Press, message: Outgoing) -> bool:
        old = press.query.message
        if not isinstance(old, types.Message) or (message.picture and not old.photo):
            return False
        (text, entities), keyboard = written(message, self.measure), keyboard_of(message)
        edit: methods.TelegramMethod[Any]
        if message.picture:
            photo = types.BufferedInputFile(message.picture, "board.png")
            media = types.InputMediaPhoto(media=photo, caption=text, caption_entities=entities)
            edit = old.edit_media(media, reply_markup=keyboard)
        elif not old.photo:
            edit = old.edit_text(text, entities=entities, reply_markup=keyboard)
        elif self.measure(text) <= self.max_caption:
            edit = old.edit_caption(caption=text, caption_entities=entities, reply_markup=keyboard)
        else:
            return False
        try:
            await self._call(edit)
        except exceptions.TelegramBadRequest as error:
            return "not modified" in error.message
        except exceptions.TelegramForbiddenError:
            return False
        return True

    async def send_private(self, user: str, message: Outgoing) -> None:
        if not user.isdecimal():
            raise Unreachable("That is no Telegram user's id.")
        await self.send(user, message)

    async def send(self, channel: str, message: Outgoing) -> None:
        chat_id, _, topic = channel.partition("/")
        text, entities = written(message, self.measure)
        place: dict[str, Any] = {"chat_id": int(chat_id), "reply_markup": keyboard_of(message)}
        place["message_thread_id"] = int(topic) if topic else None
        method: methods.TelegramMethod[types.Message]
        if message.picture:
            photo = types.BufferedInputFile(message.picture, "board.png")
            method = methods.SendPhoto(
                photo=photo, caption=text, caption_entities=entities, **place
            )
        else:
            quiet = types.LinkPreviewOptions(is_disabled=True)
            method = methods.SendMessage(
                text=text, entities=entities, link_preview_options=quiet, **place
            )
        try:
            await self._call(method)
        except exceptions.TelegramMigrateToChat as moved:
            await self.send(str(moved.migrate_to_chat_id), message)
        except exceptions.TelegramForbiddenError:
            raise Unreachable("Telegram forbids writing there.") from None
        except exceptions.TelegramBadRequest as error:
            if any(cause in error.message.lower() for cause in _NO_SUCH_PLACE):
                raise Unreachable("Telegram has no such chat for this bot.") from None
            raise

    async def _call(self, method: methods.TelegramMethod[T]) -> T:
        limited = exceptions.TelegramRetryAfter
        return await retry(lambda: self._bot(method), limited, wait=lambda e: e.retry_after)


def _person(user: types.User) -> Person:
    return Person(str(user.id), user.full_name, user.username)


def _channel(message: types.Message | types.InaccessibleMessage) -> str | None:
    if message.chat.type == "private":
        return None
    if isinstance(message, types.Message) and message.is_topic_message:
        return f"{message.chat.id}/{message.message_thread_id}"
    return str(message.chat.id)
