"""A message in Discord's terms: markup escaped, mentions allowed by id, and components."""

import re
from collections.abc import Sequence
from typing import Any

import hikari
from hikari.impl import MessageActionRowBuilder

from turnlog_chat import Button, Outgoing
from turnlog_chat.domain.names import BREAK

_ROW = 5
_MOST_AS_BUTTONS = 15
_MENU = "menu"
_MARKUP = re.compile(r"[\\*_~`|<>\[\]@]|^\s*[#+-]|(?<=\d)\.(?= )|:(?=\S)", re.M)


def escaped(text: str) -> str:
    return _MARKUP.sub(lambda found: f"{found[0][:-1]}\\{found[0][-1]}", text)


def content_of(message: Outgoing) -> dict[str, Any]:
    pinged = [int(person.id) for person in message.pings if person.id.isdecimal()]
    parts = [" ".join(f"<@{user}>" for user in pinged), _text(message)]
    if message.board:
        # A backslash escapes nothing inside a fence, so backticks are kept apart instead.
        parts.append("```\n" + message.board.replace("`", "`" + BREAK) + "\n```")
    content = {
        "content": "\n".join(filter(None, parts)),
        "components": _components(message),
        "user_mentions": pinged,
        "role_mentions": False,
        "mentions_everyone": False,
    }
    if message.picture:
        content["attachment"] = hikari.Bytes(message.picture, "board.png")
    return content


def _text(message: Outgoing) -> str:
    # In angle brackets, a link gets no preview.
    pieces = message.text.split(message.link) if message.link else [message.text]
    return f"<{message.link}>".join(map(escaped, pieces))


def _components(message: Outgoing) -> list[MessageActionRowBuilder]:
    choices, rows = message.choices, []
    if len(choices) > _MOST_AS_BUTTONS:
        menu = MessageActionRowBuilder().add_text_menu(_MENU, placeholder="Choose", min_values=1)
        for each in choices:
            menu.add_option(each.label, each.data)
        rows.append(menu.parent)
    else:
        for start in range(0, len(choices), _ROW):
            rows.append(_row(choices[start : start + _ROW], hikari.ButtonStyle.PRIMARY))
    if message.buttons:
        rows.append(_row(message.buttons, hikari.ButtonStyle.SECONDARY))
    return rows


def _row(buttons: Sequence[Button], style: Any) -> MessageActionRowBuilder:
    row = MessageActionRowBuilder()
    for each in buttons:
        row.add_interactive_button(style, each.data, label=each.label)
    return row
