"""Reads a command off the wire, or as much of a bad one as is needed to answer it."""

import re
from contextlib import suppress
from typing import Any

import msgspec
from msgspec import Raw, Struct

from turnlog.log.aggregate import Handler
from turnlog.protocol import (
    JSON_ERRORS,
    MAX_COMMAND_BYTES,
    MAX_NAME,
    Command,
    Error,
    Malformed,
    Refusal,
    Reply,
    check_name,
    check_slug,
    is_slug,
    malformed,
)


class _Envelope(Command):
    command: Raw


_decode = msgspec.json.Decoder(_Envelope).decode
_fields = msgspec.json.Decoder(dict[str, Raw]).decode
_ADDRESS = re.compile(
    rb'"(id|match_id|player|reply_to|ref)"\s*:\s*("(?:[^"\\]|\\.){0,1600}"|\d{1,16})'
)


def read_command(handler: Handler, raw: bytes) -> Command:
    """A checked command whose `command` is one of the handler's actions. Raises `Refusal`."""
    check_size(raw)
    try:
        command: Command = _decode(raw)
    except JSON_ERRORS as error:
        raise malformed(error, kind=Command) from None
    check_name("id", command.id)
    check_slug("match_id", command.match_id)
    if command.player is not None:
        check_name("player", command.player)
    if command.reply_to is not None:
        check_slug("reply_to", command.reply_to)
    command.command = handler.read_action(command.command)
    return command


def write_command(command: Command) -> bytes:
    try:
        return msgspec.json.encode(command)
    except (UnicodeError, RecursionError) as error:
        raise malformed(error) from None
    except TypeError as error:
        raise Malformed(f"The command cannot be written as JSON: {error}.") from None


def check_size(raw: bytes) -> None:
    if len(raw) > MAX_COMMAND_BYTES:
        raise Refusal(
            "too_large", f"The command has {len(raw)} bytes; the limit is {MAX_COMMAND_BYTES}."
        )


class ReturnAddress(Struct):
    """Who a command came from, as far as that can be read."""

    id: str | None = None
    match_id: str | None = None
    player: str | None = None
    reply_to: str | None = None
    ref: int | None = None


def salvage(raw: bytes) -> ReturnAddress:
    fields: dict[str, Any]
    try:
        fields = _fields(raw)
    except JSON_ERRORS:
        # Broken JSON often still shows where its sender waits.
        ends = raw[:MAX_COMMAND_BYTES] + raw[MAX_COMMAND_BYTES:][-4096:]
        fields = {name.decode(): value for name, value in reversed(_ADDRESS.findall(ends))}
    names = ("id", "match_id", "player", "reply_to")
    texts: dict[str, Any] = {name: _short_text(fields.get(name)) for name in names}
    address = ReturnAddress(**texts)
    with suppress(KeyError, *JSON_ERRORS):
        address.ref = msgspec.json.decode(fields["ref"], type=int)
    if address.reply_to is not None and not is_slug(address.reply_to):
        address.reply_to = None
    return address


def _short_text(raw: Raw | bytes | None) -> str | None:
    try:
        text = None if raw is None else msgspec.json.decode(raw, type=str)
    except JSON_ERRORS:
        return None
    return text if text is None or len(text) <= 8 * MAX_NAME else None


def accepting(
    game: str,
    command: Command,
    version: int | None = None,
    head: str | None = None,
    events: Any = None,
    help: str | None = None,
) -> Reply:
    reply = Reply(command.id, game, command.match_id, command.player, True, version, head, events)
    reply.help, reply.ref = help, command.ref
    return reply


def refusing(game: str, sender: Command | ReturnAddress, refusal: Refusal | Error) -> Reply:
    error = Error(refusal.code, refusal.message)
    return Reply(
        sender.id, game, sender.match_id, sender.player, False, error=error, ref=sender.ref
    )
