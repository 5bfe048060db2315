"""Whose share of the service a match's bots use."""

import asyncio
from typing import NamedTuple

from turnlog import Client, Record
from turnlog.match import tournament_of
from turnlog.protocol import AnyView
from turnlog.rules import is_bot

_READS_AT_ONCE = 4


class Account(NamedTuple):
    name: str
    """The match's creator. The operator creates for others, so there it is the first person
    seated, or else the tournament."""
    with_person: bool


class Accounts:
    """The account of each open match of one game in which a bot has a seat."""

    def __init__(self, client: Client, game: str) -> None:
        self._client, self._game = client, game
        self._known: dict[str, Account] = {}
        self._reading = asyncio.Semaphore(_READS_AT_ONCE)

    async def of(self, match_id: str) -> Account:
        if account := self._known.get(match_id):
            return account
        async with self._reading:
            (first,) = await self._client.records(self._game, match_id, limit=1)
        return self._known.setdefault(match_id, _account_of(first))

    def note(self, record: Record) -> None:
        """Learns from the feed, which saves a read for each new match."""
        created = record.event("match_created")
        if record.ended:
            self._known.pop(record.match_id, None)
        elif created and any(map(is_bot, created["players"])):
            self._known[record.match_id] = _account_of(record)

    def revise(self, account: Account, view: AnyView) -> Account:
        """A person who has resigned waits for nobody, though the bots play on."""
        if view.status == "playing":
            people = (p for p in view.players if not is_bot(p) and p not in view.retired)
            account = self._known[view.match_id] = Account(account.name, any(people))
        elif view.status != "lobby":
            self._known.pop(view.match_id, None)
        return account

    def forget(self) -> None:
        """For a gap in the feed, in which any match may have ended."""
        self._known.clear()


def _account_of(first: Record) -> Account:
    created = first.event("match_created") or {}
    players = created.get("players", [])
    people = [player for player in players if not is_bot(player)]
    with_person = bool(people) or len(players) < created.get("seats", 0)
    if first.player or people:
        return Account(f"player {first.player or people[0]}", with_person)
    if tournament := tournament_of(first.match_id):
        return Account(f"tournament {tournament}", with_person)
    return Account("operator", with_person)
