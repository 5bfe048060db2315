"""What every part of the bot works with: the bus, the platform, the games and the store."""

import re
import time
from collections.abc import Iterable, Mapping

from turnlog import Client, Game, Unreadable
from turnlog.runtime import ProcessPool
from turnlog_chat.delivery import Delivery
from turnlog_chat.domain.messages import Outgoing, Person
from turnlog_chat.domain.names import Names, one_line
from turnlog_chat.domain.platform import Platform, Rejected, Unreachable
from turnlog_chat.store import Store


class App:
    def __init__(self, client: Client, platform: Platform, games: Iterable[Game]) -> None:
        if platform.name == "bot" or not re.fullmatch("[a-z][a-z0-9_-]{0,23}", platform.name):
            raise Unreadable(
                "A chat's name is 1 to 24 lower-case letters, digits, dashes or underscores, "
                'starts with a letter, and is not "bot".'
            )
        self.client = client
        self.platform = platform
        self.games = {game.name: game for game in games}
        self.store = Store(client.bus, platform.name)
        self.delivery = Delivery(platform)
        self.pool = ProcessPool(2)
        self.started_at = time.time()
        self.player_prefix = f"{platform.name}:"

    def player(self, user: str) -> str:
        """The only source of the ids that the bot speaks for: never a bot's, or the operator."""
        return self.player_prefix + user

    def user(self, player: str | None) -> str | None:
        """None for a player who is not on this platform."""
        if player is None or not player.startswith(self.player_prefix):
            return None
        return player.removeprefix(self.player_prefix)

    def prefixed(self, command: str) -> str:
        """A command as one types it here."""
        return self.platform.prefix + command

    async def names(self, players: Iterable[str], known: Mapping[str, str] = {}) -> Names:
        """Our own users by their current names, and others by `known` or else by their ids."""
        names = {player: one_line(known.get(player, player)) for player in players}
        users = {player: user for player in names if (user := self.user(player))}
        for player, name in zip(users, await self.store.names(list(users.values())), strict=True):
            names[player] = name or names[player]
        return Names(names)

    def people(self, players: Iterable[str | None], names: Names) -> tuple[Person, ...]:
        return tuple(
            Person(user, names(player))
            for player in players
            if player and (user := self.user(player))
        )

    async def send(self, channel: str, message: Outgoing) -> None:
        await self.delivery.to_channel(channel, message)

    def out_of_reach(self, name: str, error: Unreachable) -> str:
        if isinstance(error, Rejected):
            return f"My private message to {name} did not go through."
        return f"I cannot write to {name} in private. {self.platform.reach_hint}".rstrip()
