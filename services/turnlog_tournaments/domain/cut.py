"""Who goes on to the knockout, and what a correction does to that."""

from collections.abc import Iterator

from turnlog.protocol import Event, Refusal
from turnlog.tournament_messages import (
    CutKept,
    CutMade,
    CutQuestioned,
    RoundPaired,
    Ruling,
    RulingMade,
    Table,
)
from turnlog_tournaments.domain import groups, knockout, tables
from turnlog_tournaments.domain.standings import standings
from turnlog_tournaments.domain.state import TournamentState

_UNASKED = "a correction changed who qualifies, and no knockout move had been played"


def qualifiers(state: TournamentState) -> list[str]:
    """By the standings before the knockout, the best first."""
    earlier = [played for played in state.rounds if played.stage != "knockout"]
    rows = standings(state.settings, state.entrants.values(), earlier, [], state.rules)
    if state.settings.groups:
        return groups.qualifiers(state.settings, rows)
    return [row.player for row in rows if not row.withdrawn][: state.settings.cut]


def recut(state: TournamentState, reason: str) -> Iterator[Event]:
    """Tables that keep their players play on."""
    if not (state.settings.cut and state.bracket_seeds):
        raise Refusal("not_due", "No cut has been made.")
    if len(state.bracket) > 1:
        raise Refusal(
            "too_late", "The knockout is past its first round. `reseat` can call up a player."
        )
    if len(seeds := qualifiers(state)) < 2:
        raise Refusal("too_few", "A knockout needs two entrants who have not withdrawn.")
    played = state.rounds[-1]
    seatings = knockout.opening(state.settings, seeds, at_least=len(played.tables))
    changed = dict(enumerate(seatings, 1))
    for table, (players, *_) in zip(played.tables, seatings, strict=False):
        if table.players == players or (_has_begun(table) and set(table.players) == set(players)):
            del changed[table.number]
    old = [table for table in played.tables if table.number in changed]
    tables.check_attempts(old)
    detail = "the cut is made again: " + ", ".join(state.entrants[player].name for player in seeds)
    yield RulingMade(Ruling("recut", [table.match_id for table in old], detail, reason))
    yield CutMade(seeds)
    if changed:
        yield RoundPaired(played.number, "knockout", knockout.title(state.settings, seatings, []))
        yield from tables.seat(state, played, changed)


def question(state: TournamentState) -> Iterator[Event]:
    """After a correction that changed who qualifies. Only the matches know of their moves."""
    if any(table.live for table in state.rounds[-1].tables) and _may_change(state):
        yield CutQuestioned()
    else:
        yield from _answer(state, moved=False)


def check(state: TournamentState, moved: bool) -> Iterator[Event]:
    if not state.recut_due:
        raise Refusal("not_due", "The cut is not in question.")
    return _answer(state, moved)


def _answer(state: TournamentState, moved: bool) -> Iterator[Event]:
    if not moved and _may_change(state):
        yield from recut(state, _UNASKED)
    else:
        yield CutKept()


def _may_change(state: TournamentState) -> bool:
    first, *later = state.bracket
    begun = later or any(_has_begun(table) or tables.is_spent(table) for table in first.tables)
    return not begun and len(qualifiers(state)) > 1


def _has_begun(table: Table) -> bool:
    return bool(table.games or (table.result and table.result.source in ("played", "ruling")))
