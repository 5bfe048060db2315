"""Who signed a bundle's commands, and whether with the keys that the reader knows."""

from collections import Counter
from collections.abc import Iterator, Mapping

from msgspec import Struct

from turnlog.offline import Tally, Verdict
from turnlog.tournament_messages import Tournament
from turnlog_tournaments.domain.orders import orders
from turnlog_tournaments.domain.state import name_key

Known = Mapping[str, set[str]]
"""The keys that the reader gave, by player."""


class Author(Struct):
    """One player's commands, in the tournament's log and in all of its matches."""

    name: str
    commands: int = 0
    signed: int = 0
    keys: dict[str, int] = {}
    """How many each public key signed."""
    relayed: dict[str, list[int]] = {}
    """By log, the records that the operator sent in their name, on the server's own word."""
    checked: bool = False
    """Whether they were held to keys that the reader gave."""

    def describe(self, player: str) -> str:
        name = self.name if self.name == player else f"{self.name} ({player})"
        places = [f"{id} record {n}" for id, numbers in self.relayed.items() for n in numbers]
        tally = Tally(self.commands, self.signed, self.keys, checked=self.checked)
        return tally.describe(name, places)


def count(authors: dict[str, Author], verdict: Verdict) -> None:
    """Adds one log's commands."""
    for player, tally in verdict.players.items():
        author = authors.setdefault(player, Author(player))
        author.commands += tally.commands
        author.signed += tally.signed
        author.keys = dict(Counter(author.keys) + Counter(tally.keys))
        if tally.relayed:
            author.relayed[verdict.match_id] = tally.relayed


def player_ids(tournament: Tournament, given: Known) -> dict[str, str]:
    """The id for each name that the reader gave, which may be an id already."""
    names = tournament.names
    ids = {name_key(name): player for player, name in names.items()}
    return {each: each if each in names else ids.get(name_key(each), each) for each in given}


def strange_keys(tournament: Tournament, known: Known) -> Iterator[str]:
    """Another's key shuts a player out, even if it never signs. One that a ruling replaced before
    it counted for a match may have been a slip."""
    held = [(each.player, each.key or None) for each in tournament.entrants]
    for _, _, attempt in orders(tournament):
        if attempt.keys and not attempt.called_off:
            held += zip(attempt.players, attempt.keys, strict=True)
    for player, key in dict.fromkeys(held):
        if key and player in known and key not in known[player]:
            yield f"it binds {player} to the key {key}, which was not given for them"
