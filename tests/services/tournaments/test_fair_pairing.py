"""Byes, seats and the look-ahead, which version 2 of the tournament rules brought."""

import random
import zlib
from collections import defaultdict
from functools import cache

import pytest

from tests.services.tournaments.support import Cup
from tests.services.tournaments.test_pairing import every_pairing, meetings
from turnlog.tournament_messages import Enter, Entry, Pair, Withdraw
from turnlog_tournaments.domain import pairing, round_robin
from turnlog_tournaments.domain.pairing import field as fields
from turnlog_tournaments.domain.pairing import lookahead, pairs
from turnlog_tournaments.domain.versions import RULES


def played(players, *winners, **settings):
    """A cup whose rounds so far were won by those letters."""
    cup = Cup(" ".join(players), **settings)
    for letters in winners:
        cup.pair()
        cup.finish(lambda player, letters=letters: int(player in letters))
    return cup


def seats_of(cup):
    """For each player, S for each game started and N for each other game played."""
    seats = defaultdict(str)
    for table in (table for each in cup.now.rounds for table in each.tables):
        present = [player for player in table.players if player not in table.forfeited]
        for player in present if len(present) > 1 else ():
            seats[player] += "S" if player == present[0] else "N"
    return seats


def repeats(cup):
    every = [m for each in cup.now.rounds for table in each.tables for m in meetings(table.players)]
    return len(every) - len(set(every))


@pytest.mark.parametrize(("version", "resting"), [(1, "A"), (2, "BD")])
def test_the_bye_goes_to_the_lowest_score_that_can_take_it(version, resting):
    cup = played("ABCDE", "AD", "AB", version=version)
    assert [table.players for table in cup.tables] == [["D", "A"], ["B", "E"], ["C"]]
    assert cup.pair()[-1] in resting


@pytest.mark.parametrize(
    ("version", "rounds", "third"), [(1, 5, True), (2, 5, False), (2, 3, True)]
)
def test_nobody_starts_a_third_time_running_before_the_last_round(version, rounds, third):
    cup = played("ABCDEFGH", "ACEG", "AEDF", rounds=rounds, version=version)
    cup.pair()
    assert any(seats in ("SSS", "NNN") for seats in seats_of(cup).values()) == third


@pytest.mark.parametrize(("version", "table"), [(1, "C A"), (2, "A C")])
def test_an_unplayed_game_counts_for_no_seat(version, table):
    cup = Cup("A B C D", version=version)
    cup.pair()
    cup.no_show("B")
    cup.finish(C=9)
    assert cup.pair()[0] == table


def test_at_a_larger_table_the_first_who_came_has_started():
    cup = Cup("A B C", "carcassonne", table_size=3, rounds=2)
    assert cup.pair() == ["A B C"]
    cup.no_show("A")
    cup.finish()
    assert cup.pair() == ["C A B"]


@pytest.mark.parametrize(("version", "rematch"), [(1, True), (2, False)])
def test_six_players_are_not_led_into_a_rematch(version, rematch):
    cup = played("ABCDEF", "ADF", "AFE", "AEB", rounds=4, version=version)
    cup.pair()
    assert bool(repeats(cup)) == rematch


def test_a_cheaper_pairing_that_forces_a_rematch_is_refused():
    cup = played("ABCDEF", "ADF", "AFE", rounds=4)
    field = pairing.field_of(cup.now)
    refusal = cup.refusal(Pair(3, field.by_seed(pairs.best(field))))
    assert "forces a repeat in a later round" in refusal.message


class BruteForce:
    """The rules as the manual gives them, tried on every pairing of the next round."""

    def __init__(self, cup):
        now = cup.now
        self.points = {row.player: row.points for row in now.standings if not row.withdrawn}
        self.seats, self.size = seats_of(cup), now.settings.table_size
        self.after = now.planned_rounds - len(now.rounds) - 1
        self.met = [m for each in now.rounds for t in each.tables for m in meetings(t.players)]
        sizes = pairing.table_sizes(len(self.points), self.size)
        self.every = list(every_pairing(list(self.points), sizes))
        fresh = frozenset(r for r in map(self.round_of, self.every) if r.isdisjoint(self.met))

        @cache
        def fit(rounds, count):
            return count == 0 or any(
                fit(frozenset(r for r in rounds if r.isdisjoint(first)), count - 1)
                for first in rounds
            )

        self.room = {}
        for first in fresh:
            rest = frozenset(r for r in fresh if r.isdisjoint(first))
            self.room[first] = next(n for n in range(self.after, -1, -1) if fit(rest, n))

    @staticmethod
    def round_of(tables):
        return frozenset(meeting for table in tables for meeting in meetings(table))

    def faults(self, tables):
        runs = [{"SS"}, {"NN"}] if self.size == 2 else [{"SS"}]
        stuck = [t for t in tables if len(t) > 1 and {self.seats[p][-2:] for p in t} in runs]
        return (
            sum(map(self.met.count, self.round_of(tables))),
            -self.room.get(self.round_of(tables), 0),
            sum(self.points[table[0]] for table in tables if len(table) == 1),
            len(stuck) if self.after else 0,
        )


