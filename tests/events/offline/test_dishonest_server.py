"""A server that holds the sealing key rewrites a signed match, and hashes and seals it again.

It lets the rules make the events, so that each forgery is a legal match.
"""

from dataclasses import dataclass, replace
from typing import Any

import pytest

from tests.events.support import DECK, Table, discard
from turnlog import Log, Signed, Signer, check_receipt, verify
from turnlog.log import Ledger, canonical, revealed
from turnlog.match import match_handler

GAME, HANDLER = "lost_cities", match_handler("lost_cities")
SERVER, KEYS = Signer(), {"ann": Signer(), "bob": Signer()}
KNOWN = {player: key.public_key for player, key in KEYS.items()}
CREATE = {"players": ["ann", "bob"], "options": {"rounds": 1}, "deal": {"decks": [DECK]}}
MOVES = ["Y2", "Y7", "Y3", "Y8", "Y4", "Y9"]


def honest(match_id="m", **create):
    table = Table(match_id=match_id, signer=SERVER, keys=KEYS).create(**CREATE, **create)
    for card in MOVES:
        table.ok(discard(card), table.view().to_move)
    receipt = table.ok("resign", "ann", include=["receipt"]).receipt
    return table.log(), receipt


LOG, RECEIPT = honest()
KEYED, _ = honest(keys=list(KNOWN.values()))


@dataclass
class Step:
    player: str | None
    command: dict[str, Any]
    signed: Signed | Signer | None = None
    via: str | None = None


def steps(log):
    records = map(log.record, range(1, len(log.records) + 1))
    return [Step(each.player, each.command, each.signed) for each in records]


def rewritten(log, change):
    plan = change(steps(log))
    ledger, records = Ledger(HANDLER, "m", revealed(HANDLER, log.records[-1])), []
    for number, step in enumerate(plan, 1):
        action, signed = HANDLER.read_action(canonical(step.command)), step.signed
        if isinstance(signed, Signer):
            signed = signed.sign(GAME, "m", step.player, ledger.head, action)
        id = log.record(min(number, len(log.records))).command_id + "+" * (
            number > len(log.records)
        )
        records.append(ledger.append(id, step.player, action, 1_000_000, None, signed, step.via))
    return Log(records, SERVER.seal(ledger.head))


def changed(index, **fields):
    return lambda s: [*s[:index], replace(s[index], **fields), *s[index + 1 :]]


def with_own_key(s):
    return [s[0], *(replace(step, signed=SERVER) for step in s[1:])]


def stripped(s):
    return [replace(step, signed=None) for step in s]


def test_the_forger_changes_nothing_by_itself():
    assert rewritten(LOG, list) == LOG
    verdict = verify(LOG, [SERVER.public_key], players=KNOWN)
    assert verdict.ok and verdict.players["ann"].keys == {KNOWN["ann"]: 4}
    assert f"bob signed 3 of 3 commands, with {KNOWN['bob']}, as you gave." in verdict.describe()


UNFIT = "ann's signature does not fit"
FORGERIES = {
    "swap": (changed(3, command=discard("Y6")), 4, UNFIT),
    "insert": (
        lambda s: [*s[:3], Step("ann", discard("Y6")), Step("bob", discard("Y10")), *s[3:]],
        4,
        "ann did not sign it",
    ),
    "drop": (lambda s: s[:3] + s[5:], 4, UNFIT),
    "reorder": (lambda s: [*s[:3], s[5], s[4], s[3], *s[6:]], 4, UNFIT),
    "strip": (changed(3, signed=None), 4, "ann did not sign it"),
    "strip all": (stripped, 2, "ann did not sign it"),
    "from another match": (changed(3, signed=honest("other")[0].record(4).signed), 4, UNFIT),
    "from another version": (lambda s: [*s[:5], s[-1]], 6, UNFIT),
    "from another player": (changed(7, player="bob"), 8, "bob's signature does not fit"),
    "own key": (with_own_key, 2, f"by the key {SERVER.public_key}, which was not"),
    "other terms": (
        lambda s: [Step(None, s[0].command | {"labels": {"a": "b"}}), *s[1:]],
        2,
        UNFIT,
    ),
}


@pytest.mark.parametrize("name", FORGERIES)
def test_a_forgery_is_named_given_the_players_keys_or_the_seats_or_a_receipt(name):
    change, number, cause = FORGERIES[name]
    forged = rewritten(LOG, change)
    for verdict in (verify(forged, players=KNOWN), verify(rewritten(KEYED, change))):
        assert verdict.fault.record == number and cause in verdict.fault.reason
    assert "history was rewritten" in check_receipt(forged, RECEIPT)


def test_keys_that_the_server_put_on_the_seats_fool_only_a_reader_who_knows_none():
    keys = {"keys": [SERVER.public_key] * 2}
    forged = rewritten(KEYED, lambda s: with_own_key([Step(None, s[0].command | keys), *s[1:]]))
    assert "You gave no key" in verify(forged).describe()[-1]
    assert verify(forged, players=KNOWN).fault.record == 2
    assert verify(forged, players={"ann": [KNOWN["ann"], SERVER.public_key]}).ok


def test_only_a_receipt_shows_that_the_last_moves_were_cut_off():
    forged = rewritten(LOG, lambda s: [*s[:4], Step(None, {"type": "forfeit", "who": "bob"})])
    assert verify(forged, players=KNOWN).ok
    assert "history was rewritten" in check_receipt(forged, RECEIPT)


def test_a_relayed_resignation_is_an_incident():
    verdict = verify(log := rewritten(LOG, changed(7, signed=None, via="operator")))
    assert verdict.ok and verdict.players["ann"].relayed == [8]
    assert verdict.describe()[-1].startswith("Incident: The operator sent ann's resignation")
    unreadable = log.dump().replace(b'{"type":"resign"}', b'{"type":"resign","x":1e999}')
    assert verify(Log.parse(unreadable)).fault.record == 8


def test_signatures_that_only_a_lax_library_would_take_are_bad():
    good = LOG.record(8).signed
    order = 2**252 + 27742317777372353535851937790883648493
    large = int.from_bytes(bytes.fromhex(good.signature[64:]), "little") + order
    identity = "01" + "00" * 31
    for signed in (
        Signed(good.key, good.signature[:64] + large.to_bytes(32, "little").hex()),
        Signed(good.key, good.signature.upper()),
        Signed(identity, identity + "00" * 32),  # It fits every message.
    ):
        assert UNFIT in verify(rewritten(LOG, changed(7, signed=signed))).fault.reason
