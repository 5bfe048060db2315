"""A tournament keeps the rules, its own and its game's, that it began under."""

import msgspec
import pytest

from tests.services.tournaments.support import Cup
from turnlog import LocalReferee, Refusal, load_game, verify
from turnlog import tournament_messages as messages
from turnlog_tournaments import audit


@pytest.fixture
def new_game_rules(monkeypatch):
    rules = load_game("lost_cities").rules
    return lambda: monkeypatch.setitem(rules, 2, rules[1])


def versions_of(bundle):
    return {log.record(1).event("match_created")["rules_version"] for log in bundle.matches}


@pytest.mark.parametrize("version", [1, 2])
def test_new_rules_for_the_game_leave_a_running_tournament_alone(version, new_game_rules):
    cup = Cup(4, version=version)
    new_game_rules()
    bundle = cup.play_to_the_end()
    assert versions_of(bundle) == {1}
    found = audit(bundle)
    assert (found.problems, found.incidents) == ([], [])


def test_a_new_tournament_takes_the_newest_of_both(new_game_rules):
    new_game_rules()
    cup = Cup(2)
    assert (cup.now.rules_version, cup.now.game_rules_version) == (2, 2)
    bundle = cup.play_to_the_end()
    assert versions_of(bundle) == {2} and audit(bundle).ok


def test_version_1_shows_no_new_field():
    assert b"rules_version" not in msgspec.json.encode(Cup(2, version=1).view)


def test_the_audit_names_a_match_under_other_rules(new_game_rules):
    cup = Cup(2)
    new_game_rules()
    cup.pair()
    cup.count(cup.play_match(cup.due[0], rules_version=2))
    (problem,) = audit(cup.play_to_the_end()).problems
    assert problem.reason == "it has the wrong rules version: 2, where 1 was ordered"


def test_only_the_operator_chooses_a_version_and_only_one_that_exists(new_game_rules):
    new_game_rules()
    referee, create = LocalReferee("lost_cities"), {"type": "create", "rules_version": 1}
    assert referee.send("m", create, player="ann").error.code == "forbidden"
    assert "no version 3" in referee.send("m", create | {"rules_version": 3}).error.message
    referee.send("m", create | {"players": ["ann", "bob"]}).unwrap()
    referee.send("m", {"type": "resign"}, player="ann").unwrap()
    log = referee.export("m")
    assert log.record(1).event("match_created")["rules_version"] == 1 and verify(log).ok
    with pytest.raises(Refusal, match="no version 9 of the tournament rules"):
        Cup(2, version=9)


@pytest.mark.parametrize(
    ("version", "ranks", "scores", "margins"),
    [
        (1, [2, 1], [14, 10], [4, -4]),
        (2, [2, 1], [14, 10], [0, 0]),
        (2, [2, 1], [6, 10], [-4, 4]),
        (2, [1, 2, 3], [30, 20, 40], [10, -10, -10]),
    ],
)
def test_a_win_never_counts_against_the_winner(version, ranks, scores, margins):
    size = len(ranks)
    cup = Cup(size, "thebes", version=version, table_size=size, tie_breaks=["score_difference"])
    cup.pair()
    (table,) = cup.tables
    cup.send(messages.Report([messages.Outcome(table.match_id, "0", "resigned", ranks, scores)]))
    assert [cup.row(player).tie_breaks[0] for player in table.players] == margins
