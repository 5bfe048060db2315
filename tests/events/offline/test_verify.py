import dataclasses
import json
import subprocess
import sys

import msgspec
import pytest
import rfc8785
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.events.support import DECK, Table, dealt, finished, forged
from turnlog import Log, Replay, Unreadable, check_receipt, load_game, verify
from turnlog.log import Signer, canonical
from turnlog.match import MatchHandler

SERVER = Signer(bytes(32))
KEYS = [SERVER.public_key]


@pytest.fixture(scope="module")
def log():
    table = Table(signer=SERVER).create(players=["ann", "Zoë"], check_in=9, options={"rounds": 1})
    for player in ("ann", "Zoë"):
        table.ok({"type": "join", "entropy": player}, player)
    return finished(table).log()


def fault_in(lines, keys=KEYS):
    verdict = verify(Log.parse(b"\n".join(lines)), keys)
    assert not verdict.ok
    return verdict.fault


def test_an_honest_log_verifies_and_says_what_that_proves(log):
    verdict = verify(log, KEYS)
    assert (verdict.ok, verdict.signer_checked, verdict.deal) == (True, True, "fair")
    assert "unless Zoë was in league" in verdict.describe()[2]
    assert "the signer was not checked" in verify(log).describe()[3]
    unsalted = finished(Table().create(players=["a", "b"], options={"rounds": 1}))
    assert verify(unsalted.log()).deal == "server"


def test_verifying_imports_no_redis():
    code = "import sys; from turnlog import verify, Log, Replay; sys.exit('redis' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize("field", ["at", "command_id", "player", "prev", "version", "events"])
def test_a_changed_record_is_named_wherever_it_stands(log, field):
    for number in (1, 2, 20, len(log.records) - 1, len(log.records)):
        lines = log.dump().splitlines()
        record = json.loads(lines[number - 1])
        record[field] = {"at": record["at"] + 1, "version": 999, "events": []}.get(field, "x")
        lines[number - 1] = json.dumps(record).encode()
        assert fault_in(lines).record == number


def test_a_dropped_doubled_or_moved_record_is_named(log):
    lines = log.dump().splitlines()
    for changed, number, word in [
        (lines[1:], 1, "dropped"),
        (lines[:9] + lines[10:], 10, "dropped"),
        (lines[:10] + lines[9:], 11, "doubled"),
        ([*lines[:9], lines[10], lines[9], *lines[11:]], 10, "moved"),
        ([*lines[:9], b"{oops", *lines[10:]], 10, "not a record"),
        ([*lines[:-2], lines[-1]], len(lines) - 1, "missing"),
    ]:
        fault = fault_in(changed)
        assert (fault.record, word in fault.reason) == (number, True), fault


@pytest.mark.parametrize("kept", [0.3, 0.6, 0.999])
def test_a_log_cut_in_mid_line_is_unfinished(log, kept):
    data = log.dump()
    assert "unfinished or cut off" in fault_in([data[: int(len(data) * kept)]]).reason


@pytest.mark.parametrize("dropped", [1, 2, 10])
def test_a_log_cut_between_lines_is_unfinished(log, dropped):
    assert "unfinished or cut off" in fault_in(log.dump().splitlines()[:-dropped], ()).reason


def test_a_replaced_seal_is_caught_given_the_key(log):
    resealed = Log(log.records, Signer().seal(log.seal.head))
    assert verify(resealed).ok
    assert "not one that you trust" in verify(resealed, KEYS).fault.reason
    assert verify(resealed, [*KEYS, resealed.seal.key.upper()]).ok
    pretender = msgspec.structs.replace(resealed.seal, key=SERVER.public_key)
    assert "not valid" in verify(Log(log.records, pretender), KEYS).fault.reason


def test_lines_after_the_seal_are_a_fault(log):
    lines = log.dump().splitlines()
    assert "more lines follow" in fault_in([*lines, lines[5]]).reason


def test_a_key_given_twice_cannot_show_two_stories(log):
    lines = log.dump().splitlines()
    lines[4] = b'{"player":"eve",' + lines[4][1:]
    fault = fault_in(lines)
    assert (fault.record, "appears twice" in fault.reason) == (5, True)


def play_unheld_card(records):
    held = Replay(Log([rfc8785.dumps(r) for r in records])).view(3, "ann").hand
    card = next(card for card in DECK if card not in held)
    records[3]["command"]["card"] = records[3]["events"][0]["card"] = card


def swap_secret(records):
    records[-1]["events"][-1]["secret"] = "00" * 32


def swap_entropy(records):
    records[1]["command"]["entropy"] = records[1]["events"][0]["entropy"] = "other"


