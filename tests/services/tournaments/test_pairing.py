import random
from collections import Counter
from itertools import combinations

import pytest

from tests.services.tournaments.support import Cup, by_seed
from turnlog.tournament_messages import Pair, Withdraw
from turnlog_tournaments.domain import pairing
from turnlog_tournaments.domain.pairing import field as fields
from turnlog_tournaments.domain.pairing import pairs


def every_pairing(players, sizes):
    if not players:
        yield []
    for size in set(sizes):
        left = list(sizes)
        left.remove(size)
        for others in combinations(players[1:], size - 1):
            rest = [player for player in players[1:] if player not in others]
            for tables in every_pairing(rest, left):
                yield [[players[0], *others], *tables]


def meetings(table):
    """A bye counts as a meeting with nobody."""
    return [frozenset(pair) for pair in combinations(table, 2)] or [frozenset(table)]


def play_at_random(cup, luck):
    """Yields who was in, the meetings so far and the new tables, for each round."""
    met = Counter()
    while (now := cup.now).waiting_for == "pairing":
        active = [entrant.player for entrant in now.entrants if not entrant.withdrawn]
        tables = [seats.split() for seats in cup.pair()]
        assert sorted(player for table in tables for player in table) == sorted(active)
        yield active, met, tables
        met.update(meeting for table in tables for meeting in meetings(table))
        cup.finish(lambda _: luck.randrange(4))
        if luck.random() < 0.3:
            cup.send(Withdraw(), player=luck.choice(active))


@pytest.mark.parametrize(
    ("entrants", "size"), [(n, 2) for n in range(2, 11)] + [(7, 3), (9, 3), (8, 4), (9, 5)]
)
def test_a_small_field_has_no_repeat_that_brute_force_could_avoid(entrants, size):
    forced = 0
    for seed in range(3):
        cup = Cup(entrants, "carcassonne", rounds=entrants + 1, table_size=size)
        for active, met, tables in play_at_random(cup, random.Random(seed)):

            def repeats(tables, met=met):
                return sum(met[meeting] for table in tables for meeting in meetings(table))

            sizes = [len(table) for table in tables]
            assert repeats(tables) == min(map(repeats, every_pairing(active, sizes)))
            forced += repeats(tables)
    assert forced or entrants == 2, "more rounds than opponents must force some repeat"


@pytest.mark.parametrize("step", [13, pytest.param(1, marks=pytest.mark.slow)])
def test_fields_up_to_100_with_withdrawals_meet_nobody_twice_and_share_the_starts(step):
    for entrants in range(11, 101, step):
        cup, lead = Cup(entrants, rounds=3 if entrants % 10 else 7), Counter()
        for _, met, tables in play_at_random(cup, random.Random(entrants)):
            assert not any(met[meeting] for table in tables for meeting in meetings(table))
            assert sum(len(table) == 1 for table in tables) <= 1
            for first, second in (table for table in tables if len(table) == 2):
                lead[first] += 1
                lead[second] -= 1
        assert max(map(abs, lead.values())) <= 3


@pytest.mark.parametrize(("entrants", "size"), [(27, 3), (42, 4), (50, 5)])
def test_a_large_field_at_larger_tables_avoids_repeats(entrants, size):
    cup = Cup(entrants, "carcassonne", rounds=3, table_size=size)
    for _, met, tables in play_at_random(cup, random.Random(0)):
        assert {len(table) for table in tables} <= {size - 1, size}
        assert not any(met[meeting] for table in tables for meeting in meetings(table))


def test_looking_only_at_near_pairs_loses_nothing(monkeypatch):
    for module in (fields, pairs):
        monkeypatch.setattr(module, "REACH", 2)
    cup, luck, far = Cup(9, rounds=8), random.Random(1), 0
    while cup.now.waiting_for == "pairing":
        field = pairing.field_of(cup.now)
        best = pairing.best(field)
        assert field.cost(best) == min(map(field.cost, every_pairing(range(9), [2, 2, 2, 2, 1])))
        far += any(table[-1] - table[0] > 2 for table in best)
        cup.pair()
        cup.finish(lambda _: luck.randrange(4))
    assert far


@pytest.mark.parametrize(
    ("way", "second"),
    [("neighbours", ["p0 p2", "p4 p1", "p3"]), ("balanced", ["p4 p0", "p1 p2", "p3"])],
)
def test_neighbours_meet_unless_both_have_started_and_the_last_has_the_bye(way, second):
    cup = Cup(5, pairing=way)
    assert cup.pair() == ["p0 p1", "p2 p3", "p4"]
    cup.finish(by_seed)
    assert cup.pair() == second


@pytest.mark.parametrize(
    ("tables", "cause"),
    [
        ([[1, 4], [2, 3]], "not among the best: its squared gaps in the ranking come to 10"),
        ([[1, 2], [3, 3]], "each entrant who is still in, once"),
        ([[1, 2], [3], [4]], "needs 2 tables"),
        ([], "each entrant"),
    ],
)
def test_a_wrong_pairing_is_refused_with_its_cause(tables, cause):
    assert cause in Cup(4).refusal(Pair(1, tables)).message


def test_any_of_the_best_pairings_is_accepted_in_any_order():
    cup = Cup(4)
    cup.send(Pair(1, [[4, 3], [2, 1]]))
    assert cup.seats == ["p0 p1", "p2 p3"]
    cup.finish(by_seed)
    assert "repeated pairings" in cup.refusal(Pair(2, [[1, 2], [3, 4]])).message


@pytest.mark.parametrize("entrants", [2, 3, 4, 7, 10])
@pytest.mark.parametrize("format", ["round_robin", "double_round_robin"])
def test_in_a_round_robin_all_meet_and_starts_are_even(entrants, format):
    cup = Cup(entrants, format=format)
    cup.run(by_seed)
    games = [tuple(t.players) for r in cup.now.rounds for t in r.tables if len(t.players) == 2]
    times = 1 + (format == "double_round_robin")
    assert len(set(games)) == len(games) == times * entrants * (entrants - 1) // 2
    assert set(Counter(map(frozenset, games)).values()) == {times}
    for player in cup.view.players:
        lead = sum((first == player) - (second == player) for first, second in games)
        assert abs(lead) <= 2 - times
    assert cup.view.scores == [2 * times * (entrants - 1 - n) for n in range(entrants)]
