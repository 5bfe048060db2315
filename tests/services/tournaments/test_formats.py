"""Double elimination, groups and the league."""

import random
from collections import Counter
from itertools import combinations

import msgspec
import pytest

from tests.services.tournaments.support import LEAGUE, Cup, by_seed, paired
from turnlog import tournament_messages as messages
from turnlog.tournament_messages import (
    Forfeit,
    Outcome,
    Rematch,
    Report,
    Reseat,
    SetResult,
    Withdraw,
)
from turnlog_tournaments.text import sheets

DOUBLE = {"format": "double_elimination"}
TIMEOUT = {"type": "timeout"}


def meetings(rounds):
    return [table for played in rounds for table in played.tables if len(table.players) == 2]


@pytest.mark.parametrize("size", [*range(2, 10), 13, 16, 17])
def test_all_but_the_champion_lose_exactly_twice(size):
    for seed in range(3):
        cup, luck = Cup(size, **DOUBLE), random.Random(seed)
        cup.run(lambda _, luck=luck: luck.randrange(10**6))
        champion, *others = cup.now.standings
        assert champion.losses < 2 and {row.losses for row in others} == {2}
        assert (champion.rank, others[0].rank) == (1, 2)
        for table in meetings(cup.now.rounds):
            assert table.side in ("winners", "losers", "final")


def test_eight_by_seed_are_ranked_by_when_they_went_out_and_meet_again_only_late():
    cup = Cup(8, **DOUBLE)
    cup.run(by_seed)
    assert cup.ranking == [(rank, f"p{n}") for n, rank in enumerate([1, 2, 3, 4, 5, 5, 7, 7])]
    early = [frozenset(table.players) for table in meetings(cup.now.rounds[:4])]
    assert len(early) == len(set(early)) == 12
    assert "losers' bracket: p4 wins" in sheets.board(cup.view)


def test_a_second_final_is_played_only_if_the_unbeaten_player_loses_the_first():
    cup = paired(2, best_of_final=3, **DOUBLE)
    cup.win("p0")
    cup.pair()
    cup.win("p1", "p1")
    cup.pair()
    assert [played.title for played in cup.now.rounds] == ["Round 1", "Grand final", "Second final"]
    cup.win("p1", "p1")
    assert (cup.now.waiting_for, cup.ranking) == ("close", [(1, "p1"), (2, "p0")])


@pytest.mark.parametrize("second_winner", [[], ["p1"]])
def test_correcting_the_grand_final_undoes_the_second_and_can_bring_it_back(second_winner):
    cup = paired(2, **DOUBLE)
    for winner in "p0", "p1":
        cup.win(winner)
        cup.pair()
    cup.win(*second_winner)
    cup.send(SetResult("t.cup.2.1.1", "miscounted", [9, 0]))
    assert (cup.seats, cup.now.waiting_for) == (["p0"], "close")
    assert cup.ranking == [(1, "p0"), (2, "p1")]
    cup.send(SetResult("t.cup.2.1.1", "appeal", [0, 9]))
    cup.win("p1")
    assert cup.ranking == [(1, "p1"), (2, "p0")]


def test_a_forfeit_is_one_loss_and_a_correction_moves_both_players():
    cup = paired(4, **DOUBLE)
    cup.no_show("p3")
    cup.finish(by_seed)
    assert cup.pair() == ["p0 p1", "p2 p3"]
    assert cup.refusal(Reseat([["p0", "p2"], ["p1", "p3"]], "kin")).code == "bad_pairing"
    cup.send(SetResult("t.cup.1.2.1", "miscounted", [0, 9]))
    assert cup.seats == ["p0 p2", "p1 p3"]


@pytest.mark.parametrize("format", ["swiss", "double_round_robin", "league"])
@pytest.mark.parametrize("size", [6, 10, 13])
def test_each_group_plays_its_own_round_robin(size, format):
    settings = LEAGUE if format == "league" else {"format": format}
    cup = Cup(size, groups=3, cut=3, **settings)
    cup.run(by_seed)
    group = {entrant.player: entrant.group for entrant in cup.now.entrants}
    assert "".join(group.values()) == "ABCCBAABCCBAA"[:size]
    due = [frozenset(pair) for pair in combinations(group, 2) if len({*map(group.get, pair)}) == 1]
    played = meetings(each for each in cup.now.rounds if each.stage == "round_robin")
    assert Counter(frozenset(t.players) for t in played) == Counter(
        due * (1 + ("double" in format))
    )
    assert sorted(cup.now.bracket_seeds) == ["p0", "p1", "p2"]


def test_winners_open_against_runners_up_of_other_groups():
    for seed in range(20):
        cup, luck = Cup(16, groups=4, cut=8), random.Random(seed)
        cup.run(lambda _, luck=luck: luck.randrange(100))
        for table in cup.now.bracket[0].tables:
            one, other = map(cup.row, table.players)
            assert (one.group_rank, other.group_rank) == (1, 2) and one.group != other.group


