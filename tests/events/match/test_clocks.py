import json

from tests.events.support import Table, dealt, discard, forged
from turnlog import verify
from turnlog.log import Signer


def left(table):
    return table.view().clock.remaining_ms


def after_outage(table, spans, command, player=None, **envelope):
    raw = {"id": str(table.now), "match_id": "m", "player": player, "command": command, **envelope}
    return json.loads(table.referee.handle(json.dumps(raw).encode(), spans))


def test_a_budget_runs_down_and_gains_its_increment():
    table = dealt(clock={"seconds": 60, "increment": 2})
    table.now += 10_000
    assert table.move().events[-1] == {"type": "clock_pressed", "seat": 0, "remaining_ms": 52_000}
    table.now += 1_500
    table.move()
    assert left(table) == [52_000, 60_500]
    assert table.view().clock.deadline == table.now + 52_000


def test_an_increment_stops_at_its_cap_and_takes_away_no_added_time():
    table = dealt(clock={"seconds": 60, "increment": 20, "max_seconds": 70})
    for thought in (1_000, 15_000):
        table.now += thought
        table.move()
    assert left(table) == [70_000, 65_000]
    table.ok({"type": "add_time", "who": "ann", "seconds": 100})
    table.now += 1_000
    table.move()
    assert left(table) == [169_000, 65_000]
    table.ok("resign", "bob")
    assert verify(table.referee.export("m")).ok


def test_a_clock_with_no_cap_is_logged_as_it_always_was():
    log = dealt(clock={"seconds": 60, "increment": 2}).referee.export("m")
    assert json.loads(log.records[0])["events"][0]["clock"] == {"seconds": 60, "increment": 2}


def test_a_limit_for_each_move_starts_afresh():
    table = dealt(clock={"move_seconds": 30})
    for _ in range(4):
        table.now += 29_999
        assert table.move().ok
    assert left(table) == [30_000, 30_000]


def test_clocks_start_only_when_all_have_checked_in():
    table = Table().create(players=["ann", "bob"], check_in=60, clock={"seconds": 10})
    table.ok("join", "ann")
    table.now += 50_000
    table.ok("join", "bob")
    assert table.view().clock.deadline == table.now + 10_000


def test_a_move_just_in_time_beats_the_timeout_behind_it():
    table = dealt(clock={"seconds": 60})
    table.now += 59_999
    table.ok(discard("Y2"), "ann")
    table.now += 1
    assert table.code("timeout") == "not_due"


def test_a_late_move_loses_even_if_it_comes_before_the_timeout():
    table = dealt(clock={"seconds": 60})
    table.now += 60_000
    assert table.code(discard("Y2"), "ann") == "out_of_time"
    table.ok("timeout")
    assert (table.view().winners, table.view().reason, left(table)) == (
        ["bob"],
        "timeout",
        [0, 60_000],
    )
    assert verify(table.log()).ok


def test_at_a_larger_table_the_next_clock_starts_when_one_runs_out():
    table = Table("carcassonne").create(players=["a", "b", "c"], clock={"seconds": 60})
    table.now += 61_000
    table.ok("timeout")
    view = table.view()
    assert (view.to_move, view.retired, view.clock.deadline) == ("b", ["a"], table.now + 60_000)


def test_resigning_out_of_turn_costs_the_mover_no_time_and_gives_none():
    table = Table("carcassonne").create(players=["a", "b", "c"], clock={"seconds": 60})
    deadline = table.view().clock.deadline
    table.now += 5_000
    table.ok("resign", "c")
    assert table.view().clock.deadline == deadline


def test_a_pause_stops_the_clock_and_the_moves():
    table = dealt(clock={"seconds": 60})
    table.now += 10_000
    table.ok("pause")
    table.now += 1_000_000
    assert table.code("timeout") == "not_due"
    assert table.code(discard("Y2"), "ann") == "paused"
    assert table.ok("view", "ann", include=["legal"]).legal == []
    table.ok({"type": "add_time", "who": "bob", "seconds": 5})
    table.ok("resume")
    assert table.code("resume") == "not_paused"
    table.now += 1_000
    table.ok(discard("Y2"), "ann")
    assert left(table) == [49_000, 65_000]


def test_a_match_without_a_clock_cannot_be_paused():
    assert dealt().code("pause") == "no_clock"


def test_an_outage_is_given_back_once_and_does_not_make_a_move_stale():
    table = dealt(clock={"seconds": 60})
    outage = [(table.now + 10_000, table.now + 110_000)]
    table.now += 115_000
    assert not after_outage(table, outage, {"type": "timeout"})["ok"]
    assert table.log().record(2).events == [{"type": "time_credited", "seat": 0, "ms": 100_000}]
    table.now += 1_000
    assert after_outage(table, outage, discard("Y2"), "ann", expect_version=1)["version"] == 3
    assert left(table) == [44_000, 60_000]
    table.ok("resign", "bob")
    assert verify(table.log()).credited_ms == 100_000


def test_a_move_sent_during_an_outage_costs_neither_player_the_downtime():
    table = dealt(clock={"seconds": 60})
    outage = [(table.now + 10_000, table.now + 210_000)]
    table.now += 100_000
    assert after_outage(table, outage, discard("Y2"), "ann")["ok"]
    table.now += 111_000
    assert after_outage(table, outage, discard("Y7"), "bob")["ok"]
    assert left(table) == [50_000, 59_000]


def test_an_outage_does_not_save_a_player_whose_time_had_run_out_before_it():
    table = dealt(clock={"seconds": 60})
    outage = [(table.now + 60_100, table.now + 200_000)]
    table.now += 200_000
    assert after_outage(table, outage, {"type": "timeout"})["ok"]


def test_an_outage_lengthens_a_check_in():
    table = Table().create(players=["ann", "bob"], check_in=60)
    outage = [(table.now, table.now + 100_000)]
    table.now += 159_000
    assert after_outage(table, outage, {"type": "join"}, "ann")["ok"]


def test_verify_recomputes_the_clocks():
    table = dealt(clock={"seconds": 60})
    table.now += 5_000
    table.move()
    table.now += 60_000
    table.ok("timeout")

    def fault(change):
        return verify(forged(table.log(), Signer(), change)).fault

    generous = fault(lambda records: records[1]["events"][-1].update(remaining_ms=60_000))
    assert (generous.record, "remaining_ms 60000" in generous.reason) == (2, True)
    early = fault(lambda records: records[2].update(at=records[2]["at"] - 1))
    assert (early.record, "No deadline has passed" in early.reason) == (3, True)
