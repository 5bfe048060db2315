"""The cheat here is the operator, who holds the key: every forged bundle is validly signed."""

import json

import pytest

from tests.services.tournaments.support import LEAGUE, NOW, SHORT, Cup, by_seed
from tests.support.shared import ROOT
from turnlog import LocalReferee, Unreadable
from turnlog.log import canonical, digest
from turnlog.tournament_messages import (
    Close,
    Enter,
    Entry,
    Forfeit,
    Pair,
    Rematch,
    SetResult,
    SignUp,
    Start,
    Withdraw,
)
from turnlog_tournaments import Bundle, audit, is_bundle
from turnlog_tournaments.domain import pairing

FIRST = "t.cup.1.1.1"
SEEDS = ROOT / "seeds"


@pytest.fixture
def cup():
    cup = Cup(4, rounds=2)
    cup.pair()
    return cup


def checked(cup, bundle, receipts=()):
    return audit(Bundle.parse(bundle.dump()), [cup.signer.public_key], receipts)


def causes(cup, bundle, receipts=()):
    found = checked(cup, bundle, receipts)
    assert not found.ok
    return "\n".join(found.describe())


def another_deal(cup, order):
    return cup.play_match(
        order, LocalReferee("lost_cities", seed=2, signer=cup.signer, now=lambda: NOW)
    )


def test_an_honest_bundle_verifies_and_lists_rulings_and_incidents(cup):
    cup.send(Rematch(FIRST, "wrong room"))
    bundle = cup.play_to_the_end()
    found = checked(cup, bundle)
    assert found.ok and (found.matches, found.fair_deals, found.server_deals) == (5, 4, 0)
    assert found.standings == cup.now.standings
    assert found.describe()[-2:] == [
        f"Ruling on {FIRST}: p0 v p1 is played again. Reason: wrong room",
        f"{FIRST}: aborted by the operator at version 4.",
    ]


def test_the_audit_says_when_check_in_was_off():
    cup = Cup(2, check_in=None)
    assert "Check-in was off" in "\n".join(checked(cup, cup.play_to_the_end()).describe())


def test_a_changed_result_is_named(cup):
    cup.count(cup.play_match(cup.due[0]), ranks=[2, 1], scores=[0, 99])
    assert f"{FIRST}: its result was changed" in causes(cup, cup.play_to_the_end())


def test_a_missing_match_is_named(cup):
    bundle = cup.play_to_the_end()
    del bundle.matches[2]
    assert "t.cup.2.1.1: it is missing from the bundle (round 2, table 1)" in causes(cup, bundle)


def test_a_match_replayed_without_a_ruling_is_named(cup):
    order = cup.due[0]
    again = another_deal(cup, order)
    order.attempt.match_id = "t.cup.1.1.2"
    extra = another_deal(cup, order)
    bundle = cup.play_to_the_end()
    first, *rest = bundle.matches
    for logs in ([again], [first, again], [first, extra]):
        assert "replayed without a ruling" in causes(cup, Bundle(bundle.tournament, logs + rest))


def test_a_receipt_exposes_a_replay_that_left_no_other_trace(cup):
    hidden = LocalReferee("lost_cities", seed=2, signer=cup.signer)
    cup.play_match(cup.due[0], hidden)
    bundle, look = cup.play_to_the_end(), {"type": "view", "version": 3}
    true, lost = (
        each.send(FIRST, look, include=["receipt"]).receipt for each in (cup.matches, hidden)
    )
    assert checked(cup, bundle, [true]).receipts == 1
    assert "history was rewritten" in causes(cup, bundle, [lost])
    dropped = cup.signer.receipt("lost_cities", "t.cup.1.1.2", 1, "0" * 64)
    assert "the bundle lacks it" in causes(cup, bundle, [dropped])


