"""A platform's users as members of the club: their names are kept in its one directory."""

from collections.abc import Iterable

from turnlog.bus import Bus
from turnlog.members import Directory, unless_denied
from turnlog_chat.domain.messages import Person
from turnlog_chat.store import Store


class Members:
    def __init__(self, bus: Bus, platform: str) -> None:
        self._store, self._directory = Store(bus, platform), Directory(bus)
        self._prefix = f"{platform}:"

    async def heard(self, person: Person, channel: str | None) -> str:
        """Gives their display name."""
        await self._store.remember(person, channel)
        following = self._directory.follow(self._prefix + person.id, person.name)
        return await unless_denied(following, person.name)

    async def mentioned(self, person: Person) -> None:
        """Only their own word brings back someone who was forgotten."""
        if not await self._store.is_forgotten(person.id):
            await self.heard(person, None)

    async def adopt(self, users: Iterable[str]) -> bool:
        """Moves into the directory any names that release 0.1.0 kept in the chat's own keys."""
        found = await self._store.old_names(list(users))
        for user, name in found.items():
            if not await unless_denied(self._directory.follow(self._prefix + user, name), ""):
                return False
            await self._store.drop_old_name(user)
        return bool(found)


async def forget_in_chat(bus: Bus, player: str) -> None:
    """Drops what a chat bot keeps of a player, whether or not it is running."""
    platform, _, user = player.partition(":")
    await Store(bus, platform).forget_user(user)
