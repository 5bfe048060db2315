"""Signs a client's commands, and signs them again where a stale signature alone was at fault."""

import asyncio
import random
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Mapping
from itertools import count
from typing import Any

import msgspec
from msgspec.structs import replace

from turnlog.bus.reader import Reader
from turnlog.log import Signer, digest, is_outage, read_line, refusing
from turnlog.match import load_game, match_handler, meaning, recorded_form, registered_names
from turnlog.protocol import Command, Look, Refusal, Reply

Exchange = Callable[[Command], Awaitable[Reply]]

_ANY_TIME = ("join", "leave", "resign", "abort", "sign_up", "withdraw")
"""These mean the same whatever has happened since. A move does not."""
_HEADS_KEPT = 10_000
_LONGEST_STEM = 100
_BACKOFF_SECONDS = 0.02


class Signing:
    def __init__(self, reader: Reader, keys: Mapping[str, Signer]) -> None:
        self._reader, self._keys = reader, keys
        self._heads: OrderedDict[tuple[str, str], tuple[int, str]] = OrderedDict()
        """Each match's last reply, so that a move after a look takes one round trip."""

    async def send(
        self, game: str, command: Command, exchange: Exchange, timeout: float, *, fresh_id: bool
    ) -> Reply:
        key = self._keys.get(command.player) if command.player else None
        fields = msgspec.json.decode(msgspec.json.encode(command.command))
        kind = fields.get("type") if isinstance(fields, dict) else None
        try:
            if key is None or command.signed or kind in (None, "view", "help"):
                reply = await exchange(command)
            else:
                sending = _Sending(
                    self._reader, game, key, replace(command, command=fields), exchange
                )
                if kind == "create":
                    reply = await sending.at(command.expect_version or 0, None, command.id)
                elif kind in _ANY_TIME and command.expect_version is None:
                    reply = await sending.at_any_time(timeout)
                else:
                    seen = self._heads.get((game, command.match_id))
                    reply = await sending.in_this_position(seen, fresh_id)
        except Refusal as refusal:
            reply = refusing(game, replace(command, ref=None), refusal)
        self._heads.pop((game, command.match_id), None)
        if reply.version and reply.head:
            self._heads[game, command.match_id] = reply.version, reply.head
            if len(self._heads) > _HEADS_KEPT:
                self._heads.popitem(last=False)
        return reply


def is_try_of(command_id: str, id: str) -> bool:
    """Whether a record's id is `id`, or was made from it to sign the same command again."""
    return command_id == id or command_id.startswith(_again(id, ""))


def _again(id: str, mark: object) -> str:
    # Derived, so that a repeat of the whole call finds each try's first answer.
    return f"{id if len(id) <= _LONGEST_STEM else digest(id.encode())}~{mark}"


def _is_stale(reply: Reply) -> bool:
    return reply.error is not None and reply.error.code == "version_conflict"


class _Sending:
    """One command, through all its tries. Its methods raise `Refusal`."""

    def __init__(
        self, reader: Reader, game: str, key: Signer, command: Command, exchange: Exchange
    ) -> None:
        assert command.player is not None
        self._reader, self._exchange = reader, exchange
        self._game, self._key, self._command, self._player = game, key, command, command.player

    async def at(self, version: int, head: str | None, id: str) -> Reply:
        command = self._command
        signed = self._key.sign(self._game, command.match_id, self._player, head, self._recorded())
        return await self._exchange(replace(command, id=id, expect_version=version, signed=signed))

    async def at_any_time(self, timeout: float) -> Reply:
        now, id = asyncio.get_running_loop().time, self._command.id
        deadline, tries = now() + timeout, count()
        while True:
            look, number = await self._look(None), next(tries)
            reply = await self.at(
                look.version or 0, look.head, _again(id, number) if number else id
            )
            if not _is_stale(reply) or now() > deadline:
                return reply
            if not reply.duplicate:  # Of a crowd that signs one head, only one gets in.
                await asyncio.sleep(random.uniform(0, _BACKOFF_SECONDS * 2 ** min(number, 6)))

    async def in_this_position(self, seen: tuple[int, str] | None, fresh_id: bool) -> Reply:
        id, version = self._command.id, self._command.expect_version
        if version is None and not fresh_id:
            id, version = await self._earlier_try()
        head: str | None
        if seen and seen[0] == version and self._text is None:
            version, head = seen
        else:
            version, head = await self._read_position(version)
        while _is_stale(reply := await self.at(version, head, id)) and head:
            before = version
            for record in await self._reader.encoded_records(
                self._game, self._command.match_id, version
            ):
                if not (is_outage(line := read_line(record)) and line.prev == head):
                    break
                version, head = version + 1, digest(record)
            if version == before:
                break
            id = _again(self._command.id, f"v{version}")
        return reply

    @property
    def _text(self) -> str | None:
        fields = self._command.command
        if (
            isinstance(fields, dict)
            and fields.keys() == {"type", "text"}
            and fields["type"] == "say"
        ):
            return fields["text"] if isinstance(fields["text"], str) else None
        return None

    async def _read_position(self, version: int | None) -> tuple[int, str | None]:
        """Also puts the move that typed text means in its place."""
        if version is not None and version < 1:
            return version, None
        try:
            look = await self._look(version)
        except Refusal as refusal:
            if refusal.code == "unknown_version":
                raise Refusal("version_conflict", refusal.message) from None
            raise
        if self._text is not None and look.view:
            move = meaning(load_game(self._game), self._text, look.view, self._player)
            self._command.command = move
        return version or look.version or 0, look.head

    async def _earlier_try(self) -> tuple[str, int | None]:
        """The id and version under which this command was played already, if it was."""
        command = self._command
        for record in await self._reader.records(self._game, command.match_id):
            if record.player == self._player and is_try_of(record.command_id, command.id):
                return record.command_id, record.version - 1
        return command.id, None

    async def _look(self, version: int | None) -> Reply:
        sent = self._command
        look = Command("look", sent.match_id, Look(version), sent.player, sent.reply_to)
        return (await self._exchange(look)).unwrap()

    def _recorded(self) -> Any:
        action = self._command.command
        if self._game in registered_names():
            return recorded_form(match_handler(self._game), action)
        # A tournament's, or a game that is not installed here. Its moves are as `legal` gave them.
        if action["type"] in _ANY_TIME:
            return {name: value for name, value in action.items() if value not in (None, False)}
        return action
