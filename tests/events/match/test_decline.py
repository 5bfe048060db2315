"""Saying no to a reserved seat, and what a lobby's view tells of its terms."""

import pytest
from msgspec import UNSET

from tests.events.support import Table
from turnlog import verify
from turnlog.match import status_line

DECLINE = {"type": "leave", "decline": True}


def invited(match_id="m", host="ann", **fields):
    return Table("thebes", match_id).create(
        host, players=["ann", "bob", "cy"], check_in=60, **fields
    )


@pytest.mark.parametrize("checked_in", [False, True])
def test_declining_calls_the_match_off_and_names_only_who_declined(checked_in):
    table = invited()
    if checked_in:
        table.ok("join", "bob")
    said = table.ok(DECLINE, "bob", include=["text"]).text.sentences
    view = table.view()
    assert (view.status, view.reason, view.awaiting) == ("aborted", "declined", ["bob"])
    assert said == [status_line(view)] == ["The match is called off: bob declined."]
    verdict = verify(table.log())
    assert (verdict.ok, verdict.ignored, verdict.result.absent) == (True, [], ["bob"])


def test_only_a_reserved_seat_can_be_declined_and_only_in_time():
    table = invited(seats=4)
    table.ok("join", "eve")
    assert [table.code(DECLINE, who) for who in ("eve", "zed", None)] == ["not_a_player"] * 3
    table.now += 60_000
    assert table.code(DECLINE, "bob") == "out_of_time"
    assert Table().create(players=["ann"], seats=2).code(DECLINE, "ann") == "not_a_player"
    assert Table().create(players=["ann", "bob"]).code(DECLINE, "bob") == "match_started"


def test_neither_a_tournaments_player_nor_a_forfeited_one_can_call_a_match_off():
    assert invited("t.cup.1.1.1", None).code(DECLINE, "bob") == "forbidden"
    table = invited()
    table.ok({"type": "forfeit", "who": "bob"})
    assert table.code(DECLINE, "bob") == "not_a_player"


def test_a_plain_leave_is_recorded_as_it_always_was():
    table = invited()
    table.ok("join", "bob")
    table.ok({"type": "leave", "decline": False}, "bob")
    assert table.log().record(3).command == {"type": "leave"}


def test_a_lobbys_deadline_follows_a_pause_and_ends_with_the_lobby():
    table = invited(clock={"move_seconds": 90})
    assert (table.view().deadline, table.view().time_control.move_seconds) == (1_060_000, 90)
    table.ok("pause")
    assert table.view().deadline is UNSET
    table.now += 5000
    table.ok("resume")
    assert table.view().deadline == 1_065_000
    for player in ("ann", "bob", "cy"):
        table.ok("join", player)
    assert table.view().deadline is UNSET
    assert invited().view().time_control is UNSET
