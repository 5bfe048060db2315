"""Plays a log's commands through the rules again and compares every record."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import Any

import msgspec

from turnlog.log import (
    Handler,
    Ledger,
    Line,
    Log,
    Secret,
    canonical,
    command_key,
    creation,
    digest,
    events_in,
    public_key,
    read_line,
    receipt_is_genuine,
    revealed,
)
from turnlog.match import MatchHandler, match_handler
from turnlog.offline.chain import check_chain, check_seal
from turnlog.offline.signatures import (
    PlayerKeys,
    check_signatures,
    keys_by_player,
    relayed_exits,
    stranger,
    tally,
)
from turnlog.offline.verdict import Fault, Verdict
from turnlog.protocol import (
    ENDED,
    Event,
    Help,
    Look,
    MatchCreated,
    MatchEnded,
    PlayerJoined,
    Receipt,
    Refusal,
    Say,
    TimeAdded,
    TimeCredited,
    Unreadable,
    check_name,
    check_slug,
    plain,
)


class _Wrong(Exception):
    pass


def verify(
    log: Log,
    keys: Iterable[str] = (),
    handler: Handler | None = None,
    *,
    players: PlayerKeys | None = None,
) -> Verdict:
    """Checks the chain, the deal, every move and signature, and the seal. With `keys` it checks
    who sealed it, and with `players` that each of them signed all their commands."""
    trusted, known = {public_key(key) for key in keys}, keys_by_player(players)
    verdict = Verdict(game=log.game, match_id=log.match_id, records=len(log.records))
    lines, fault = check_chain(log)
    if fault is None and lines[-1].status not in ENDED and not _ends(lines[-1]):
        fault = Fault(len(lines) + 1, "it is missing: the log is unfinished or cut off")
    if fault is None and log.seal:
        fault = check_seal(log, log.seal, trusted)
    if lines:
        # An illegal move may lie before the break, and the first bad record is the one to name.
        illegal = _check_rules(log, lines, handler or match_handler(lines[0].game), verdict, fault)
        for found in (check_signatures(lines, known), illegal):
            if found and (fault is None or (found.record or 0) < (fault.record or len(lines) + 1)):
                fault = found
    if fault is None and log.seal is None:
        if verdict.imported_from is None:
            fault = Fault(None, "it is missing: the log is unfinished or cut off")
        elif trusted:
            fault = Fault(None, "an imported match has none, so no trusted key vouches for it")
    verdict.ok, verdict.fault = fault is None, fault
    verdict.head = digest(log.records[-1])
    verdict.signer = log.seal.key if log.seal else None
    verdict.signer_checked = verdict.ok and bool(trusted)
    verdict.players, verdict.incidents = tally(lines), relayed_exits(lines)
    for player in known.keys() & verdict.players.keys():
        verdict.players[player].checked = verdict.ok
    return verdict


def check_receipt(log: Log, receipt: Receipt, keys: Iterable[str] = ()) -> str | None:
    """Why a receipt and a log cannot both stand, or None if they agree."""
    if (receipt.game, receipt.match_id) != (log.game, log.match_id):
        return f"the receipt is for {receipt.game}/{receipt.match_id}, another match"
    if not receipt_is_genuine(receipt):
        return "the receipt's signature is not valid, so it proves nothing"
    version, trusted = receipt.version, {public_key(key) for key in keys}
    agrees = 1 <= version <= len(log.records) and digest(log.records[version - 1]) == receipt.head
    if agrees and not trusted:
        return None  # Whoever signed it: the server may have rotated its key before it sealed.
    known = trusted | ({log.seal.key} if log.seal else set())
    if known and receipt.key not in known:
        return f"the receipt is signed by {receipt.key}, which is not known as the server's key"
    if version > len(log.records) and log.seal is None:
        return f"the log is unfinished or cut off before version {version}"
    if not agrees:
        return f"history was rewritten: the server signed another version {version} of this match"
    return None


def _ends(line: Line) -> bool:
    return b'"type":"match_ended"' in bytes(line.events)


def _check_rules(
    log: Log, lines: Sequence[Line], handler: Handler, verdict: Verdict, broken: Fault | None
) -> Fault | None:
    last, number = len(log.records), 1
    try:
        check_slug("match_id", lines[0].match_id)
        created = creation(handler, lines[0])
        number = last
        secret = revealed(handler, log.records[-1])
        if secret is None or not _fits(secret, lines[0], created):
            if broken and broken.record:
                return None
            raise _Wrong("it does not reveal the secret and deal that record 1 committed to")
        number = 1
        ledger = Ledger(handler, lines[0].match_id, secret, created)
        for number, line in enumerate(lines, 1):
            record = log.records[number - 1]
            if (again := _rerun(ledger, line)) != record:
                _compare(handler, line, read_line(again), ledger.events)
                verdict.ignored.append(number)
                ledger.head = digest(record)
            _note(verdict, ledger.events)
    except Refusal as refusal:
        return Fault(number, f"the rules refuse its command ({refusal.message})")
    except (_Wrong, Unreadable) as error:
        return None if broken and broken.record and number == last else Fault(number, str(error))
    except Exception as error:
        return Fault(number, f"the rules fail on its command ({type(error).__name__})")
    return None


def _fits(secret: Secret, first: Line, created: MatchCreated) -> bool:
    return secret.commitment(first.game, first.match_id) == created.commitment


def _rerun(ledger: Ledger, line: Line) -> bytes:
    action = ledger.handler.read_action(line.command)
    check_name("command_id", line.command_id)
    if line.player is not None:
        check_name("player", line.player)
    creates = type(action) is ledger.handler.create
    if creates != (ledger.version == 0) or isinstance(action, Look | Help | Say):
        raise _Wrong("its command cannot stand at this place in a log")
    if creates and ledger.handler.conceal(action)[1] is not None:
        raise _Wrong("its command shows a deal, which only the reveal may")
    if line.at >= 2**53:
        raise _Wrong("its time is past 2^53")
    if earlier := ledger.accepted.get(command_key(line.player, line.command_id)):
        raise _Wrong(f"its command id was already used in record {earlier}")
    if not creates:
        _check_seat(ledger, line)
    notes = line.said, line.signed, line.via
    record = ledger.append(line.command_id, line.player, action, line.at, *notes)
    if creates:
        _check_seat(ledger, line)
    return record


def _check_seat(ledger: Ledger, line: Line) -> None:
    key = line.player and ledger.state.key_of(line.player)
    if key and (why := stranger(line, [key], "set for them in this log")):
        raise _Wrong(why)


def _compare(handler: Handler, stored: Line, rerun: Line, events: list[Event]) -> None:
    """Passes only if the records differ in nothing but what this installation does not know."""
    if stored.at != rerun.at:
        raise _Wrong("its time runs backwards")
    for claimed, due in zip_longest(events_in(handler, stored), events):
        claimed, due = _with_defaults(handler, claimed), _with_defaults(handler, due)
        if claimed != due:
            raise _Wrong(_difference(claimed, due))
    for field in ("game", "match_id", "status", "to_move"):
        claimed, due = getattr(stored, field), getattr(rerun, field)
        if claimed != due:
            raise _Wrong(f"it has {field} {_brief(claimed)}, where the rules give {_brief(due)}")


def _with_defaults(handler: Handler, event: Event | None) -> Any:
    """An event as JSON values, so that an option added since it was written makes no difference."""
    fields = msgspec.json.decode(canonical(event))
    if isinstance(event, MatchCreated) and isinstance(handler, MatchHandler):
        defaults = msgspec.convert(event.options, handler.game.options)
        fields["options"] = msgspec.json.decode(canonical(defaults))
    return fields


def _difference(claimed: Any, due: Any) -> str:
    if not claimed or not due or claimed["type"] != due["type"]:
        found, wanted = (f"`{event['type']}`" if event else "nothing" for event in (claimed, due))
        return f"its events have {found} where the rules give {wanted}"
    field = next(name for name in {**due, **claimed} if claimed.get(name) != due.get(name))
    return (
        f"its `{due['type']}` has {field} {_brief(claimed.get(field))}, "
        f"where the rules and the revealed deal give {_brief(due.get(field))}"
    )


def _brief(value: Any) -> str:
    text = plain(canonical(value).decode())
    return text if len(text) <= 120 else text[:120] + "…"


def _note(verdict: Verdict, events: list[Event]) -> None:
    for event in events:
        kind = type(event)
        if kind not in _NOTED:
            continue
        match event:
            case MatchCreated():
                verdict.deal = "fixed" if event.fixed_deal else "server"
                verdict.imported_from = event.imported_from
            case PlayerJoined(player, entropy) if entropy:
                verdict.entropy_from.append(player)
                verdict.deal = "fixed" if verdict.deal == "fixed" else "fair"
            case TimeCredited():
                verdict.credited_ms += event.ms
            case TimeAdded():
                verdict.added_ms += event.ms
            case MatchEnded():
                verdict.result = event


_NOTED = frozenset({MatchCreated, PlayerJoined, TimeCredited, TimeAdded, MatchEnded})
