import random
from collections import Counter

import pytest

from turnlog.arena import Contest, Outcome, Standings
from turnlog.arena.intervals import mean_of, rate_of, student


def contest(bots, seats, pairs=2):
    return Contest(
        game="g", bots=tuple(bots), seats=seats, options={}, pairs=pairs, seed="", move_seconds=1
    )


@pytest.mark.parametrize(("bots", "seats"), [("ab", 2), ("abcd", 2), ("abcd", 3), ("ab", 5)])
def test_each_bot_plays_each_deal_equally_from_every_seat_and_never_twice_in_a_round(bots, seats):
    fixtures = list(contest(bots, seats).fixtures())
    assert len({(each.deal, each.round) for each in fixtures}) == contest(bots, seats).games
    assert len(fixtures) == contest(bots, seats).games
    sat = Counter((bot, f.deal, seat) for f in fixtures for seat, bot in enumerate(f.seating))
    for bot in range(len(bots)):
        times = {sat[bot, deal, seat] for deal in (1, 2) for seat in range(seats)}
        assert len(times) == 1 and times != {0}


def test_draws_count_half_and_a_forfeit_is_a_loss_with_no_margin():
    two = contest("ab", 2)
    # By seat. In the second round, b has the first seat.
    results = [([9, 5], [1, 2], {}), ([0, 7], [1, 2], {1: "crashed"})]
    results += [([4, 4], [1, 1], {}), ([8, 1], [1, 2], {})]
    standings = Standings(two)
    for fixture, (scores, ranks, faults) in zip(two.fixtures(), results, strict=True):
        played = {"scores": scores, "ranks": ranks, "faults": faults, "thinking": [[0.001], []]}
        standings.add(Outcome(fixture=fixture, finished=True, **played))
    a, b = standings.table()
    assert (a.bot, a.win_rate.mean, b.win_rate.mean) == ("a", 0.625, 0.375)
    assert (a.margin.mean, a.margin.low, b.margin.mean) == (2, None, -2)
    assert (a.forfeits, b.forfeits, a.against["b"], a.cpu_ms) == (0, 1, a.win_rate, 1)


@pytest.mark.parametrize(("values", "printed"), [(2, 12.706), (5, 2.776), (11, 2.228), (121, 1.98)])
def test_students_t_agrees_with_the_tables(values, printed):
    assert student(values) == pytest.approx(printed, abs=0.01)


@pytest.mark.parametrize("pairs", [20, 100])
@pytest.mark.parametrize("odds", [(1, 2, 1), (1, 8, 1), (5, 0, 5), (1, 3, 16)])
def test_intervals_hold_the_truth_95_times_in_100(pairs, odds):
    dice, truth = random.Random(1), (odds[1] / 2 + odds[2]) / sum(odds)
    rates = [rate_of(dice.choices([0, 0.5, 1], odds, k=pairs)) for _ in range(600)]
    means = [mean_of([dice.gauss(3, 9) for _ in range(pairs)]) for _ in range(600)]
    assert 0.92 < sum(each.low <= truth <= each.high for each in rates) / 600 < 0.99
    assert 0.92 < sum(each.low <= 3 <= each.high for each in means) / 600 < 0.98


def test_a_clean_sweep_is_no_certainty():
    rate = rate_of([1.0] * 20)
    assert rate.high == 1 and 0.8 < rate.low < 0.85