@pytest.mark.parametrize("seeds", [range(3), pytest.param(range(3, 40), marks=pytest.mark.slow)])
@pytest.mark.parametrize(("entrants", "size"), [(n, 2) for n in range(3, 8)] + [(5, 3), (7, 3)])
def test_no_pairing_has_fewer_faults_by_brute_force(entrants, size, seeds):
    for luck in map(random.Random, seeds):
        cup = Cup(entrants, "carcassonne", rounds=luck.randint(3, entrants + 1), table_size=size)
        late = None
        while cup.now.waiting_for == "pairing":
            brute, before = BruteForce(cup), seats_of(cup)
            tables = [seats.split() for seats in cup.pair()]
            assert brute.faults(tables) == min(map(brute.faults, brute.every))
            for first, *others in (table for table in tables if len(table) > 1):
                ends = {before[player][-2:] for player in others}
                assert before[first][-2:] != "SS" or ends == {"SS"}
                assert size > 2 or ends != {"NN"} or before[first][-2:] == "NN"
            if luck.random() < 0.3:
                cup.no_show(luck.choice(tables[0]))
            cup.finish(lambda _, luck=luck: luck.randrange(4))
            if luck.random() < 0.15:
                cup.send(Withdraw(), player=luck.choice(tables[0]))
            if luck.random() < 0.15 and cup.now.waiting_for == "pairing" and not late:
                late = cup.send(Enter([Entry("late")]))


@pytest.mark.parametrize("seeds", [range(1), pytest.param(range(1, 20), marks=pytest.mark.slow)])
@pytest.mark.parametrize(
    ("entrants", "size", "rounds"), [(9, 2, 9), (10, 2, 8), (12, 2, 11), (9, 3, 4), (12, 3, 4)]
)
def test_as_many_rounds_as_can_fit_have_no_repeat(entrants, size, rounds, seeds):
    for luck in map(random.Random, seeds):
        cup = Cup(entrants, "carcassonne", rounds=rounds, table_size=size)
        cup.run(lambda _, luck=luck: luck.randrange(4))
        assert len(cup.now.rounds) == rounds and not repeats(cup)


def test_a_hopeless_search_ends_within_its_steps_and_settles_for_less(monkeypatch):
    # Twelve players have no five rounds at tables of three, though each has opponents enough.
    looked, without = [], lookahead._Search._without
    counting = lambda self, rounds, bits: looked.append(len(rounds)) or without(self, rounds, bits)  # noqa: E731
    monkeypatch.setattr(lookahead._Search, "_without", counting)
    field = pairing.field_of(Cup(12, "carcassonne", rounds=30, table_size=3).now)
    assert lookahead.plan(field).later == 3
    assert lookahead.STEPS // 4 < sum(looked) <= lookahead.STEPS


@pytest.mark.slow
def test_the_search_is_as_released():
    """Where it runs out of steps, another search would refuse pairings that logs hold."""
    rounds = []
    for entrants in (10, 11):
        cup = Cup(entrants, "carcassonne", rounds=5, table_size=3, version=2)
        cup.run(lambda player: int(player[1:]) % 5)
        rounds += [" ".join(table.players) for each in cup.now.rounds for table in each.tables]
    assert zlib.crc32(repr(rounds).encode()) == 1284036327


def test_a_distant_bye_or_opponent_is_found(monkeypatch):
    for module in (fields, pairs):
        monkeypatch.setattr(module, "REACH", 1)
    for luck in map(random.Random, range(4)):
        cup = Cup(7, rounds=7)
        while cup.now.waiting_for == "pairing":
            field = pairing.field_of(cup.now)
            least = min(map(field.cost, every_pairing(range(7), [2, 2, 2, 1])))
            assert field.cost(pairs.best(field)) == least
            cup.pair()
            cup.finish(lambda _, luck=luck: luck.randrange(4))


@pytest.mark.parametrize(("entrants", "size"), [(64, 2), (27, 3)])
def test_where_starters_always_win_they_are_kept_apart(entrants, size):
    cup = Cup(entrants, "carcassonne", rounds=5, table_size=size)
    cup.run()
    assert not any("SSS" in seats[:4] for seats in seats_of(cup).values())


@pytest.mark.parametrize("version", RULES)
def test_no_round_robin_gives_a_seat_three_times_running_but_under_version_1(version):
    faulty = []
    for entrants in range(2, round_robin.MAX_PLAYERS + 1):
        seats = defaultdict(str)
        for number in range(2 * round_robin.rounds_for(entrants)):
            for table in RULES[version].round_robin_tables(list(range(entrants)), number + 1):
                for player, seat in zip(table, "SN", strict=True) if len(table) == 2 else ():
                    seats[player] += seat
        if any("SSS" in each or "NNN" in each for each in seats.values()):
            faulty.append(entrants)
    assert faulty == (list(range(4, 65, 2)) if version == 1 else [])
