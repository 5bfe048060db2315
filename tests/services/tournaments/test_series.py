"""Best of N."""

import pytest

from tests.services.tournaments.support import by_seed, paired
from turnlog.tournament_messages import (
    Forfeit,
    Outcome,
    Rematch,
    Report,
    Reseat,
    SetResult,
    Withdraw,
)
from turnlog_tournaments import audit
from turnlog_tournaments.domain.orders import creation
from turnlog_tournaments.text import sheets

GAME = "t.cup.1.1.{}".format


def series(**settings):
    return paired("a b", **{"best_of": 3, **settings})


def test_starts_alternate_and_a_series_stops_once_it_is_decided():
    cup = series(best_of=5)
    cup.win("a", "b", "a")
    assert "best of 5, 2 : 1, game 4 to be played" in sheets.board(cup.view)
    cup.win("a")
    (table,) = cup.tables
    assert ["".join(each.players) for each in table.matches] == ["ab", "ba", "ab", "ba"]
    assert (table.result.ranks, table.result.games, table.result.scores) == (
        [1, 2],
        [3, 1],
        [34, 22],
    )
    assert (cup.view.scores, cup.now.waiting_for) == ([2, 0], "close")


@pytest.mark.parametrize(
    ("settings", "winners", "ranks"),
    [
        ({}, ["a", None, "b"], [1, 1]),
        ({}, [None, None, "b"], [2, 1]),
        ({"best_of": 2}, ["a", "b"], [1, 1]),
        ({"best_of": 2, "drawn_series": "extra_game"}, ["a", "b", None, "b"], [2, 1]),
        ({"best_of": 2, "drawn_series": "extra_game"}, [None] * 5, [1, 1]),
    ],
)
def test_draws(settings, winners, ranks):
    cup = series(**settings)
    cup.win(*winners)
    assert (cup.tables[0].result.ranks, len(cup.tables[0].matches)) == (ranks, len(winners))


def test_a_level_series_can_go_by_score_and_a_knockout_breaks_what_is_left():
    cup = series(best_of=2, drawn_series="score")
    cup.win("a")
    cup.finish(b=30, a=0)
    assert cup.tables[0].result.ranks == [2, 1]
    cup = series(best_of=2, format="knockout")
    cup.win("b", "a")
    assert cup.tables[0].advancing == ["b"]


def test_games_break_a_tie_and_a_bye_counts_as_a_clean_win():
    cup = paired(5, best_of=3, rounds=1, tie_breaks=["games_won", "game_difference"])
    cup.win("p0", "p1", "p0", "p2", "p2")
    rows = [(row.player, *row.tie_breaks) for row in cup.now.standings]
    assert rows == [("p2", 2, 2), ("p4", 2, 2), ("p0", 2, 1), ("p1", 1, -1), ("p3", 0, -2)]
    assert "games_won" in series().now.settings.tie_breaks


def test_each_stage_has_its_own_length():
    cup = paired(4, rounds=1, cut=4, third_place=True, best_of_knockout=3, best_of_final=5)
    cup.run(by_seed)
    games = [[len(table.matches) for table in played.tables] for played in cup.now.rounds]
    assert games == [[1, 1], [2, 2], [3, 2]]


@pytest.mark.parametrize(
    "leave",
    [
        lambda cup: cup.no_show("a"),
        lambda cup: cup.send(Forfeit(GAME(1), "a", "rude")),
        lambda cup: (cup.send(Withdraw(), "a"), cup.win(None)),
    ],
)
def test_who_leaves_a_series_loses_all_of_it(leave):
    cup = series()
    cup.win("a")
    leave(cup)
    result = cup.tables[0].result
    assert (result.forfeited, result.games, cup.tables[0].live) == (["a"], [1, 2], None)


