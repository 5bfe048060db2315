"""What every part of the bot works with: the bus, the platform, the games and the store."""

import re
import time
from collections.abc import Iterable, Mapping

from turnlog import Client, Game, Unreadable
from turnlog.bus import Archive, Summary
from turnlog.history import History
from turnlog.match import TOURNAMENT_PREFIX, match_handler
from turnlog.members import Club, MatchNames, Seeks
from turnlog.protocol import AnyView
from turnlog.runtime import ProcessPool
from turnlog_chat.delivery import Delivery
from turnlog_chat.domain.messages import Outgoing, Person
from turnlog_chat.domain.names import Names, inert, one_line
from turnlog_chat.domain.platform import Platform, Rejected, Unreachable
from turnlog_chat.members import Members
from turnlog_chat.store import Store

_HISTORY_SECONDS = 3
_LONGEST_PING = 40
"""Adapters leave room for five."""


class App:
    def __init__(
        self, client: Client, platform: Platform, games: Iterable[Game], public_url: str | None
    ) -> None:
        if platform.name == "bot" or not re.fullmatch("[a-z][a-z0-9_-]{0,23}", platform.name):
            raise Unreadable(
                "A chat's name is 1 to 24 lower-case letters, digits, dashes or underscores, "
                'starts with a letter, and is not "bot".'
            )
        self.client = client
        self.history = History(client, timeout=_HISTORY_SECONDS)
        client.archive = client.archive or Archive(lambda: History(client), match_handler)
        self.platform = platform
        self.games = {game.name: game for game in games}
        self.store = Store(client.bus, platform.name)
        self.public_url = public_url.rstrip("/") if public_url else None
        self.club = Club(client.bus)
        self.members = Members(client.bus, platform.name)
        self._match_names = MatchNames(client)
        self.seeks = Seeks(client.bus)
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
        """As in `known`, a tournament's roster; or else the directory; or else by their ids."""
        players = list(players)
        listed = await self.club.directory.names(players)
        if await self.members.adopt(
            filter(None, (self.user(p) for p in players if p not in listed))
        ):
            listed = await self.club.directory.names(players)
        listed |= {player: name for player, name in known.items() if name != player}
        return Names({player: listed.get(player, player) for player in players})

    async def names_in(self, match: AnyView | Summary, *others: str) -> Names:
        """Of its players, as the web page shows them, and of those others."""
        known = {}
        if match.match_id.startswith(TOURNAMENT_PREFIX):
            known = await self._match_names.of(match.game, match.match_id, match.players)
        return await self.names([*match.players, *others], known)

    def people(self, players: Iterable[str | None], names: Names) -> tuple[Person, ...]:
        return tuple(
            Person(user, inert(one_line(names.drawn(player), _LONGEST_PING)))
            for player in players
            if player and (user := self.user(player))
        )

    async def send(self, channel: str, message: Outgoing) -> None:
        await self.delivery.to_channel(channel, message)

    def out_of_reach(self, name: str, error: Unreachable) -> str:
        if isinstance(error, Rejected):
            return f"My private message to {name} did not go through."
        return f"I cannot write to {name} in private. {self.platform.reach_hint}".rstrip()
