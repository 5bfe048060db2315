"""What the rules allow, but an auditor should know of."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from turnlog import Action, Log, Verdict, listed
from turnlog.tournament_messages import Enter, Entry, SignUp, Withdraw
from turnlog_tournaments.domain.orders import Order
from turnlog_tournaments.domain.state import TournamentState


class Incident(Struct, frozen=True):
    match_id: str
    """The tournament's own id, for what happened in its log."""
    kind: Literal[
        "aborted", "no_show", "not_counted", "forfeit", "pause", "resume", "add_time", "credit",
        "unchecked", "late_entry", "withdrawal", "return", "cut_kept", "overtime", "early",
        "relayed",
    ]  # fmt: skip
    detail: str
    ms: int = 0


def incidents_in(log: Log, verdict: Verdict, order: Order) -> Iterator[Incident]:
    attempt = order.attempt
    id, players = attempt.match_id, verdict.result.players if verdict.result else []
    for version, raw in enumerate(log.records[1:], 2):
        if b'"player":null' not in raw or (record := log.record(version)).player is not None:
            continue
        command, kind = record.command, record.command["type"]
        why = f" ({command['reason']})" if command.get("reason") else ""
        if kind == "abort":
            yield Incident(id, "aborted", f"aborted by the operator at version {version}{why}")
        elif kind == "end_check_in":
            yield Incident(id, "no_show", f"the operator ended the check-in{why}")
        elif kind == "forfeit":
            yield Incident(id, kind, f"the operator forfeited {command['who']}{why}")
        elif kind in ("pause", "resume"):
            yield Incident(id, kind, f"the operator {kind}d the clocks at version {version}{why}")
        elif kind == "add_time":
            detail = f"the operator gave {command['who']} {command['seconds']} s more{why}"
            yield Incident(id, kind, detail, 1000 * command["seconds"])
        elif credit := record.event("time_credited"):
            who = "the check-in" if credit["seat"] is None else players[credit["seat"]]
            detail = f"{who} got back {credit['ms'] / 1000:.1f} s for an outage"
            yield Incident(id, "credit", detail, credit["ms"])
    if verdict.result and verdict.result.absent:
        yield Incident(id, "no_show", f"{listed(verdict.result.absent)} did not check in")
    if order.table.sets_aside(attempt) and (end := verdict.result) and end.ranks:
        scores = " : ".join(map(str, end.scores))
        deed = "called it off" if attempt.called_off else "took its place"
        detail = f"it ended {scores} with {listed(end.winners)} first, but a ruling {deed}"
        yield Incident(id, "not_counted", detail)
    yield from noted_in(verdict)


def noted_in(verdict: Verdict) -> Iterator[Incident]:
    """What `verify` points out in any log, a tournament's own too."""
    for detail in verdict.incidents:
        yield Incident(verdict.match_id, "relayed", detail.removesuffix("."))
    if verdict.ignored:
        detail = f"unknown fields or events were not checked, first in record {verdict.ignored[0]}"
        yield Incident(verdict.match_id, "unchecked", detail)


def changes_to_field(
    state: TournamentState, player: str | None, action: Action
) -> Iterator[Incident]:
    """Who comes or goes by an accepted command, given the state before it. That changes the
    pairings, and an operator could speak for a player to do it without a ruling."""
    if state.status == "lobby":
        return
    when = f"once round {len(state.rounds)} was paired" if state.rounds else "before round 1"
    entries: list[Entry] = []
    match action:
        case Withdraw() if player is not None:
            name = state.entrants[player].name
            yield Incident(state.id, "withdrawal", f"{name} withdrew {when}")
        case SignUp(given) if player is not None:
            entries = [Entry(given or player, player)]
        case Enter():
            entries = action.entrants
    for entry in entries:
        if known := state.entrants.get(entry.player or entry.name):
            yield Incident(state.id, "return", f"{known.name} came back {when}")
        else:
            yield Incident(state.id, "late_entry", f"{entry.name} entered late, {when}")
