"""Telegram's updates, read one by one, so that one which cannot be read holds up no other."""

from typing import Any

from aiogram import Bot, methods, types

from turnlog_chat import Incoming, Person

_USED = {
    *("message_id", "date", "chat", "from", "text", "entities", "sender_chat", "forward_origin"),
    *("is_topic_message", "message_thread_id", "migrate_to_chat_id", "migrate_from_chat_id"),
}


class GetRawUpdates(methods.TelegramMethod[list[dict[str, Any]]]):
    """aiogram's own method refuses a whole batch for one update that it does not understand."""

    __returning__ = list[dict[str, Any]]
    __api_method__ = "getUpdates"

    offset: int | None
    timeout: int
    allowed_updates: list[str] = ["message", "callback_query"]


def parsed(raw: dict[str, Any], bot: Bot) -> types.Update:
    if "message" in raw:
        # So a command still counts when it replies to a kind of message that aiogram lacks.
        raw = raw | {"message": {k: v for k, v in raw["message"].items() if k in _USED}}
    return types.Update.model_validate(raw, context={"bot": bot})


def migration(message: types.Message) -> tuple[str, str] | None:
    """The old and the new id of a group that has become a supergroup. Each of them is told."""
    old = message.migrate_from_chat_id or message.chat.id
    new = message.migrate_to_chat_id or message.chat.id
    return None if old == new else (str(old), str(new))


def typed(message: types.Message, username: str) -> Incoming | None:
    sender, text = message.from_user, message.text
    # Anonymous admins all share one bot's id, and a forwarded command is someone else's.
    if not (sender and text) or sender.is_bot or message.sender_chat or message.forward_origin:
        return None
    mentions = [each for each in message.entities or () if each.type == "text_mention"]
    units = text.encode("utf-16-le", "replace")
    for each in sorted(mentions, key=lambda each: -each.offset):
        units = units[: 2 * each.offset] + units[2 * (each.offset + each.length) :]
    first, *rest = units.decode("utf-16-le", "replace").split() or [""]
    if first.startswith("/"):
        first, _, addressee = first.partition("@")
        if addressee and addressee.lower() != username.lower():
            return None
    return Incoming(
        id=str(message.message_id),
        sender=_person(sender),
        channel=_channel(message),
        text=" ".join([first, *rest]),
        sent_at=message.date.timestamp(),
        mentioned=tuple(_person(e.user) for e in mentions if e.user and not e.user.is_bot),
    )


def pressed(query: types.CallbackQuery, context: object) -> Incoming:
    return Incoming(
        id=query.id,
        sender=_person(query.from_user),
        channel=_channel(query.message) if query.message else None,
        button=query.data or "",
        context=context,
    )


def _person(user: types.User) -> Person:
    return Person(str(user.id), user.full_name, user.username)


def _channel(message: types.Message | types.InaccessibleMessage) -> str | None:
    if message.chat.type == "private":
        return None
    if isinstance(message, types.Message) and message.is_topic_message:
        return f"{message.chat.id}/{message.message_thread_id}"
    return str(message.chat.id)
