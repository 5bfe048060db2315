"""A message in Telegram's terms: plain text with entities, and an inline keyboard."""

from collections.abc import Callable
from typing import Any

from aiogram import types

from turnlog_chat import Button, Outgoing

_ROW_WIDTH, _MOST_IN_ROW = 32, 5


def written(
    message: Outgoing, measure: Callable[[str], int]
) -> tuple[str, list[types.MessageEntity]]:
    text, entities = "", []

    def add(part: str, **entity: Any) -> str:
        start, length = measure(text), measure(part)
        entities.append(types.MessageEntity(offset=start, length=length, **entity))
        return part

    for person in message.pings:
        if person.id.isdecimal():
            text += add(person.name, type="text_link", url=f"tg://user?id={person.id}") + ":\n"
    text += message.text
    if message.board:
        text += "\n" * bool(text)
        text += add(message.board, type="pre")
    return text, entities


def keyboard_of(message: Outgoing) -> types.InlineKeyboardMarkup | None:
    rows = [*_rows(message.choices), *_rows(message.buttons)]
    return types.InlineKeyboardMarkup(inline_keyboard=rows) if rows else None


def _rows(buttons: tuple[Button, ...]) -> list[list[types.InlineKeyboardButton]]:
    """As many in a row as a phone can show without cutting their labels."""
    keys = [types.InlineKeyboardButton(text=b.label, callback_data=b.data) for b in buttons]
    widest = max((len(each.label) for each in buttons), default=1)
    count = min(max(_ROW_WIDTH // widest, 1), _MOST_IN_ROW)
    return [keys[start : start + count] for start in range(0, len(keys), count)]
