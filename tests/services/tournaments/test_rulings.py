import random

import pytest

from tests.services.tournaments.support import LEAGUE, Cup, by_seed, paired
from turnlog import LocalReferee, Replay, protocol, verify
from turnlog import tournament_messages as messages
from turnlog.tournament_messages import (
    Abort,
    Close,
    Enter,
    Entry,
    Forfeit,
    NextRound,
    Outcome,
    Pair,
    Rematch,
    Report,
    Reseat,
    SetResult,
    SignUp,
    Withdraw,
)
from turnlog_tournaments import HANDLER
from turnlog_tournaments.domain import clocks
from turnlog_tournaments.domain.orders import creation
from turnlog_tournaments.text import sheets

FIRST = "t.cup.1.1.1"


def aborted(match_id):
    return Report([Outcome(match_id, "0", "aborted", [], [0, 0])])


def test_an_override_is_a_new_event_that_names_its_match():
    cup = paired()
    cup.finish(by_seed)
    cup.pair()
    before = cup.referee.export("cup").records
    cup.send(SetResult(FIRST, "miscounted", [3, 9]))
    assert cup.view.scores == [0, 2, 2, 0]
    assert cup.referee.export("cup").records[:-1] == before
    (ruling,) = cup.now.rulings
    assert (ruling.kind, ruling.match_ids, ruling.reason) == ("result", [FIRST], "miscounted")


def test_a_match_that_was_called_off_does_not_count_however_it_ends():
    cup = paired()
    cup.send(Forfeit(FIRST, "p0", "phone"))
    cup.send(Report([Outcome(FIRST, "0", "completed", [1, 2], [9, 0])]))
    assert cup.view.scores[:2] == [0, 2]


def test_at_a_larger_table_the_others_play_on_after_a_forfeit():
    cup = paired(3, game="thebes", table_size=3)
    cup.send(Forfeit(FIRST, "p0", "phone"))
    assert cup.tables[0].live.match_id == FIRST
    cup.finish(by_seed)
    assert cup.tables[0].result.ranks == [3, 1, 2]


def test_an_aborted_match_waits_for_a_ruling_and_a_replay_has_a_new_id():
    cup = paired(2)
    cup.send(aborted(FIRST))
    assert cup.now.waiting_for == "results" and "needs a ruling" in sheets.board(cup.view)
    cup.send(Rematch(FIRST, "power cut"))
    assert cup.tables[0].live.match_id == "t.cup.1.1.2"
    assert cup.refusal(Rematch(FIRST, "again")).code == "replaced"


def test_a_result_is_counted_once():
    cup = paired()
    report = Report([Outcome(FIRST, "0", "completed", [1, 2], [9, 0])] * 2)
    cup.send(report)
    assert cup.refusal(report).code == "already_reported"
    assert cup.view.scores == [2, 0, 0, 0]


def test_a_pairing_can_be_changed_and_a_latecomer_can_meet_the_bye():
    cup = paired(5)
    assert "leaves p1, p3 with no seat" in cup.refusal(Reseat([["p0", "p2"]], "kin")).message
    cup.send(Reseat([["p2", "p0"], ["p1", "p3"]], "kin"))
    cup.send(Enter([Entry("p5")]))
    cup.send(Reseat([["p4", "p5"]], "came in time"))
    assert cup.seats == ["p2 p0", "p1 p3", "p4 p5"]
    assert [table.live.match_id[6:] for table in cup.tables] == ["1.1.2", "1.2.2", "1.3.1"]
    assert cup.view.scores == [0] * 6


def test_overruling_the_last_knockout_round_reseats_only_the_table_that_it_feeds():
    cup = paired(8, format="knockout")
    cup.finish(by_seed)
    cup.pair()
    cup.send(Forfeit(FIRST, "p0", "cheated"))
    assert [(t.players, t.match_id[6:]) for t in cup.tables] == [
        (["p3", "p7"], "2.1.2"),
        (["p1", "p2"], "2.2.1"),
    ]
    cup.finish(by_seed)
    cup.pair()
    assert cup.refusal(SetResult(FIRST, "appeal", [1, 0])).code == "too_late"
    cup.send(SetResult(FIRST, "same winner", [0, 1]))


def test_rounds_can_wait_for_the_organiser():
    cup = paired(auto_rounds=False)
    assert "lacks results" in cup.refusal(NextRound()).message
    cup.finish()
    assert cup.now.waiting_for == "next_round"
    assert cup.refusal(Pair(2, [[1, 3], [2, 4]])).code == "not_due"
    cup.send(NextRound())
    assert len(cup.pair()) == 2


