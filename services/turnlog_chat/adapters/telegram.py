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
from turnlog.protocol import log_bug
from turnlog.runtime import Warnings, cancel, retry
from turnlog_chat import Adapter, Chat, Incoming, Outgoing, Unreachable
from turnlog_chat.adapters.telegram_content import keyboard_of, written
from turnlog_chat.adapters.telegram_errors import BAD_TOKEN, TOKEN_ERRORS, cause, treatment
from turnlog_chat.adapters.telegram_updates import GetRawUpdates, migration, parsed, pressed, typed
from turnlog_chat.commands.routing import COMMANDS

T = TypeVar("T")

_POLL_SECONDS = 25
_RETRY_SECONDS = 2
_SPINNER_SECONDS = 2
_MOST_IN_ALERT = 200
_LIMITED = "Telegram: Too Many Requests. A call waits for %s seconds."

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
        self._chat: Chat | None = None
        self._supergroups: dict[str, str] = {}
        """By the id that each had as a group."""
        self._spinners: set[asyncio.Task[None]] = set()

    async def connect(self) -> None:
        commands = [types.BotCommand(command=n, description=c.summary) for n, c in COMMANDS.items()]
        try:
            self._username = (await self._call(methods.GetMe())).username or ""
            await self._call(methods.SetMyCommands(commands=commands))
        except TOKEN_ERRORS:
            raise Unreadable(BAD_TOKEN) from None
        except exceptions.AiogramError as error:
            raise Unavailable(f"Cannot reach Telegram ({cause(error)}).") from None
        self.reach_hint = f"Open a chat with @{self._username} and press Start."
        logger.info("On Telegram as @%s.", self._username)

    async def close(self) -> None:
        await cancel(*self._spinners)
        await self._bot.session.close()

    async def listen(self, chat: Chat) -> None:
        self._chat, offset = chat, None
        while True:
            for raw in await self._poll(GetRawUpdates(offset=offset, timeout=_POLL_SECONDS)):
                try:
                    await self._take(chat, parsed(raw, self._bot))
                except Exception as error:
                    log_bug(f"Telegram's update {raw['update_id']} is skipped", error)
                # The next poll lets Telegram forget the update, which is now safe in Redis.
                offset = raw["update_id"] + 1

    async def _poll(self, poll: GetRawUpdates) -> list[dict[str, Any]]:
        warnings = Warnings(logger, "Polling Telegram")
        try:
            return await retry(
                lambda: self._call(poll),
                exceptions.AiogramError,
                unless=lambda error: isinstance(error, exceptions.TelegramUnauthorizedError),
                wait=_RETRY_SECONDS,
                report=lambda error: warnings.warn(cause(error)),
            )
        except exceptions.TelegramUnauthorizedError:
            raise Unreadable(BAD_TOKEN) from None

    async def _take(self, chat: Chat, update: types.Update) -> None:
        if update.callback_query:
            await self._pressed(chat, update.callback_query)
        elif update.message and (ids := migration(update.message)):
            await self._moved(*ids)
        elif update.message and (incoming := typed(update.message, self._username)):
            await chat.receive(incoming)

    async def _moved(self, old: str, new: str) -> None:
        if self._chat:
            await self._chat.channel_moved(old, new)
            self._supergroups[old] = new

    async def _pressed(self, chat: Chat, query: types.CallbackQuery) -> None:
        press = _Press(query)

        async def stop_spinner(handled: asyncio.Future[None]) -> None:
            await asyncio.wait([handled], timeout=_SPINNER_SECONDS)
            await self._acknowledge(press)

        task = asyncio.create_task(stop_spinner(await chat.receive(pressed(query, press))))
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
            await self._write(edit)
        except exceptions.AiogramError as error:
            # Otherwise it goes as a new message, which meets any fault that lasts.
            return "not modified" in cause(error)
        return True

    async def send_private(self, user: str, message: Outgoing) -> None:
        if not user.isdecimal():
            raise Unreachable("That is no Telegram user's id.")
        await self.send(user, message)

    async def send(self, channel: str, message: Outgoing) -> None:
        chat_id, _, topic = self._supergroups.get(channel, channel).partition("/")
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
            await self._write(method)
        except exceptions.TelegramMigrateToChat as moved:
            await self._moved(chat_id, str(moved.migrate_to_chat_id))
            await self.send(str(moved.migrate_to_chat_id), message)
        except exceptions.AiogramError as error:
            raise treatment(error) from None

    async def _write(self, method: methods.TelegramMethod[Any]) -> None:
        try:
            await self._call(method)
        except exceptions.ClientDecodeError as error:
            # Telegram has the message, even if aiogram cannot read the copy that comes back.
            if not (isinstance(error.data, dict) and error.data.get("ok")):
                raise

    async def _call(self, method: methods.TelegramMethod[T]) -> T:
        return await retry(
            lambda: self._bot(method),
            exceptions.TelegramRetryAfter,
            wait=lambda error: error.retry_after,
            report=lambda error: logger.warning(_LIMITED, error.retry_after),
        )
