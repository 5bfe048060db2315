"""Which of a tournament's matches its rulings have set aside, from its log alone."""

from collections.abc import Iterable
from typing import NamedTuple

import msgspec

from turnlog import tournament_messages as messages
from turnlog.log import Log, type_of
from turnlog.protocol import JSON_ERRORS, Event, Unreadable
from turnlog.tournament_messages import Attempt, Table

_EVENTS = {type_of(kind): kind for kind in messages.EVENTS}
_SIGNS = [
    b'"%s"' % type_of(kind).encode() for kind in (messages.RulingMade, messages.MatchCalledOff)
]


class Rulings(NamedTuple):
    tournament: str
    game: str
    set_aside: set[str]


def may_set_aside(records: Iterable[bytes]) -> bool:
    """A cheap look at new records, which spares reading the whole log again."""
    return any(sign in record for record in records for sign in _SIGNS)


def rulings_in(log: Log) -> Rulings:
    """The log need not have ended. Raises `Unreadable`."""
    state = _TournamentState()
    try:
        for version in range(1, len(log.records) + 1):
            for event in log.record(version).events:
                if kind := _EVENTS.get(event["type"]):
                    state.apply(msgspec.convert(event, kind))
    except (LookupError, *JSON_ERRORS):
        raise Unreadable(f"The log of the tournament {log.match_id} is damaged.") from None
    aside = {
        attempt.match_id
        for table in state.tables.values()
        for attempt in table.matches
        if table.sets_aside(attempt)
    }
    return Rulings(log.match_id, state.game, aside)


class _TournamentState:
    """A tournament's tables, as far as `Table.sets_aside` looks at them."""

    def __init__(self) -> None:
        self.game = ""
        self.tables: dict[tuple[int, int], Table] = {}
        self._attempts: dict[str, Attempt] = {}

    def apply(self, event: Event) -> None:
        match event:
            case messages.TournamentCreated(settings):
                self.game = settings.game
            case messages.TableSeated(played, number, match_id, players):
                table = self.tables.setdefault((played, number), Table(number, match_id, players))
                table.best_of, table.games, table.result = event.best_of, [], None
            case messages.MatchOrdered(played, number, match_id, players):
                table = self.tables[played, number]
                attempt = Attempt(match_id, players, game=len(table.games or ()) + 1)
                self._attempts[match_id] = attempt
                table.matches.append(attempt)
            case messages.MatchCalledOff(match_id):
                self._attempts[match_id].called_off = True
            case messages.MatchReported(outcome):
                self._attempts[outcome.match_id].outcome = outcome
            case messages.GameDecided(played, number, game, _, result):
                table = self.tables[played, number]
                games = table.games or []
                table.games = [*games[: game - 1], result, *games[game:]]
            case messages.SeriesReopened(played, number, kept):
                table = self.tables[played, number]
                table.games, table.result = (table.games or [])[:kept], None
            case messages.TableDecided(played, number, _, result):
                self.tables[played, number].result = result