@pytest.mark.parametrize(("action", "status"), [(Close, "finished"), (Abort, "aborted")])
def test_an_early_end_needs_a_reason_and_waits_for_its_matches(action, status):
    cup = paired(2)
    assert "give a reason" in cup.refusal(Close()).message
    cup.send(action("the hall closes"))
    assert cup.now.waiting_for == "matches"
    assert cup.refusal(SetResult(FIRST, "late", [1, 0])).code == "match_over"
    cup.send(aborted(FIRST))
    assert cup.view.status == status


def test_a_player_may_only_sign_up_and_withdraw():
    cup = paired()
    for action in (Close("x"), Forfeit(FIRST, "p1", "x"), aborted(FIRST), Withdraw("p1")):
        assert cup.refusal(action, "p0").code == "forbidden"
    legal = {p: cup.send({"type": "view"}, p, include=["legal"]).legal for p in ("p0", "new")}
    assert legal == {"p0": [{"type": "withdraw"}], "new": [{"type": "sign_up"}]}
    assert cup.refusal(SignUp(" P0"), "new").code == "name_taken"
    assert Cup(2, open=False).refusal(SignUp(), "new").code == "forbidden"


def test_entropy_from_an_entrant_changes_the_lots():
    def lots(entropy):
        cup = Cup(12, start=False, seeding="lot")
        cup.send(SignUp(entropy=entropy), "ann")
        return cup.send(messages.Start()).events[0]["order"]

    assert lots("a") == lots("a") != lots("b")


@pytest.mark.parametrize(
    ("id", "settings", "cause"),
    [
        ("c" * 49, {}, "at most 48 characters"),
        ("cup", {"game": "chess"}, "No game is called"),
        ("cup", {"table_size": 3}, "cannot be played at tables of 2 to 3"),
        ("cup", {"options": {"rouns": 1}}, "rouns"),
        ("cup", {"format": "knockout", "rounds": 3}, "`rounds` is for Swiss"),
        ("cup", {"game": "thebes", "format": "round_robin", "table_size": 3}, "tables of two"),
        ("cup", {"third_place": True}, "needs a knockout"),
        ("cup", {"format": "league"}, "needs `ends`"),
        ("cup", {"ends": 5}, "are for a league"),
        ("cup", {"groups": 4, "cut": 2}, "need a `cut` of 4"),
        ("cup", {"format": "knockout", "groups": 2}, "play round robins"),
        ("cup", {"format": "double_elimination", "third_place": True}, "needs no `third_place`"),
        (
            "cup",
            {"game": "thebes", "table_size": 3, "best_of": 3},
            "`best_of` is for tables of two",
        ),
        ("cup", {"best_of_final": 3}, "need a knockout"),
        ("cup", {"best_of": 0}, "best_of"),
        ("cup", {"drawn_series": "score"}, "needs a series"),
        ("cup", {"clock": {}}, "`clock` takes"),
        ("cup", {"points": {"draw": 0.5}}, "points.draw"),
    ],
)
def test_bad_settings_are_refused_by_name(id, settings, cause):
    create = {"type": "create", "settings": {"game": "lost_cities", **settings}}
    assert cause in LocalReferee(HANDLER).send(id, create).error.message


def some_command(cup, luck):
    now, players = cup.now, cup.view.players
    tables = [table for played in now.rounds[-2:] for table in played.tables]
    table, who = luck.choice(tables), luck.choice(players)
    moved = [p for t in luck.sample(cup.tables, min(2, len(cup.tables))) for p in t.players]
    luck.shuffle(moved)
    choices = [
        SetResult(table.match_id, "r", [luck.randrange(3) for _ in table.players]),
        Forfeit(table.match_id, luck.choice(table.players or players), "r"),
        Rematch(table.match_id, "r"),
        Reseat([moved[::2], moved[1::2]], "r"),
        Reseat([[who, *luck.choice(cup.tables).players[1:]]], "r"),
        SetResult(table.match_id, "r", [luck.randrange(3), 1], game=luck.randint(1, 3)),
        messages.Recut("r"),
        messages.CheckCut(moved=False),
        Withdraw(who),
        Enter([Entry(luck.choice([who, f"p{len(players)}"]))]),
    ]
    for order in cup.due[:3]:
        seats = order.attempt.players
        absent = luck.sample(seats, luck.randint(0, len(seats)))
        choices.append(Report([Outcome(order.attempt.match_id, "0", "no_show", [], [], absent)]))
    return luck.choice(choices)


