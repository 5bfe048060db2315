import msgspec
import pytest

from tests.services.tournaments.support import Cup, by_seed
from turnlog.tournament_messages import PRESETS, Close, Withdraw


def test_the_best_seeds_have_the_byes_and_meet_last():
    cup = Cup(6, format="knockout")
    assert cup.pair() == ["p0", "p3 p4", "p1", "p2 p5"]
    cup.finish(by_seed)
    assert cup.pair() == ["p0 p3", "p1 p2"]
    cup.finish(by_seed)
    cup.run(by_seed)
    assert [each.title for each in cup.now.bracket] == ["Quarter-finals", "Semi-finals", "Final"]
    assert cup.ranking == [(1, "p0"), (2, "p1"), (3, "p2"), (3, "p3"), (5, "p4"), (5, "p5")]


@pytest.mark.parametrize("size", [2, 3, 4, 5])
def test_any_field_comes_down_to_one_winner(size):
    for entrants in range(2, 22):
        cup = Cup(entrants, "carcassonne", format="knockout", table_size=size)
        cup.run(by_seed)
        cup.send(Close())
        assert cup.view.winners == ["p0"]


def test_the_world_championship_is_five_rounds_then_one_against_five():
    cup = Cup(20, **msgspec.to_builtins(PRESETS["world_championship"]) | {"seeding": "entry"})
    for _ in range(5):
        cup.pair()
        cup.finish(by_seed)
    top = [player for _, player in cup.ranking]

    def places():
        return [[top.index(player) + 1 for player in seats.split()] for seats in cup.pair()]

    assert places() == [[1, 5], [4, 8], [2, 6], [3, 7]]
    cup.finish()
    assert places() == [[1, 4], [2, 3]]
    cup.finish(lambda _: 80)
    assert places() == [[3, 4], [1, 2]], "in a tie the starting player loses"
    cup.finish()
    cup.send(Close())
    assert [top.index(player) + 1 for _, player in cup.ranking[:9]] == [3, 4, 1, 2, 5, 6, 7, 8, 9]


def test_a_tie_can_go_to_the_better_seed():
    cup = Cup(2, format="knockout", knockout_tie="better_seed")
    cup.run(lambda _: 0)
    assert cup.ranking == [(1, "p0"), (2, "p1")]


def test_if_both_are_absent_both_are_out_and_the_next_opponent_has_a_bye():
    cup = Cup(4, format="knockout")
    cup.pair()
    cup.no_show("p0", "p3")
    cup.finish(by_seed)
    assert cup.pair() == ["p1"]
    cup.send(Close())
    assert cup.view.winners == ["p1"]


def test_a_final_that_nobody_comes_to_has_no_winner():
    cup = Cup(2, format="knockout")
    cup.pair()
    cup.no_show("p0", "p1")
    cup.send(Close())
    assert (cup.view.status, cup.view.winners, cup.view.ranks) == ("finished", [], [2, 2])


def test_who_withdrew_is_passed_over_by_the_cut_and_forfeits_after_it():
    cup = Cup(6, rounds=1, cut=4)
    cup.pair()
    cup.finish(by_seed)
    cup.send(Withdraw(), player="p0")
    cup.pair()
    assert cup.now.bracket_seeds == ["p2", "p4", "p1", "p3"]
    cup.finish(by_seed)
    cup.send(Withdraw(), player="p1")
    cup.pair()
    assert cup.tables[0].matches == [] and cup.ranking[:2] == [(1, "p2"), (2, "p1")]


def test_half_of_a_table_of_four_goes_through():
    cup = Cup(8, "thebes", format="knockout", table_size=4)
    assert cup.pair() == ["p0 p3 p4 p7", "p1 p2 p5 p6"]
    cup.finish(by_seed)
    assert cup.pair() == ["p0 p1 p2 p3"]
    cup.finish(p0=1, p1=2, p2=3, p3=4)
    assert cup.ranking[:5] == [(1, "p3"), (2, "p2"), (3, "p1"), (4, "p0"), (5, "p4")]
