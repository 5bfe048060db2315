"""All that is kept about members. Tokens are the gateway's."""

import secrets
import string

from turnlog.bus import Bus
from turnlog.members.directory import Directory
from turnlog.members.invitations import Invitations
from turnlog.members.logins import Logins
from turnlog.members.permissions import unless_denied

SIGNED_UP = "web:"
"""How the id of someone who signed up starts."""


class Players:
    """A set of players."""

    def __init__(self, bus: Bus, key: str) -> None:
        self._bus, self._key = bus, key

    async def has(self, player: str) -> bool:
        async def ask() -> bool:
            with self._bus.errors():
                return bool(await self._bus.redis.sismember(self._key, player))

        return await unless_denied(ask(), False)

    async def everyone(self) -> set[str]:
        with self._bus.errors():
            return {player.decode() async for player in self._bus.redis.sscan_iter(self._key)}

    async def add(self, player: str) -> None:
        with self._bus.errors():
            await self._bus.redis.sadd(self._key, player)

    async def remove(self, player: str) -> bool:
        with self._bus.errors():
            return bool(await self._bus.redis.srem(self._key, player))


class Club:
    """Every call raises `Unavailable` when Redis does not answer."""

    def __init__(self, bus: Bus) -> None:
        self.directory = Directory(bus)
        self.invitations = Invitations(bus)
        self.logins = Logins(bus)
        self.banned = Players(bus, "turnlog:members:banned")
        self.hosts = Players(bus, "turnlog:members:hosts")
        """Those who may bring friends."""


def new_player() -> str:
    return SIGNED_UP + "".join(secrets.choice(string.ascii_lowercase) for _ in range(12))