def test_head_to_head_does_not_compare_players_of_different_groups():
    """a beats d, d beats e and e beats a. b beats c and f, and c routs f. Each runner-up has one
    win; only d's is against someone who is level."""
    cup = paired("a b c d e f", groups=2, cut=3, tie_breaks=["head_to_head", "score_difference"])
    margins = {"ad": 9, "de": 8, "ea": 1, "bc": 1, "bf": 1, "cf": 50}
    while not cup.now.bracket_seeds:
        playing = [set(table.players) for table in cup.tables]
        scores = {pair[0]: by for pair, by in margins.items() if set(pair) in playing}
        cup.finish(lambda player, scores=scores: scores.get(player, 0))
        cup.pair()
    assert cup.now.bracket_seeds == ["b", "a", "c"]


def test_who_withdraws_gives_up_their_place_to_the_next_of_their_group():
    cup = paired(6, groups=2, cut=2)
    assert "Group B\nrank  name" in sheets.board(cup.view)
    for _ in range(2):
        cup.finish(by_seed)
        cup.pair()
    cup.finish(by_seed)
    cup.send(Withdraw(), "p0")
    assert cup.pair() == ["p1 p3"]
    assert (
        "need 4 entrants" in Cup(3, start=False, groups=2, cut=2).refusal(messages.Start()).message
    )


def table(cup, *players):
    return next(each for each in cup.tables if set(each.players) == set(players))


def report(cup, players, reason, ranks=(), absent=()):
    match_id = table(cup, *players).match_id
    cup.send(Report([Outcome(match_id, "0", reason, list(ranks), [0, 0], list(absent))]))


def test_a_leagues_matches_are_all_open_until_its_end_and_count_in_any_order():
    cup = paired(5, **LEAGUE)
    assert {each.live.check_in for each in meetings(cup.now.rounds)} == {3600} and len(
        cup.due
    ) == 10
    for each in meetings(cup.now.rounds)[::-1]:
        assert cup.now.waiting_for == "results"
        report(cup, each.players, "completed", [1, 2])
    assert cup.now.waiting_for == "close"
    cup.time += 600_000
    first = meetings(cup.now.rounds)[0]
    cup.send(Reseat([first.players[::-1]], "the wrong starter"))
    assert (table(cup, *first.players).live.check_in, cup.now.waiting_for) == (3000, "results")


@pytest.mark.parametrize(("rule", "points"), [("draw", [3, 0, 1]), ("forfeit", [2, 0, 0])])
def test_the_end_settles_what_is_unplayed(rule, points):
    cup = paired("a b c", unfinished=rule, **LEAGUE)
    assert cup.refusal(TIMEOUT).code == "not_due"
    cup.time = LEAGUE["ends"]
    cup.send(TIMEOUT)
    assert cup.refusal(TIMEOUT).code == "not_due"
    report(cup, "ab", "no_show", absent="b")
    report(cup, "bc", "no_show", absent="bc")
    report(cup, "ac", "aborted")
    assert (cup.view.scores, cup.now.waiting_for) == (points, "close")
    assert cup.refusal(Rematch(table(cup, *"ac").match_id, "more")).code == "too_late"
    cup.send(Forfeit(table(cup, *"ab").match_id, "a", "never answered"))


def test_the_end_leaves_a_series_as_it_stands_and_a_knockout_follows():
    cup = paired("a b", best_of=5, cut=2, **LEAGUE)
    cup.win("b")
    cup.time = LEAGUE["ends"]
    cup.send(TIMEOUT)
    cup.win("b")
    assert (cup.tables[0].result.source, cup.tables[0].games_won) == ("unfinished", [0, 2])
    assert cup.pair() == ["b a"] and cup.tables[0].live.check_in is msgspec.UNSET


def test_who_withdraws_from_a_league_forfeits_what_is_left():
    cup = paired("a b c", **LEAGUE)
    report(cup, "ab", "completed", [1, 1])
    cup.send(Withdraw(), "a")
    assert cup.view.scores == [1, 1, 2]
    assert [set(each.players) for each in cup.tables if each.live] == [{"b", "c"}]


def test_a_league_cannot_start_after_its_end():
    cup = Cup(2, start=False, **LEAGUE)
    cup.time = LEAGUE["ends"]
    assert "before its `ends`" in cup.refusal(messages.Start()).message


def test_a_plain_tournament_has_none_of_the_formats_fields():
    cup = Cup(4, cut=2)
    data = cup.play_to_the_end().dump() + msgspec.json.encode(cup.view)
    for field in ("best_of", "games", "side", "group", "groups", "ends", "recut_due", "who"):
        assert f'"{field}":'.encode() not in data
