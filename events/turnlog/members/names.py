"""The names to show in a match: the directory's, or in a tournament's match its roster's."""

from collections import Counter
from collections.abc import Iterable, Sequence

import msgspec
from msgspec import UNSET, Struct

from turnlog.bus import Reader, Summary
from turnlog.match import tournament_of
from turnlog.members.directory import Directory
from turnlog.protocol import TOURNAMENTS, Refusal

_ROSTERS_KEPT = 64


class _Entrant(Struct):
    player: str
    name: str


class _Tournament(Struct):
    entrants: list[_Entrant]


class MatchNames:
    """Each mapping leaves out those who are shown by their id."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._directory = Directory(reader.bus)
        self._rosters: dict[str, dict[str, str]] = {}

    async def of(self, game: str, match_id: str, players: Iterable[str]) -> dict[str, str]:
        players = list(players)
        return await self._among(game, match_id, players, await self._directory.names(players))

    async def fill_in(self, matches: Sequence[Summary]) -> None:
        """Sets `names`. A tournament's are only those of its winners."""
        shown = [each.winners if each.game == TOURNAMENTS else each.players for each in matches]
        known = await self._directory.names(player for players in shown for player in players)
        for match, players in zip(matches, shown, strict=True):
            match.names = await self._among(match.game, match.match_id, players, known) or UNSET

    async def _among(
        self, game: str, match_id: str, players: list[str], known: dict[str, str]
    ) -> dict[str, str]:
        roster = await self._roster(game, match_id, players)
        names = {}
        for player in players:
            entered = roster.get(player, player)
            names[player] = known.get(player, player) if entered == player else entered
        # An id may be made after a name that looks like it, and a roster knows no directory.
        uses = Counter(name.casefold() for name in names.values())
        return {
            player: name if uses[name.casefold()] == 1 else f"{name} ({player})"
            for player, name in names.items()
            if name != player
        }

    async def _roster(self, game: str, match_id: str, players: list[str]) -> dict[str, str]:
        id = match_id if game == TOURNAMENTS else tournament_of(match_id)
        if id is None:
            return {}
        # An entrant's name never changes, so only a newcomer is a reason to read it again.
        roster = self._rosters.pop(id, {})
        if not all(player in roster for player in players):
            try:
                view = await self._reader.public_view(TOURNAMENTS, id, encoded=True)
                entrants = msgspec.json.decode(view.table, type=_Tournament).entrants
                roster = {entrant.player: entrant.name for entrant in entrants}
            except (Refusal, msgspec.DecodeError):
                return {}
        self._rosters[id] = roster
        if len(self._rosters) > _ROSTERS_KEPT:
            del self._rosters[next(iter(self._rosters))]
        return roster