DECK = [f"{colour}{value}" for colour in "RGBWY" for value in [*"III", *range(2, 11)]]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"deal": {"decks": [DECK]}}, "its deal was fixed"),
        ({"options": {**SHORT, "sixth_colour": True}}, "it has the wrong options"),
        ({"players": ["p1", "p0"]}, "it has the wrong players"),
        ({"clock": None}, "it has the wrong clock"),
        ({"check_in": None}, "it has the wrong check-in"),
        ({"labels": {}}, "it has the wrong labels"),
    ],
)
def test_a_match_that_was_not_set_up_as_ordered_is_named(cup, changes, cause):
    cup.count(cup.play_match(cup.due[0], **changes))
    assert f"{FIRST}: {cause}" in causes(cup, cup.play_to_the_end())


def test_a_wrong_pairing_is_named(monkeypatch):
    cup = Cup(4, rounds=1)
    with monkeypatch.context() as lenient:
        lenient.setattr(pairing, "flaw", lambda *_: None)
        cup.send(Pair(1, [[1, 4], [2, 3]]))
    assert "Round 1's pairing is not among the best" in causes(cup, cup.play_to_the_end())


def test_a_wrong_pairing_too_large_for_the_worker_to_check_is_named():
    cup = Cup(130, rounds=1, in_person=True)
    cup.send(Pair(1, [[1, 3], [2, 4], *([seed, seed + 1] for seed in range(5, 130, 2))]))
    cup.send(Close("enough"))
    assert "record 3: Round 1's pairing is not among the best" in causes(cup, cup.bundle())


def test_wrong_standings_are_named(cup):
    bundle = cup.play_to_the_end()
    log = bundle.tournament
    last = json.loads(log.records[-1])
    last["events"][-2]["standings"][2]["points"] += 1
    log.records[-1] = canonical(last)
    log.seal = cup.signer.seal(digest(log.records[-1]))
    due = cup.now.standings[2]
    assert (
        f"the standings are wrong: row 3 has points {due.points + 1}, "
        f"where the results give {due.points}"
    ) in causes(cup, bundle)


def test_another_signer_is_named_with_or_without_a_key(cup):
    stranger = cup.play_match(cup.due[0], LocalReferee("lost_cities", seed=1, now=lambda: NOW))
    bundle = cup.play_to_the_end()
    bundle.matches[0] = stranger
    assert "not one that you trust" in causes(cup, bundle)
    assert audit(bundle).signers == [cup.signer.public_key, stranger.seal.key]


def test_an_open_tournament_does_not_verify():
    cup = Cup(2, in_person=True)
    cup.run(by_seed)
    cup.send(SetResult(FIRST, "on a board", [1, 0]))
    assert "unfinished or cut off" in causes(cup, cup.bundle())


def test_the_audit_says_that_no_game_at_a_real_table_was_checked():
    cup = Cup(2, in_person=True)
    cup.pair()
    cup.send(SetResult(FIRST, "on a board", [1, 0]))
    cup.send(Close())
    assert "rests on the arbiter's word" in "\n".join(checked(cup, cup.bundle()).describe())


def test_losing_or_damaging_any_line_fails_the_audit():
    cup = Cup(2)
    lines = cup.play_to_the_end().dump().splitlines()
    for index, line in enumerate(lines):
        for instead in ([], [line[:-9]], [line, line]):
            data = b"\n".join([*lines[:index], *instead, *lines[index + 1 :]])
            assert not audit(Bundle.parse(data)).ok
    assert "record 1" in audit(Bundle.parse(b"\n".join([b"# cup", *lines]))).problems[0].reason


def test_a_bundle_is_told_from_a_match_however_it_was_saved(cup):
    bundle = cup.play_to_the_end()
    spread = json.dumps([json.loads(line) for line in bundle.dump().splitlines()], indent=1)
    for data in (bundle.dump().replace(b"\n", b"\r\n"), spread.encode("utf-16")):
        assert is_bundle(data) and Bundle.parse(data) == bundle
    assert not is_bundle(bundle.matches[0].dump())
    with pytest.raises(Unreadable, match="holds no tournament"):
        Bundle.parse(bundle.matches[0].dump())