def test_a_replay_is_of_the_latest_game_and_a_reseat_begins_again():
    cup = series()
    cup.win("a")
    cup.send(Report([Outcome(GAME(2), "0", "aborted", [], [0, 0])]))
    assert cup.refusal(Rematch(GAME(1), "no")).code == "replaced"
    cup.send(Rematch(GAME(2), "power cut"))
    assert (cup.tables[0].live.players, cup.tables[0].games_won) == (["b", "a"], [1, 0])
    cup.win("a")
    cup.send(Rematch(GAME(3), "a hint from the hall"))
    assert (cup.tables[0].result, cup.tables[0].live.game) == (None, 2)
    cup.send(Reseat([["b", "a"]], "all over again"))
    assert [each.called_off for each in cup.tables[0].matches] == [True] * 4 + [False]
    assert cup.tables[0].games == []


def test_correcting_one_game_can_end_a_series_or_reopen_it():
    cup = series()
    cup.win("a", "b")
    cup.send(SetResult(GAME(1), "miscounted", [3, 9]))
    assert (cup.tables[0].result.games, cup.tables[0].live) == ([0, 2], None)
    cup.send(SetResult(GAME(3), "appeal", [9, 3], game=2))
    assert (cup.tables[0].live.game, cup.now.waiting_for) == (3, "results")
    assert "only come to game 3" in cup.refusal(SetResult(GAME(4), "r", [1, 0], game=4)).message


def test_an_arbiter_enters_a_series_whole_or_game_by_game():
    cup = paired(4, best_of=3, in_person=True)
    cup.send(SetResult(GAME(1), "on a board", [1, 2]))
    for game, scores in enumerate(([96, 70], [80, 75]), 1):
        assert cup.now.waiting_for == "results"
        cup.send(SetResult("t.cup.1.2.1", "on a board", scores, game=game))
    results = [(table.result.games, table.result.scores) for table in cup.tables]
    assert results == [([1, 2], []), ([2, 0], [176, 145])]
    cup.pair()
    assert cup.refusal(SetResult("t.cup.1.2.1", "r", [0, 9], game=2)).code == "too_late"


def test_the_audit_names_only_the_game_that_a_ruling_overrode():
    cup = series()
    cup.count(cup.play_match(cup.due[0]))
    cup.send(SetResult(GAME(2), "miscounted", [50, 0], game=1))
    found = audit(cup.play_to_the_end())
    assert found.ok and [(i.match_id, i.kind) for i in found.incidents] == [
        (GAME(1), "not_counted")
    ]


def played_out(*winners, **settings):
    """A series of real matches, each won by the other's resignation."""
    cup = series(check_in=None, **settings)
    for winner in winners:
        order = cup.due[0]
        id, loser = order.attempt.match_id, "ab".replace(winner, "")
        cup.matches.send(id, creation(cup.view, cup.now.settings, order)).unwrap()
        cup.matches.send(id, {"type": "resign"}, player=loser).unwrap()
        cup.count(cup.matches.export(id))
    return cup


def not_counted(cup):
    found = audit(cup.play_to_the_end())
    assert found.ok
    return [each.match_id for each in found.incidents if each.kind == "not_counted"]


def test_the_audit_names_a_game_that_a_correction_made_needless():
    cup = played_out("a", "b", "b")
    cup.send(SetResult(GAME(2), "resigned by mistake", ranks=[1, 2]))
    assert not_counted(cup) == [GAME(2), GAME(3)]


def test_the_audit_names_every_game_of_a_series_overruled_after_one_correction():
    cup = played_out("a", "a")
    cup.send(SetResult(GAME(1), "miscounted", [50, 0]))
    cup.send(SetResult(GAME(2), "a had help throughout", [0, 2]))
    assert not_counted(cup) == [GAME(1), GAME(2)]


def test_a_ruling_on_one_game_names_its_match_and_any_that_it_calls_off():
    cup = series()
    cup.win("a", "b")
    cup.send(SetResult(GAME(3), "miscounted", [9, 3], game=1))
    cup.send(SetResult(GAME(3), "appeal", [9, 3], game=2))
    assert [each.match_ids for each in cup.now.rulings] == [[GAME(1)], [GAME(2), GAME(3)]]


def test_games_won_may_include_an_extra_game():
    cup = series(best_of=2, drawn_series="extra_game", in_person=True)
    cup.send(SetResult(GAME(1), "on a board", [2, 1]))
    assert (cup.tables[0].result.games, cup.tables[0].result.scores) == ([2, 1], [])