@pytest.mark.parametrize(
    "settings",
    [
        {"cut": 4, "third_place": True},
        {"cut": 6, "table_size": 4},
        {"format": "knockout", "table_size": 3},
        {"format": "knockout", "third_place": True},
        {"format": "round_robin", "cut": 2},
        {"format": "double_elimination"},
        {"format": "double_elimination", "best_of": 2, "drawn_series": "extra_game"},
        {"best_of": 3, "rounds": 2, "cut": 4, "third_place": True},
        {"groups": 2, "cut": 3, "best_of_knockout": 3},
        LEAGUE | {"best_of": 2, "cut": 2},
    ],
    ids=str,
)
def test_no_run_of_rulings_breaks_a_tournament_or_its_log(settings):
    for seed in range(8):
        luck = random.Random(seed)
        cup = paired(luck.randint(2 * settings.get("groups", 1), 9), game="carcassonne", **settings)
        while cup.now.waiting_for != "close":
            for _ in range(luck.randrange(5)):
                reply = cup.referee.send("cup", some_command(cup, luck), include=["text"])
                assert reply.ok or reply.error.code != "internal"
            seated = [player for table in cup.now.rounds[-1].tables for player in table.players]
            assert len(seated) == len(set(seated))
            cup.finish(lambda _, luck=luck: luck.randrange(3))
            for table in cup.tables:
                if table.result is None and not table.live:
                    cup.send(Rematch(table.match_id, "it was aborted"))
            if cup.now.waiting_for == "pairing":
                cup.pair()
        cup.send(Close())
        for order in cup.due:
            cup.send(aborted(order.attempt.match_id))
        log = cup.referee.export("cup")
        assert verify(log, handler=HANDLER).ok
        assert Replay(log, HANDLER).view() == cup.view
        assert len(sheets.crosstable(cup.now).rows) == len(cup.view.players)
        assert sheets.board(cup.view).endswith(("the tournament.", "no winner."))


@pytest.mark.parametrize(
    ("options", "limit"), [({}, 1000), ({"turn_limit": 7}, 7), ({"turn_limit": None}, None)]
)
def test_lost_cities_has_a_turn_limit_however_the_tournament_was_created(options, limit):
    cup = paired(2, options=options)
    assert creation(cup.view, cup.now.settings, cup.due[0]).options == {"turn_limit": limit}


def test_a_forfeit_stands_when_the_result_of_those_who_played_on_is_entered():
    cup = paired(3, game="thebes", table_size=3, in_person=True, format="knockout")
    cup.send(Forfeit(FIRST, "p0", "went home"))
    cup.send(SetResult(FIRST, "on a board", [40, 30, 20]))
    table = cup.tables[0]
    assert (table.result.ranks, table.forfeited, table.advancing) == ([3, 1, 2], ["p0"], ["p1"])
    cup.send(SetResult(FIRST, "appeal upheld", [40, 30, 20]))
    assert cup.tables[0].advancing == ["p0"]


@pytest.mark.parametrize("format", ["round_robin", "knockout"])
def test_a_withdrawal_can_be_taken_back_after_entries_have_closed(format):
    cup = paired(4, format=format)
    cup.send(Withdraw("p0", "the wrong name"))
    assert cup.refusal(Enter([Entry("p0"), Entry("new")])).code == "entries_closed"
    cup.send(Enter([Entry("p0")]))
    cup.finish(by_seed)
    cup.pair()
    assert "p0" in cup.table_of("p0").live.players


def test_rulings_on_clocks_are_listed_and_only_the_latest_pause_is_passed_on():
    cup = paired()
    cup.send(messages.Pause("lunch"))
    cup.send(messages.AddTime(FIRST, "p0", 60, "lag"))
    cup.send(messages.Resume("fed", FIRST))
    assert [ruling.kind for ruling in cup.now.rulings] == ["pause", "add_time", "resume"]
    assert clocks.commands(cup.now.rulings) == {
        FIRST: {"ruling-2": protocol.AddTime("p0", 60, "lag"), "ruling-3": protocol.Resume("fed")},
        "t.cup.1.2.1": {"ruling-1": protocol.Pause("lunch")},
    }
    assert cup.refusal(messages.AddTime(FIRST, "p3", 60, "lag")).code == "not_a_player"
    cup.finish()
    assert cup.refusal(messages.Pause("lunch")).code == "not_due"
