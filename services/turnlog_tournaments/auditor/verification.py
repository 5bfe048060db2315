"""Checks a bundle offline: the tournament's log, each match, and that the two agree."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import zip_longest

import msgspec

from turnlog.log import Ledger, Log, canonical, creation, public_key, read_line, receipt_is_genuine
from turnlog.match import listed, load_game, match_handler
from turnlog.offline import (
    PlayerKeys,
    Replay,
    Verdict,
    check_receipt,
    check_signatures,
    keys_by_player,
    verify,
)
from turnlog.protocol import AnyView, Create, Receipt, Refusal, Unreadable
from turnlog.tournament_messages import (
    CutKept,
    Enter,
    Outcome,
    Pair,
    SignUp,
    Start,
    Tournament,
    Withdraw,
    tournament_in,
)
from turnlog_tournaments.aggregate import HANDLER, RunningTournament
from turnlog_tournaments.auditor import authorship
from turnlog_tournaments.auditor.bundle import Bundle
from turnlog_tournaments.auditor.findings import Audit, Problem
from turnlog_tournaments.auditor.incidents import (
    Incident,
    changes_to_field,
    incidents_in,
    noted_in,
)
from turnlog_tournaments.auditor.timeline import Timeline, overtime
from turnlog_tournaments.domain import orders, pairing, rounds


def audit(
    bundle: Bundle,
    keys: Iterable[str] = (),
    receipts: Iterable[Receipt] = (),
    progress: Callable[[int, int], None] = lambda done, total: None,
    *,
    players: PlayerKeys | None = None,
) -> Audit:
    """With `keys`, one of them must have sealed each log. `players` has, by id or name, the keys
    that must have signed all of someone's commands. `progress` gets (done, total)."""
    log, trusted, given = bundle.tournament, list(map(public_key, keys)), keys_by_player(players)
    verdict = verify(log, trusted, HANDLER)
    found = Audit(tournament=log.match_id, records=len(log.records))
    _note_signer(found, verdict)
    if verdict.ok:
        found.incidents += noted_in(verdict)
        timeline = Timeline(log.record(1).at)
        view = _follow(log, found, timeline)
        known = _check_entrants(log, verdict, tournament_in(view), given, found)
        _check_matches(bundle, view, timeline, trusted, known, found, progress)
        for player in known.keys() & found.players.keys():
            found.players[player].checked = not found.problems
    else:
        found.problems.append(Problem(_name(log), _cause(log, verdict)))
    for receipt in receipts:
        if reason := _against(bundle, receipt, trusted, trusted or found.signers):
            found.problems.append(Problem(f"{receipt.game}/{receipt.match_id}", reason))
        else:
            found.receipts += 1
    found.ok = not found.problems
    found.signer_checked = found.ok and bool(trusted)
    return found


def _name(log: Log) -> str:
    return f"{log.game}/{log.match_id}"


def _cause(log: Log, verdict: Verdict) -> str:
    """The fault. Standings are too long to quote, so of those it names the first wrong cell."""
    fault = verdict.fault
    if fault and fault.record == len(log.records) and "`standings_settled` has" in fault.reason:
        claimed = (log.record(-1).event("standings_settled") or {})["standings"]
        due = Replay(log, HANDLER).view().table["standings"]
        no_row: dict[str, object] = {}
        for number, (has, needs) in enumerate(zip_longest(claimed, due, fillvalue=no_row), 1):
            for cell in needs or has:
                if has.get(cell) != needs.get(cell):
                    return (
                        f"record {fault.record}: the standings are wrong: row {number} has {cell} "
                        f"{_json(has.get(cell))}, where the results give {_json(needs.get(cell))}"
                    )
    return str(fault)


def _follow(log: Log, found: Audit, timeline: Timeline) -> AnyView:
    """Reads a verified log, and checks the pairings that were too large for the worker to."""
    ledger, drawn = Ledger(HANDLER, log.match_id, None), "server"
    for record in log.records:
        line, state = read_line(record), ledger.state
        assert isinstance(state, RunningTournament)
        action = HANDLER.read_action(line.command)
        found.incidents += changes_to_field(state, line.player, action)
        if isinstance(action, Pair) and sum(map(len, action.tables)) > pairing.QUICK:
            field = pairing.field_of(state.tournament())
            if flaw := pairing.flaw(field, rounds.places_in(field, action.tables)):
                reason = rounds.not_best(action.round, flaw).rstrip(".")
                found.problems.append(Problem(_name(log), f"record {ledger.version + 1}: {reason}"))
        if found.lots is None:
            # Who knows the secret and the entropy can choose the lots by reordering the field.
            if isinstance(action, SignUp) and action.entropy:
                drawn = "fair"
            elif isinstance(action, Enter | Withdraw) and line.player is None:
                drawn = "server"
            elif isinstance(action, Start):
                found.entropy = action.entropy
                drawn = "public" if action.entropy and drawn == "server" else drawn
                found.lots = drawn if state.settings.seeding == "lot" else "entry"
        ledger.read(record)
        timeline.note(action, ledger.events, line.at)
        if CutKept() in ledger.events:
            detail = "a correction changed who qualifies, and the cut was not made again by itself"
            found.incidents.append(Incident(log.match_id, "cut_kept", detail))
    view = ledger.state.view(ledger.version)
    tournament = tournament_in(view)
    found.aborted, found.check_in = view.status == "aborted", bool(tournament.settings.check_in)
    found.in_person, found.signed = tournament.settings.in_person, bool(tournament.settings.signed)
    found.standings, found.rulings = tournament.standings, tournament.rulings
    return view


