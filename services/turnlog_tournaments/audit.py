"""Checks a bundle offline: the tournament's log, each match, and that the two agree."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import zip_longest

import msgspec
from msgspec import Struct

from turnlog.actions import Create
from turnlog.audit import Verdict, check_receipt, verify
from turnlog.checks import plain
from turnlog.errors import Refusal, Unreadable
from turnlog.games import load_game
from turnlog.hashing import canonical
from turnlog.ledger import Ledger, creation, read_line
from turnlog.logfile import Log
from turnlog.match import match_handler
from turnlog.messages import AnyView, Receipt
from turnlog.replay import Replay
from turnlog.signing import receipt_is_genuine
from turnlog.tournament_messages import Outcome, Pair, Ruling, Standing, tournament_in
from turnlog.words import duration, listed
from turnlog_tournaments import orders, pairing, rounds
from turnlog_tournaments.bundle import Bundle
from turnlog_tournaments.handler import HANDLER, RunningTournament
from turnlog_tournaments.incidents import Incident, incidents_in
from turnlog_tournaments.sentences import ending_in_words, ruling_in_words


class Problem(Struct, frozen=True):
    """`where` is the tournament or match, as `game/id`."""

    where: str
    reason: str


class Audit(Struct, kw_only=True):
    ok: bool = False
    tournament: str
    problems: list[Problem] = []
    matches: int = 0
    records: int = 0
    signer: str | None = None
    signer_checked: bool = False
    aborted: bool = False
    standings: list[Standing] = []
    lots: str | None = None
    """`fair`: an entrant added entropy. `server`: none did. `entry`: no lots were drawn."""
    check_in: bool = False
    fair_deals: int = 0
    server_deals: int = 0
    """Matches that were played with no entropy from any player."""
    rulings: list[Ruling] = []
    incidents: list[Incident] = []
    receipts: int = 0

    def describe(self) -> list[str]:
        """For people, one line a fact."""
        if self.ok:
            lines = list(self._findings())
        else:
            lines = [f"FAILED {each.where}: {each.reason}." for each in self.problems]
        lines += map(ruling_in_words, self.rulings)
        lines += [f"{incident.match_id}: {incident.detail}." for incident in self.incidents]
        return [plain(line) for line in lines]

    def _findings(self) -> Iterator[str]:
        yield (
            f"OK tournaments/{self.tournament}: {self.matches} matches, {self.records} records; "
            "every deal, move, result, pairing and rank follows from the rules and the rulings."
        )
        winners = [row.name for row in self.standings if row.rank == 1]
        yield ending_in_words("aborted" if self.aborted else None, winners)
        if self.lots:
            yield {
                "fair": "Lots were drawn with entropy from the entrants.",
                "server": "Lots were drawn with no entropy from entrants: the server chose them.",
                "entry": "No lots were drawn: the organiser's order gave the seeds.",
            }[self.lots]
        if self.matches and not self.check_in:
            yield "Check-in was off, so no player could add entropy: the server chose every deal."
        elif self.matches:
            yield (
                f"Players added entropy to {self.fair_deals} deals; "
                f"the server alone chose {self.server_deals}."
            )
        if self.signer_checked:
            yield f"All is sealed by the trusted key {self.signer}."
        else:
            yield f"Sealed by {self.signer}; the signer was not checked, as no key was given."
        if self.receipts:
            yield f"Receipts that agree with the bundle: {self.receipts}."
        if credited := sum(each.ms for each in self.incidents if each.kind == "credit"):
            yield f"Clocks got back {duration(credited)} in all for outages."
        yield f"Rulings: {len(self.rulings)}. Incidents in matches: {len(self.incidents)}."


def audit(
    bundle: Bundle,
    keys: Iterable[str] = (),
    receipts: Iterable[Receipt] = (),
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Audit:
    """With no `keys`, each match must have the same signer as the tournament."""
    log, trusted = bundle.tournament, list(keys)
    verdict = verify(log, trusted, HANDLER)
    found = Audit(tournament=log.match_id, records=len(log.records), signer=verdict.signer)
    signers = trusted or ([verdict.signer] if verdict.ok and verdict.signer else [])
    if verdict.ok:
        view = _follow(log, found)
        _check_matches(bundle, view, signers, found, progress)
    else:
        found.problems.append(Problem(_name(log), _cause(log, verdict)))
    for receipt in receipts:
        if reason := _against(bundle, receipt, signers):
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
        for number, (has, needs) in enumerate(zip_longest(claimed, due, fillvalue={}), 1):
            for cell in needs or has:
                if has.get(cell) != needs.get(cell):
                    return (
                        f"record {fault.record}: the standings are wrong: row {number} has {cell} "
                        f"{_json(has.get(cell))}, where the results give {_json(needs.get(cell))}"
                    )
    return str(fault)


def _follow(log: Log, found: Audit) -> AnyView:
    """Reads a verified log, and checks the pairings that were too large for the worker to."""
    ledger = Ledger(HANDLER, log.match_id, None)
    for record in log.records:
        action, state = HANDLER.read_action(read_line(record).command), ledger.state
        assert isinstance(state, RunningTournament)
        if isinstance(action, Pair) and sum(map(len, action.tables)) > pairing.QUICK:
            field = pairing.field_of(state.tournament())
            if flaw := pairing.flaw(field, rounds.places_in(field, action.tables)):
                reason = rounds.not_best(action.round, flaw).rstrip(".")
                found.problems.append(Problem(_name(log), f"record {ledger.version + 1}: {reason}"))
        ledger.read(record)
        if found.lots is None and ledger.state.status == "playing":
            drawn = "fair" if state.entropy else "server"
            found.lots = drawn if state.settings.seeding == "lot" else "entry"
    view = ledger.state.view(ledger.version)
    tournament = tournament_in(view)
    found.aborted, found.check_in = view.status == "aborted", bool(tournament.settings.check_in)
    found.standings, found.rulings = tournament.standings, tournament.rulings
    return view


def _check_matches(
    bundle: Bundle,
    view: AnyView,
    signers: Sequence[str],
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
        elif (verdict := verify(log, signers)).ok:
            order = due[name]
            reasons = list(_set_up_wrongly(log, orders.creation(view, settings, order)))
            reasons += _reported_wrongly(log, order.attempt.outcome)
            _note(found, log, verdict, order)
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
        ("players", created.players, ordered.players),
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


def _note(found: Audit, log: Log, verdict: Verdict, order: orders.Order) -> None:
    found.matches += 1
    found.records += verdict.records
    if verdict.result and verdict.result.ranks:
        found.fair_deals += verdict.deal == "fair"
        found.server_deals += verdict.deal == "server"
    found.incidents += incidents_in(log, verdict, order.attempt)


def _against(bundle: Bundle, receipt: Receipt, signers: Sequence[str]) -> str | None:
    for log in (bundle.tournament, *bundle.matches):
        if (log.game, log.match_id) == (receipt.game, receipt.match_id):
            try:
                return check_receipt(log, receipt, signers)
            except (Refusal, Unreadable) as error:
                return str(error)
    if not receipt_is_genuine(receipt):
        return "the receipt's signature is not valid, so it proves nothing"
    ours = receipt.match_id.rsplit(".", 3)[0] == f"t.{bundle.tournament.match_id}"
    if ours and receipt.key in signers:
        return "history was rewritten: the server signed for this match, and the bundle lacks it"
    return "the receipt is not for a match of this tournament"
