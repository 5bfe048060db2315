from tests.services.tournaments.support import Cup, by_seed
from turnlog.tournament_messages import Enter, Entry, SetResult, SignUp, Withdraw

ALL = ["buchholz", "buchholz_cut", "sonneborn_berger", "wins", "score_difference", "score"]

# Points: ann 4, bo 4, cy 3, di 1.
GAMES = {
    ("ann", "bo"): (50, 40),
    ("ann", "cy"): (10, 30),
    ("ann", "di"): (20, 15),
    ("bo", "cy"): (60, 0),
    ("bo", "di"): (35, 5),
    ("cy", "di"): (25, 25),
}


def worked_example(**settings):
    cup = Cup("di cy bo ann", format="round_robin", in_person=True, **settings)
    while cup.now.waiting_for == "pairing":
        cup.pair()
        for table in cup.tables:
            pair = tuple(sorted(table.players))
            scores = dict(zip(pair, GAMES[pair], strict=True))
            cup.send(SetResult(table.match_id, "on a board", [scores[p] for p in table.players]))
    return cup


def test_tie_breaks_match_the_worked_example():
    rows = worked_example(tie_breaks=ALL).now.standings
    assert {row.player: (row.points, row.tie_breaks) for row in rows} == {
        "ann": (4, [4 + 3 + 1, 4 + 3, 2 * 4 + 2 * 1, 2, 10 - 20 + 5, 80]),
        "bo": (4, [4 + 3 + 1, 4 + 3, 2 * 3 + 2 * 1, 2, -10 + 60 + 30, 135]),
        "cy": (3, [4 + 4 + 1, 4 + 4, 2 * 4 + 1 * 1, 1, 20 - 60 + 0, 55]),
        "di": (1, [4 + 4 + 3, 4 + 4, 1 * 3, 0, -5 - 30 + 0, 45]),
    }
    assert [(row.wins, row.draws, row.losses) for row in rows[2:]] == [(1, 1, 1), (0, 1, 2)]


def test_the_order_of_the_tie_breaks_decides_and_equals_share_a_rank():
    def top(*tie_breaks):
        return worked_example(tie_breaks=tie_breaks).ranking[:3]

    assert top("head_to_head", "score_difference") == [(1, "ann"), (2, "bo"), (3, "cy")]
    assert top("score_difference", "head_to_head") == [(1, "bo"), (2, "ann"), (3, "cy")]
    assert top("buchholz") == [(1, "bo"), (1, "ann"), (3, "cy")]


def test_the_points_can_be_chosen():
    assert worked_example(points={"win": 3, "loss": 1, "draw": 2}).view.scores == [4, 6, 7, 7]


def test_a_bye_is_the_weakest_opponent():
    cup = Cup(3, rounds=3, tie_breaks=["buchholz", "buchholz_cut"], points={"bye": 1})
    cup.run(by_seed)
    assert [(row.points, row.tie_breaks) for row in cup.now.standings] == [
        (5, [4, 4]),
        (3, [6, 6]),
        (1, [8, 8]),
    ]


def test_one_or_both_may_fail_to_show():
    cup = Cup(4, points={"forfeit_win": 3})
    cup.pair()
    cup.no_show("p0")
    cup.no_show("p2", "p3")
    assert cup.view.scores == [0, 3, 0, 0]
    assert cup.now.waiting_for == "pairing"


def test_a_late_entrant_gets_the_points_for_missed_rounds_and_a_leaver_does_not():
    cup = Cup(4, rounds=3, points={"missed": 1})
    cup.pair()
    cup.finish(by_seed)
    cup.send(SignUp("Late"), player="p9")
    cup.send(Withdraw(), player="p3")
    assert cup.row("p9").points == 1
    assert sorted(" ".join(cup.pair()).split()) == ["p0", "p1", "p2", "p9"]
    cup.finish(by_seed)
    assert cup.row("p3").points == 0
    assert cup.refusal(SignUp(), "p3").code == "forbidden"
    cup.send(Enter([Entry("p3")]))
    assert cup.row("p3").points == 1
    cup.pair()
    assert cup.refusal(SignUp(), "p8").code == "entries_closed"


def test_who_leaves_a_round_robin_forfeits_the_rest():
    cup = Cup(4, format="round_robin")
    cup.send(Withdraw(), player="p0")
    cup.run(by_seed)
    assert cup.view.scores == [0, 6, 4, 2]
    assert sum(len(table.matches) for each in cup.now.rounds for table in each.tables) == 3


def test_at_a_larger_table_each_opponent_counts_and_an_empty_chair_is_a_draw():
    cup = Cup(7, "thebes", table_size=4, tie_breaks=["score_difference"])
    assert cup.pair() == ["p0 p1 p2 p3", "p4 p5 p6"]
    cup.finish(p0=50, p1=40, p2=40, p3=10, p4=9, p5=8, p6=7)
    assert cup.view.scores == [6, 3, 3, 0, 5, 3, 1]
    assert [cup.row(player).tie_breaks for player in ("p0", "p3")] == [[10], [-40]]


def test_a_larger_table_plays_without_whoever_did_not_show():
    cup = Cup(3, "carcassonne", table_size=3)
    cup.pair()
    cup.no_show("p1")
    live = cup.tables[0].live
    assert (live.match_id, live.players) == ("t.cup.1.1.2", ["p0", "p2"])
    cup.finish(p0=1, p2=5)
    assert cup.tables[0].result.ranks == [2, 3, 1]
    assert cup.view.scores == [2, 0, 4]