def test_the_seed_tournament_verifies():
    key = (SEEDS / "tournament.pub").read_text()
    found = audit(Bundle.parse((SEEDS / "tournament.jsonl").read_bytes()), [key])
    assert found.ok and found.signer_checked and len(found.rulings) == 1


def details(found):
    assert found.ok, found.problems
    return [incident.detail for incident in found.incidents]


def test_the_audit_lists_who_came_and_went_after_the_start(cup):
    cup.send(Enter([Entry("Late", "late")]))
    cup.send(SignUp(), "later")
    cup.send(Withdraw(), "p3")
    cup.send(Enter([Entry("p3")]))
    assert details(checked(cup, cup.play_to_the_end())) == [
        "Late entered late, once round 1 was paired",
        "later entered late, once round 1 was paired",
        "p3 withdrew once round 1 was paired",
        "p3 came back once round 1 was paired",
    ]


@pytest.mark.parametrize("ruling", [SetResult(FIRST, "typo", [1, 1]), Forfeit(FIRST, "p0", "rude")])
def test_the_audit_gives_the_result_that_a_ruling_overrode(cup, ruling):
    cup.count(log := cup.play_match(cup.due[0]))
    cup.send(ruling)
    end = log.record(-1).event("match_ended")
    (detail,) = details(checked(cup, cup.play_to_the_end()))
    assert detail.startswith("it ended {} : {} with {}".format(*end["scores"], *end["winners"]))
    assert detail.endswith("but a ruling took its place")


def test_lots_are_not_fair_if_the_organiser_reordered_the_field_after_the_last_entropy():
    def lots(*commands):
        cup = Cup(2, start=False, seeding="lot", in_person=True)
        for command in (*commands, (Start(),), (Close("enough"),)):
            cup.send(*command)
        return checked(cup, cup.bundle()).lots

    entropy, reorder = (SignUp(entropy="dice"), "ann"), [(Withdraw("p0"),), (Enter([Entry("p0")]),)]
    assert lots() == lots(entropy, *reorder) == "server"
    assert lots(entropy) == lots(*reorder, entropy) == "fair"


def rewritten(cup, log, edit):
    """The log with its records edited, chained afresh and sealed."""
    records = [json.loads(record) for record in log.records]
    edit(records)
    log.records, head = [], None
    for version, record in enumerate(records, 1):
        log.records.append(canonical(record | {"prev": head, "version": version}))
        head = digest(log.records[-1])
    log.seal = cup.signer.seal(head)
    return log


def test_what_is_unknown_in_the_tournaments_own_log_is_said_to_be_unchecked(cup):
    bundle = cup.play_to_the_end()
    rewritten(cup, bundle.tournament, lambda log: log[2]["events"].append({"type": "prize"}))
    assert details(checked(cup, bundle)) == [
        "unknown fields or events were not checked, first in record 3"
    ]


def _drop_the_event(log):
    del log[4]["events"][0]


def _drop_the_record(log):
    del log[4]


def _disguise_it(log):
    log[4]["events"][0]["type"] = "note"


def _call_it_played(log):
    log[4]["events"][1]["result"]["source"] = "played"


@pytest.mark.parametrize("hide", [_drop_the_event, _drop_the_record, _disguise_it, _call_it_played])
def test_a_ruling_cannot_be_hidden(cup, hide):
    cup.count(cup.play_match(cup.due[0]))
    cup.send(SetResult(FIRST, "a favour", [0, 500]))
    bundle = cup.play_to_the_end()
    assert bundle.tournament.record(5).event("ruling_made")
    rewritten(cup, bundle.tournament, hide)
    assert "FAILED tournaments/cup: record " in causes(cup, bundle)


def test_an_aborted_match_cannot_be_dealt_again_without_a_ruling(cup):
    order = cup.due[0]
    order.attempt.called_off = True  # So that `play_match` aborts it.
    cup.count(cup.play_match(order))
    cup.send(Rematch(FIRST, "a bad hand"))
    bundle = cup.play_to_the_end()
    assert "aborted by the operator at version 4" in details(checked(cup, bundle))
    without = Bundle(bundle.tournament, bundle.matches[1:])
    assert f"{FIRST}: it is missing from the bundle" in causes(cup, without)
    rewritten(cup, bundle.tournament, _drop_the_record)
    assert "FAILED tournaments/cup: record " in causes(cup, bundle)


