"""The display name of each player id. No two look alike, so a reader shows them as they are."""

from collections.abc import Iterable
from importlib.resources import files
from itertools import count

import msgspec
from msgspec import Struct

from turnlog.bus import Bus, Script
from turnlog.members.permissions import unless_denied
from turnlog.members.spelling import checked_name, cleaned, looks, pretence
from turnlog.protocol import JSON_ERRORS, Refusal, check_name

ENTRIES = "turnlog:members:{names}:entries"
"""Hash: a player -> their `_Entry`."""
NAME_LOOKS = "turnlog:members:{names}:looks"
"""Hash: the look of a name -> its player."""
ID_LOOKS = "turnlog:members:{names}:ids"
"""Hash: the look of an id that is shown as it is, such as `ann` -> that id."""

_NAME = Script(files(__package__).joinpath("name.lua").read_text())
_AT_ONCE = 500


class _Entry(Struct, omit_defaults=True):
    name: str
    looks: list[str]
    """Kept, so that they are freed even if the table of look-alikes has changed."""
    in_chat: str | None = None
    """What the platform calls them, if the name follows that."""


class Directory:
    def __init__(self, bus: Bus) -> None:
        self._bus = bus

    async def names(self, players: Iterable[str]) -> dict[str, str]:
        """Of those who have one. Anyone else is shown by their id."""
        entries = await unless_denied(self._entries(players), {})
        return {player: entry.name for player, entry in entries.items()}

    async def name(self, player: str) -> str:
        """Their name, or else their id."""
        return (await self.names([player])).get(player, player)

    async def everyone(self) -> dict[str, str]:
        with self._bus.errors():
            scan = self._bus.redis.hscan_iter(ENTRIES, count=_AT_ONCE)
            found = {player.decode(): _read(raw) async for player, raw in scan}
        return {player: entry.name for player, entry in found.items() if entry}

    async def find(self, name: str) -> str | None:
        """The player who has this name, or one that looks like it."""
        return await unless_denied(self._holder(NAME_LOOKS, name), None)

    async def check_alias(self, player: str, name: str) -> None:
        """Refuses a name for a tournament that they could not have chosen when signing up."""
        if name != await self.name(player):
            if reason := pretence(name):
                raise Refusal("name_taken", reason)
            if await unless_denied(self._holder(ID_LOOKS, name), None) not in (None, player):
                raise Refusal("name_taken", f"“{name}” could pass for another player.")

    async def choose(self, player: str, name: str) -> str:
        """A name that someone gives themselves. Raises the `Refusal` `name_taken`."""
        if reason := pretence(checked_name(name)):
            raise Refusal("name_taken", reason)
        return await self.rename(player, name)

    async def rename(self, player: str, name: str) -> str:
        """A name that the operator gives. It stays, whatever a chat platform calls the player."""
        check_name("player", player)
        name = checked_name(name)
        if not await self._put(player, _Entry(name, looks(name))):
            raise Refusal("name_taken", f"“{name}” is taken, or looks like a name that is.")
        return name

    async def follow(self, player: str, in_chat: str) -> str:
        """Notes what a platform calls `<platform>:<user>`, and gives their display name. A
        namesake is `Ann (discord)`, and the next one `Ann (discord 2)`. One read, if unchanged."""
        known = (await self._entries([player])).get(player)
        given, platform = cleaned(in_chat), player.partition(":")[0]
        if known and known.in_chat in (None, given):
            return known.name
        numbers = count(0 if pretence(given) is None else 1)
        while True:
            number = next(numbers)
            beside = platform if number == 1 else f"{platform} {number}"
            name = f"{given} ({beside})" if number else given
            if await self._put(player, _Entry(name, looks(name), given)):
                return name

    async def drop(self, player: str) -> None:
        await self._put(player, None)

    async def reserve(self, players: Iterable[str]) -> None:
        """Keeps anyone from choosing a name that looks like one of these ids."""
        players = list(players)
        for at in range(0, len(players), _AT_ONCE):
            pipeline = self._bus.redis.pipeline(transaction=False)
            for player in players[at : at + _AT_ONCE]:
                for look in looks(player):
                    pipeline.hsetnx(ID_LOOKS, look, player)
            with self._bus.errors():
                await pipeline.execute()

    async def _holder(self, key: str, name: str) -> str | None:
        with self._bus.errors():
            holders = await self._bus.redis.hmget(key, looks(name))
        return next((holder.decode() for holder in holders if holder), None)

    async def _entries(self, players: Iterable[str]) -> dict[str, _Entry]:
        wanted, found = list(dict.fromkeys(players)), []
        with self._bus.errors():
            for at in range(0, len(wanted), _AT_ONCE):
                found += await self._bus.redis.hmget(ENTRIES, wanted[at : at + _AT_ONCE])
        entries = zip(wanted, map(_read, found), strict=True)
        return {player: entry for player, entry in entries if entry}

    async def _put(self, player: str, entry: _Entry | None) -> bool:
        stored = (msgspec.json.encode(entry), *entry.looks) if entry else ("",)
        with self._bus.errors():
            return bool(
                await self._bus.run(_NAME, [ENTRIES, NAME_LOOKS, ID_LOOKS], player, *stored)
            )


def _read(raw: bytes | None) -> _Entry | None:
    try:
        return None if raw is None else msgspec.json.decode(raw, type=_Entry)
    except JSON_ERRORS:
        return None