def _check_entrants(
    log: Log, verdict: Verdict, tournament: Tournament, given: authorship.Known, found: Audit
) -> authorship.Known:
    """Holds the tournament's own log to the reader's keys, and gives those by player id."""
    found.players = {player: authorship.Author(name) for player, name in tournament.names.items()}
    authorship.count(found.players, verdict)
    known: dict[str, set[str]] = {}
    for name, player in authorship.player_ids(tournament, given).items():
        known.setdefault(player, set()).update(given[name])
        found.unseen += [name] * (player not in found.players)
    if known and (fault := check_signatures(map(read_line, log.records), known)):
        found.problems.append(Problem(_name(log), str(fault)))
    found.problems += [
        Problem(_name(log), why) for why in authorship.strange_keys(tournament, known)
    ]
    return known


def _check_matches(
    bundle: Bundle,
    view: AnyView,
    timeline: Timeline,
    keys: Sequence[str],
    known: authorship.Known,
    found: Audit,
    progress: Callable[[int, int], None],
) -> None:
    settings = tournament_in(view).settings
    due = {f"{settings.game}/{o.attempt.match_id}": o for o in orders.orders(tournament_in(view))}
    seen = set()
    for done, log in enumerate(bundle.matches, 1):
        name = _name(log)
        if name in seen:
            reasons = ["it is in the bundle twice, as if it was replayed without a ruling"]
        elif name not in due:
            reasons = ["no pairing or ruling ordered it: it is extra, or replayed without a ruling"]
        elif (verdict := verify(log, keys, players=known)).ok:
            order = due[name]
            reasons = list(_set_up_wrongly(log, orders.creation(view, settings, order)))
            reasons += _reported_wrongly(log, order.attempt.outcome)
            reasons += timeline.faults(log)
            _note(found, log, verdict, order)
            found.incidents += timeline.incidents(log)
            if settings.ends:
                found.incidents += overtime(log, order, settings.ends)
        else:
            reasons = [str(verdict.fault)]
        seen.add(name)
        found.problems += [Problem(name, reason) for reason in reasons]
        progress(done, len(bundle.matches))
    for name, order in due.items():
        if name not in seen:
            where = f"round {order.round.number}, table {order.table.number}"
            found.problems.append(Problem(name, f"it is missing from the bundle ({where})"))


def _set_up_wrongly(log: Log, ordered: Create) -> Iterator[str]:
    created = creation(match_handler(log.game), log.first_line())
    if created.fixed_deal:
        yield "its deal was fixed by the operator, not shuffled"
    if created.imported_from is not None:
        yield "it was imported, not played in this tournament"
    options = load_game(log.game).options
    for what, has, needs in (
        ("rules version", created.rules_version, ordered.rules_version),
        ("players", created.players, ordered.players),
        ("keys", created.keys or None, ordered.keys or None),
        ("seats", created.seats, len(ordered.players)),
        ("options", *(msgspec.convert(each.options, options) for each in (created, ordered))),
        ("clock", created.clock, ordered.clock),
        ("check-in", created.check_in, ordered.check_in),
        ("labels", created.labels, ordered.labels),
    ):
        if has != needs:
            yield f"it has the wrong {what}: {_json(has)}, where {_json(needs)} was ordered"


def _reported_wrongly(log: Log, counted: Outcome | None) -> Iterator[str]:
    actual = orders.outcome_of(log.records[-1])
    assert actual is not None and counted is not None
    facts = [
        f"{fact} {_json(getattr(counted, fact))}, not {_json(getattr(actual, fact))}"
        for fact in ("ranks", "scores", "reason", "absent")
        if getattr(actual, fact) != getattr(counted, fact)
    ]
    if facts:
        yield f"its result was changed: the tournament counted {listed(facts)}"
    if actual.head != counted.head:
        yield "it is not the match that was counted: swapped, or replayed without a ruling"


def _json(value: object) -> str:
    return canonical(value).decode()


def _note_signer(found: Audit, verdict: Verdict) -> None:
    if verdict.ok and verdict.signer and verdict.signer not in found.signers:
        found.signers.append(verdict.signer)


def _note(found: Audit, log: Log, verdict: Verdict, order: orders.Order) -> None:
    _note_signer(found, verdict)
    authorship.count(found.players, verdict)
    found.matches += 1
    found.records += verdict.records
    if verdict.result and verdict.result.ranks:
        found.fair_deals += verdict.deal == "fair"
        found.server_deals += verdict.deal == "server"
    found.incidents += incidents_in(log, verdict, order)


def _against(
    bundle: Bundle, receipt: Receipt, trusted: Sequence[str], signers: Sequence[str]
) -> str | None:
    for log in (bundle.tournament, *bundle.matches):
        if (log.game, log.match_id) == (receipt.game, receipt.match_id):
            try:
                # Where it disagrees, any key that sealed a part of the bundle binds the server.
                return check_receipt(log, receipt, trusted) and check_receipt(log, receipt, signers)
            except (Refusal, Unreadable) as error:
                return str(error)
    if not receipt_is_genuine(receipt):
        return "the receipt's signature is not valid, so it proves nothing"
    ours = receipt.match_id.rsplit(".", 3)[0] == f"t.{bundle.tournament.match_id}"
    if ours and receipt.key in signers:
        return "history was rewritten: the server signed for this match, and the bundle lacks it"
    return "the receipt is not for a match of this tournament"