def test_the_order_of_the_matches_in_a_bundle_makes_no_difference(cup):
    bundle = cup.play_to_the_end()
    assert checked(cup, Bundle(bundle.tournament, bundle.matches[::-1])) == checked(cup, bundle)


def test_a_match_with_a_forged_clock_is_named_though_the_tournament_counted_it(cup):
    def add_a_minute(log):
        log[3]["events"][-1]["remaining_ms"] += 60_000

    cup.count(forged := rewritten(cup, cup.play_match(cup.due[0]), add_a_minute))
    bundle = cup.play_to_the_end()
    bundle.matches[0] = forged
    assert f"{FIRST}: record 4: its `clock_pressed` has remaining_ms" in causes(cup, bundle)


def test_an_imported_match_cannot_stand_in_for_a_sealed_one(cup):
    cup.count(cup.play_match(cup.due[0], imported_from="bga"))
    bundle = cup.play_to_the_end()
    bundle.matches[0].seal = None
    assert "no trusted key vouches for it" in causes(cup, bundle)
    assert "it was imported, not played" in audit(bundle).problems[0].reason


@pytest.mark.parametrize(
    ("shift", "cause"),
    [
        (-60_000, "was created 1:00 before the tournament"),
        (60_000, "ended 1:00 after it was reported"),
    ],
)
def test_a_match_played_at_another_time_is_named(cup, shift, cause):
    cup.time += shift
    log = cup.play_match(cup.due[0])
    cup.time = NOW
    cup.count(log)
    assert f"{FIRST}: its times do not fit: it {cause}" in causes(cup, cup.play_to_the_end())


def test_a_match_older_than_its_order_is_an_incident_since_a_restore_may_cause_it():
    cup = Cup(4, rounds=1)
    cup.time += 60_000
    cup.pair()
    cup.time = NOW
    log = cup.play_match(cup.due[0])
    cup.time += 60_000
    cup.count(log)
    found = audit(cup.play_to_the_end())
    assert found.problems == []
    assert [each.match_id for each in found.incidents if each.kind == "early"] == [log.match_id]


def test_public_entropy_changes_the_lots_and_is_reported():
    def started(entropy):
        cup = Cup(12, start=False, seeding="lot", in_person=True)
        cup.send(Start(entropy))
        cup.send(Close("enough"))
        return cup

    one, same, other = map(started, ("lotto 4 8 15", "lotto 4 8 15", "lotto 4 8 16"))
    assert one.now.entrants == same.now.entrants != other.now.entrants
    found = checked(one, one.bundle())
    assert (found.ok, found.lots, found.entropy) == (True, "public", "lotto 4 8 15")
    assert 'public text "lotto 4 8 15"' in "\n".join(found.describe())
    assert "seeded by entry" in Cup(2, start=False).refusal(Start("7")).message
    assert "empty" in Cup(2, start=False, seeding="lot").refusal(Start(" ")).message


@pytest.mark.parametrize(
    "settings",
    [
        {"best_of": 3, "cut": 2, "best_of_final": 5, "rounds": 1},
        {"format": "double_elimination"},
        {"groups": 2, "cut": 2},
        LEAGUE | {"best_of": 2},
    ],
    ids=str,
)
def test_each_format_is_recomputed(settings):
    cup = Cup(5, **settings)
    bundle = cup.play_to_the_end()
    found = checked(cup, bundle)
    assert (found.problems, found.incidents, found.standings) == ([], [], cup.now.standings)

    def change_who_starts(log):
        ordered = [event for event in log[2]["events"] if event["type"] == "match_ordered"]
        ordered[0]["players"].reverse()

    rewritten(cup, bundle.tournament, change_who_starts)
    assert "record 3: its `match_ordered` has players" in causes(cup, bundle)
