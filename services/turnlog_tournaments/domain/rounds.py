"""Calling and pairing rounds, and the end."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from turnlog.protocol import Event, MatchEnded, Refusal
from turnlog.tournament_messages import (
    CutMade,
    EndCalled,
    Pair,
    RoundCalled,
    RoundPaired,
    Ruling,
    RulingMade,
    Stage,
    StandingsSettled,
)
from turnlog_tournaments.domain import cut, knockout, pairing, round_robin, tables
from turnlog_tournaments.domain.knockout import Seating
from turnlog_tournaments.domain.settings import CYCLES
from turnlog_tournaments.domain.state import TournamentState

_NOT_NOW = {
    "start": "The tournament has not started.",
    "pairing": "The next round has been called already.",
    "results": "The current round still lacks results.",
    "next_round": "The organiser has not called the next round.",
    "close": "The last round has been played.",
}


def _require(state: TournamentState, moment: str) -> None:
    if state.waiting_for != moment:
        raise Refusal("not_due", _NOT_NOW[state.waiting_for])


def call(state: TournamentState) -> Iterator[Event]:
    _require(state, "next_round")
    yield RoundCalled(len(state.rounds) + 1)


def pair(state: TournamentState, action: Pair) -> Iterator[Event]:
    _require(state, "pairing")
    number, stage, settings = len(state.rounds) + 1, state.next_stage, state.settings
    assert stage is not None
    if action.round != number:
        raise Refusal("not_due", f"The round to pair is {number}, not {action.round}.")
    if action.tables and stage != "swiss":
        raise Refusal("bad_pairing", f"Round {number}'s pairing follows from the rules alone.")
    if stage == "swiss":
        yield from _open(state, stage, _swiss(state, action))
    elif stage == "round_robin":
        for _ in range((state.planned_rounds or 0) if state.in_league else 1):
            yield from _open(state, stage, _round_robin(state))
    else:
        if earlier := state.bracket:
            seatings = knockout.following(settings, state.bracket_seeds, earlier)
        else:
            yield CutMade(cut.qualifiers(state))
            seatings = knockout.opening(settings, state.bracket_seeds)
        yield from _open(state, stage, seatings, knockout.title(settings, seatings, earlier))


def _open(
    state: TournamentState, stage: Stage, seatings: list[Seating], title: str = ""
) -> Iterator[Event]:
    number = len(state.rounds) + 1
    yield RoundPaired(number, stage, title or f"Round {number}")
    yield from tables.seat(state, state.rounds[-1], dict(enumerate(seatings, 1)))


def _round_robin(state: TournamentState) -> list[Seating]:
    """Without groups, all are in one. A smaller group may be done sooner."""
    number, groups = len(state.rounds) + 1, defaultdict(list)
    for entrant in sorted(state.entrants.values(), key=lambda each: each.seed or 0):
        groups[entrant.group].append(entrant.player)
    return [
        Seating(players)
        for group in groups.values()
        if number <= CYCLES[state.settings.format] * round_robin.rounds_for(len(group))
        for players in state.rules.round_robin_tables(group, number)
    ]


def _swiss(state: TournamentState, action: Pair) -> list[Seating]:
    field = pairing.field_of(state.tournament())
    places = places_in(field, action.tables)
    # A larger field would take too long for a worker that holds a lease. The audit checks it.
    if len(field.seeds) <= pairing.QUICK and (flaw := pairing.flaw(field, places)):
        raise Refusal("bad_pairing", not_best(action.round, flaw))
    places.sort(key=lambda table: (len(table) == 1, min(table)))
    return [Seating(field.seated(table)) for table in places]


def not_best(number: int, flaw: str) -> str:
    return f"Round {number}'s pairing is not among the best: {flaw}."


def places_in(field: pairing.Field, by_seed: Sequence[Sequence[int]]) -> pairing.Pairing:
    if sorted(seed for table in by_seed for seed in table) != sorted(field.seeds):
        raise Refusal("bad_pairing", "A pairing must seat each entrant who is still in, once.")
    sizes = pairing.table_sizes(len(field.seeds), field.table_size)
    if sorted(map(len, by_seed), reverse=True) != sizes:
        raise Refusal("bad_pairing", f"The pairing needs {len(sizes)} tables, as even as can be.")
    place = {seed: number for number, seed in enumerate(field.seeds)}
    return [[place[seed] for seed in table] for table in by_seed]


def close(state: TournamentState, reason: str | None) -> Iterator[Event]:
    if state.status == "lobby":
        raise Refusal("not_started", "The tournament has not started. Abort it to call it off.")
    if state.waiting_for == "close":
        yield EndCalled(aborted=False)
    elif reason and reason.strip():
        yield from cut_short(state, reason, aborted=False)
    else:
        raise Refusal("not_due", "Games are left to play. To close it all the same, give a reason.")


def cut_short(state: TournamentState, reason: str, aborted: bool) -> Iterator[Event]:
    live = [table for _, table, attempt in state.unreported.values() if not attempt.called_off]
    match_ids = [table.match_id for table in live]
    if aborted:
        yield RulingMade(Ruling("abort", match_ids, "the tournament is called off", reason))
    else:
        yield RulingMade(Ruling("close", match_ids, "the tournament is closed early", reason))
    for table in live:
        yield from tables.call_off(table)
    yield EndCalled(aborted)


def end_if_due(state: TournamentState) -> Iterator[Event]:
    """The log ends only once it pins every match that was ever ordered."""
    assert state.secret is not None
    if state.settings.auto_close and state.waiting_for == "close":
        yield EndCalled(aborted=False)
    if state.ending is None or state.unreported:
        return
    rows, aborted = state.standings, state.ending.aborted
    if not aborted:
        yield StandingsSettled(rows)
    yield MatchEnded(
        players=[row.player for row in rows],
        scores=[row.points for row in rows],
        ranks=[] if aborted else [row.rank for row in rows],
        winners=[] if aborted else [row.player for row in rows if row.rank == 1],
        reason="aborted" if aborted else "completed",
        labels=state.created.labels,
        secret=state.secret.secret,
    )
