"""Changing who is in the knockout."""

import pytest

from tests.services.tournaments.support import Cup, by_seed, paired
from turnlog.tournament_messages import CheckCut, Enter, Entry, Recut, Reseat, SetResult, Withdraw
from turnlog_tournaments import audit

D_BEAT_C = SetResult("t.cup.1.2.1", "wrong way round", [4, 10])


def at_the_final(**settings):
    cup = paired("a b c d", rounds=1, cut=2, **settings)
    for table in cup.tables:
        cup.send(SetResult(table.match_id, "on a board", [10, 4]))
    assert cup.pair() == ["a c"]
    return cup


@pytest.mark.parametrize(("moved", "final"), [(False, "a d"), (True, "a c")])
def test_a_correction_cuts_again_unless_a_move_has_been_played(moved, final):
    cup = at_the_final()
    cup.send(D_BEAT_C)
    assert cup.now.recut_due
    cup.send(CheckCut(moved))
    assert (cup.seats, cup.now.bracket_seeds) == ([final], final.split())
    assert cup.refusal(CheckCut(moved)).code == "not_due"
    found = audit(cup.play_to_the_end())
    assert found.ok and ("cut_kept" in [each.kind for each in found.incidents]) == moved


def test_at_real_tables_it_does_so_at_once_and_under_version_1_never():
    for settings, final in (({"in_person": True}, "a d"), ({"version": 1}, "a c")):
        cup = at_the_final(**settings)
        cup.send(D_BEAT_C)
        assert cup.seats == [final] and not cup.now.recut_due


def test_a_correction_that_changes_no_qualifier_asks_nothing():
    cup = at_the_final()
    cup.send(SetResult("t.cup.1.2.1", "miscounted", [10, 5]))
    assert not cup.now.recut_due


def test_the_audit_catches_a_new_cut_that_passed_over_a_move():
    cup = at_the_final()
    final = cup.play_match(cup.due[-1])
    cup.time += 60_000
    cup.send(D_BEAT_C)
    cup.send(CheckCut(moved=False))
    cup.count(final)
    (problem,) = audit(cup.play_to_the_end()).problems
    assert "though a move had been played" in problem.reason


def test_recut_overrules_a_final_that_was_played():
    cup = at_the_final()
    cup.win("c")
    cup.send(D_BEAT_C)
    assert cup.seats == ["a c"] and not cup.now.recut_due
    cup.send(Recut("C never qualified"))
    cup.win("d")
    assert [player for _, player in cup.ranking[:2]] == ["d", "a"]


def test_recut_leaves_alone_the_tables_that_keep_their_players():
    cup = paired(8, rounds=1, cut=4)
    assert cup.refusal(Recut("r")).code == "not_due"
    cup.finish(by_seed)
    assert cup.pair() == ["p0 p6", "p2 p4"]
    cup.win("p4")
    cup.send(Withdraw("p6"))
    cup.send(Recut("one went home"))
    assert cup.seats == ["p0 p1", "p2 p4"] and cup.tables[1].advancing == ["p4"]
    cup.finish()
    cup.pair()
    assert cup.refusal(Recut("r")).code == "too_late"


def test_a_bracket_grows_when_a_recut_finds_more_players():
    cup = paired(3, rounds=1, cut=4, best_of_final=3)
    cup.finish(by_seed)
    cup.send(Withdraw("p1"))
    cup.pair()
    cup.send(Enter([Entry("p1")]))
    cup.send(Recut("back in time"))
    cup.run(by_seed)
    assert [played.title for played in cup.now.bracket] == ["Semi-finals", "Final"]


def test_reseat_calls_up_anyone_in_place_of_a_qualifier():
    cup = at_the_final()
    assert cup.refusal(Reseat([["b", "d"]], "r")).code == "bad_pairing"
    cup.send(Reseat([["a", "b"]], "C is ill"))
    cup.win("b")
    assert [player for _, player in cup.ranking] == ["b", "a", "c", "d"]


def test_one_whose_place_in_a_later_round_is_given_away_ranks_behind_those_who_played_it():
    cup = Cup(4, format="knockout")
    cup.pair()
    cup.finish(by_seed)
    cup.pair()
    cup.send(Reseat([["p0", "p2"]], "a lucky loser"))
    cup.win("p0")
    assert cup.ranking == [(1, "p0"), (2, "p2"), (3, "p1"), (4, "p3")]