@pytest.mark.parametrize(
    ("change", "number", "cause"),
    [
        (play_unheld_card, 4, "the rules refuse"),
        (lambda r: r[-1]["events"][-1].update(scores=[99, 0]), -1, "has scores [99,0]"),
        (lambda r: r[-1]["events"][-1].update(winners=["eve"]), -1, "has winners"),
        (swap_secret, -1, "committed to"),
        (lambda r: r[-1]["events"][-1].update(deal={"decks": [DECK]}), -1, "committed to"),
        (swap_entropy, 4, "the rules refuse"),
        (lambda r: r[5].update(player="Zoë"), 6, "ann's turn"),
        (lambda r: r[5].update(to_move="ann"), 6, "to_move"),
        (lambda r: r[5].update(at=0), 6, "backwards"),
        (lambda r: r[5].update(match_id="other"), 6, "match_id"),
        (lambda r: r[5].update(command_id=r[3]["command_id"]), 6, "already used in record 4"),
        (lambda r: r.append(r[-1] | {"command_id": "z"}), -1, "over"),
        (lambda r: r[0]["events"][0].update(rules_version=99), 1, "version 99"),
        (lambda r: r[0]["events"][0].update(format_version=99), 1, "format 99"),
    ],
)
def test_a_server_that_hashes_and_signs_its_lie_is_caught(log, change, number, cause):
    lie = forged(log, SERVER, change)
    fault = verify(lie, KEYS).fault
    assert fault.record == (len(lie.records) if number < 0 else number), fault
    assert cause in fault.reason


def test_unknown_fields_and_events_are_passed_over_and_reported(log):
    def add(records):
        records[4]["mood"] = "good"
        records[6]["events"].append({"type": "confetti"})

    newer = forged(log, SERVER, add)
    assert (verify(newer, KEYS).ok, verify(newer, KEYS).ignored) == (True, [5, 7])
    assert Replay(newer).view() == Replay(log).view()


def test_an_old_log_replays_under_its_own_rules_version(log):
    game = load_game("lost_cities")
    broken = dataclasses.replace(game.rules[1], decide=lambda *_: ())
    handler = MatchHandler(dataclasses.replace(game, rules={**game.rules, 2: broken}))
    assert verify(log, KEYS, handler).ok
    created = Table(handler).ok({"type": "create"}).events[0]
    assert created["rules_version"] == 2


def resave(log, **style):
    values = [json.loads(line) for line in log.dump().splitlines()]
    return [json.dumps(dict(reversed(value.items())), **style) for value in values]


@pytest.mark.parametrize(
    "save",
    [
        lambda log: b"\xef\xbb\xbf" + log.dump(),
        lambda log: log.dump().replace(b"\n", b"\r\n"),
        lambda log: b"\n" + log.dump().replace(b"\n", b" \n\n"),
        lambda log: log.dump().decode().encode("utf-16"),
        lambda log: log.dump().replace(b'"version":7}', b'"version":7.0}'),
        lambda log: "\n".join(resave(log)).encode(),
        lambda log: "\n".join(resave(log, indent=2, ensure_ascii=False)).encode(),
        lambda log: f"[{','.join(resave(log))}]".encode(),
    ],
)
def test_a_file_saved_again_still_verifies(log, save):
    assert verify(Log.parse(save(log)), KEYS).ok
    assert Log.parse(save(log)) == log


@pytest.mark.parametrize("data", [b"", b"hello", b"\xff\x00\x01", b'{"a":1}', b"[" * 9999])
def test_what_is_no_log_is_unreadable(data):
    with pytest.raises(Unreadable):
        Log.parse(data)


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.integers(0, 10**6), st.integers(1, 127))
def test_no_changed_byte_passes(log, place, flip):
    data = bytearray(log.dump())
    data[place % len(data)] ^= flip
    changed = Log.parse(bytes(data))
    harmless = changed.records == log.records and changed.seal is not None
    assert harmless or not verify(changed, KEYS).ok


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(
    st.recursive(
        st.none() | st.booleans() | st.integers(1 - 2**53, 2**53 - 1) | st.text(),
        lambda inner: (
            st.lists(inner) | st.dictionaries(st.text(st.characters(codec="ascii")), inner)
        ),
        max_leaves=8,
    )
)
def test_our_canonical_form_is_rfc_8785(value):
    assert canonical(value) == rfc8785.dumps(value)


def test_a_receipt_proves_that_history_was_rewritten():
    def played(card):
        table = Table(signer=SERVER)
        table.create(players=["ann", "bob"], options={"rounds": 1}, deal={"decks": [DECK]})
        say = {"type": "say", "text": f"play {card} draw deck"}
        return table.ok(say, "ann", include=["receipt"]).receipt, finished(table).log()

    (receipt, honest), (_, rewritten) = played("y2"), played("y3")
    assert verify(rewritten, KEYS).ok
    assert check_receipt(honest, receipt, KEYS) is None
    assert "history was rewritten" in check_receipt(rewritten, receipt, KEYS)
    assert "not valid" in check_receipt(honest, msgspec.structs.replace(receipt, version=3))
    stranger = Signer().receipt("lost_cities", "m", 2, "0" * 64)
    assert "not known as the server's key" in check_receipt(honest, stranger)


def test_an_unfinished_log_replays_without_hands():
    table = dealt()
    table.move()
    replay = Replay(table.log())
    assert replay.view() == table.view()
    assert (replay.shows_hands, replay.view(1, "ann").hand) == (False, None)
