import pytest

from tests.events.support import DECK, Table, dealt, discard, finished
from turnlog import verify


def kinds(reply):
    return [event["type"] for event in reply.events]


def test_a_match_with_all_seats_filled_starts_at_once():
    reply = Table().ok({"type": "create", "players": ["ann", "bob"]}, include=["view"])
    assert kinds(reply)[:2] == ["match_created", "match_started"]
    assert (reply.version, reply.view.status, reply.view.to_move) == (1, "playing", "ann")


def test_a_lobby_starts_when_its_last_seat_fills():
    table = Table().create("ann", players=["ann"], seats=2)
    assert table.code(discard("R5"), "ann") == "not_started"
    assert kinds(table.ok("join", "bob"))[:2] == ["player_joined", "match_started"]
    assert table.view().players == ["ann", "bob"]
    assert table.code("join", "cy") == "match_started"
    assert table.code("leave", "bob") == "match_started"


def test_leaving_a_lobby_frees_the_seat():
    table = Table().create(seats=2)
    table.ok("join", "ann")
    assert table.code("join", "ann") == "already_joined"
    assert table.code("leave", "bob") == "not_a_player"
    table.ok("leave", "ann")
    table.ok("join", "bob")
    table.ok("join", "ann")
    assert table.view().players == ["bob", "ann"]


def test_a_reserved_seat_stays_reserved_until_its_player_checks_in():
    table = Table().create("ann", players=["ann", "bob"], check_in=60)
    assert table.code("join", "cy") == "match_full"
    table.ok("join", "bob")
    table.ok("leave", "bob")
    assert table.code("join", "cy") == "match_full"
    table.ok("join", "ann")
    assert (table.view().status, table.view().awaiting) == ("lobby", ["bob"])
    table.ok("join", "bob")
    assert (table.view().status, table.view().players) == ("playing", ["ann", "bob"])


def test_a_missed_check_in_aborts_the_match_and_names_who_was_absent():
    table = Table().create(players=["ann", "bob"], check_in=60)
    table.ok("join", "ann")
    table.now += 59_999
    assert table.code("timeout") == "not_due"
    table.now += 1
    assert table.code("join", "bob") == "out_of_time"
    (ended,) = table.ok("timeout").events
    assert (ended["reason"], ended["absent"], ended["winners"]) == ("no_show", ["bob"], [])
    assert table.view().status == "aborted"
    assert verify(table.log()).ok


def test_an_abandoned_lobby_expires_after_a_week():
    table = Table().create(seats=2)
    table.now += 7 * 24 * 3600 * 1000 - 1
    assert table.code("timeout") == "not_due"
    table.now += 1
    assert table.ok("timeout").events[0]["reason"] == "expired"


def test_joining_with_another_commitment_is_refused():
    table = Table().create(seats=2)
    assert table.code({"type": "join", "commitment": "0" * 64}, "ann") == "wrong_commitment"
    table.ok({"type": "join", "commitment": table.view().commitment}, "ann")


def test_entropy_changes_the_deal():
    def hand(entropy):
        table = Table().create(players=["ann"], seats=2)
        table.ok({"type": "join", "entropy": entropy}, "bob")
        return table.view("ann").hand

    assert hand("x") == hand("x") != hand("y")


@pytest.mark.parametrize(
    ("match_id", "fields"),
    [
        ("m", {"players": ["ann", "bob"]}),
        ("m", {"seats": 2, "options": {"rounds": 1}, "deal": {"decks": [DECK]}}),
        ("m", {"seats": 2, "imported_from": "bga"}),
        ("t.cup.1", {"seats": 2}),
    ],
)
def test_some_matches_only_the_operator_may_create(match_id, fields):
    table = Table(match_id=match_id)
    assert table.code({"type": "create", **fields}, "ann") == "forbidden"
    table.create(**fields)


@pytest.mark.parametrize(
    "command",
    [
        "abort",
        "pause",
        "resume",
        "timeout",
        {"type": "forfeit", "who": "bob"},
        {"type": "add_time", "who": "ann", "seconds": 60},
        {"type": "outage", "spans": [[0, 2_000_000]]},
    ],
)
def test_a_player_may_not_send_the_operators_commands(command):
    table = dealt(clock={"seconds": 60})
    table.now += 1000
    assert table.code(command, "ann") == "forbidden"


def test_only_its_creator_or_the_operator_may_abort_a_lobby():
    table = Table().create("ann", players=["ann", "bob"], check_in=60)
    assert table.code("abort", "bob") == "forbidden"
    assert table.ok("abort", "ann").events[0]["reason"] == "aborted"


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"players": ["ann"]}, "Give `seats`"),
        ({"players": ["a", "b", "c"]}, "for 2 players, not 3"),
        ({"players": ["a", "b", "c"], "seats": 2}, "3 players for 2 seats"),
        ({"players": ["bot:random", "bot:random"]}, "bot:random:2"),
        ({"players": ["a", "b\n"]}, "control character"),
        ({"players": ["a", "x" * 129]}, "the limit is 128"),
        ({"options": {"round": 1}}, "unknown field `round` in `options`"),
        ({"options": {"rounds": 1.5}}, "`options.rounds`"),
        ({"clock": {}}, "either `seconds`"),
        ({"clock": {"move_seconds": 5, "increment": 1}}, "increment"),
        ({"clock": {"move_seconds": 5, "max_seconds": 9}}, "needs an increment"),
        ({"clock": {"seconds": 9, "increment": 1, "max_seconds": 8}}, "is below the time"),
        ({"labels": {"é": "x"}}, "label's name"),
        ({"options": {"rounds": 1}, "deal": {"decks": [DECK[1:]]}}, "eck"),
    ],
)
def test_a_bad_create_is_refused_with_its_cause(fields, cause):
    table = Table()
    error = table.send({"type": "create", **fields}).error
    assert error.code == "malformed"
    assert cause in error.message
    assert table.send("view").error.code == "unknown_match"


def test_only_the_seat_to_move_may_move():
    table = dealt()
    assert table.code(discard("Y7"), "bob") == "not_your_turn"
    assert table.code(discard("Y2"), "cy") == "not_a_player"
    assert table.code(discard("Y2")) == "not_a_player"
    assert table.code({"type": "create"}) == "match_exists"


def test_resigning_loses_whatever_the_score_and_ends_the_match():
    table = dealt()
    table.ok("resign", "bob")
    view = table.view()
    assert (view.status, view.winners, view.ranks) == ("finished", ["ann"], [1, 2])
    for command in (discard("Y2"), "resign", "join"):
        assert table.code(command, "ann") == "match_over"
    assert table.code("abort") == "match_over"


def test_at_a_larger_table_those_who_drop_out_rank_last_the_first_of_them_lowest():
    table = Table("carcassonne").create(players=["a", "b", "c", "d"])
    table.ok("resign", "a")
    assert table.code("resign", "a") == "not_a_player"
    table.ok({"type": "forfeit", "who": "c"})
    assert (table.view().to_move, table.view().retired) == ("b", ["a", "c"])
    table.ok("resign", "b")
    assert table.view().ranks == [4, 2, 3, 1]
    assert verify(table.log()).ok


@pytest.mark.parametrize("ending", [("abort", None), ("resign", "ann")])
def test_a_fixed_deal_is_in_the_log_only_once_the_match_has_ended(ending):
    table = dealt()
    first = table.log().record(1)
    assert "deal" not in first.command
    assert first.event("match_created")["fixed_deal"]
    assert b"R10" not in table.log().dump()
    assert table.ok(*ending).events[-1]["deal"] == {"decks": [DECK]}
    assert verify(table.log()).deal == "fixed"


def test_a_typed_move_is_recorded_parsed_and_as_said():
    table = dealt()
    table.ok({"type": "say", "text": "Discard  y2 draw deck"}, "ann")
    record = table.log().record(2)
    assert (record.command, record.said) == (discard("Y2"), "Discard  y2 draw deck")
    assert table.code({"type": "say", "text": "x" * 501}, "bob") == "malformed"
    assert verify(finished(table).log()).ok


def test_view_gives_a_hand_only_to_its_owner_at_any_version():
    table = dealt()
    first = table.view("ann")
    table.ok(discard("Y2"), "ann")
    assert table.view().hand is None
    assert table.view("cy") == table.view()
    assert table.view("ann").hand != first.hand
    assert table.ok({"type": "view", "version": 1}, "ann").view == first
    assert table.code({"type": "view", "version": 3}) == "unknown_version"


def test_help_needs_no_match():
    assert "discard" in Table().ok("help").help


def test_names_in_any_script_are_kept_as_they_are():
    names = ["👩‍👩‍👧 Zoë", 'می‌خواهم "\\']
    table = finished(Table().create(players=names, options={"rounds": 1}))
    assert verify(table.log()).result.players == names


def test_players_cannot_make_a_log_grow_for_ever(monkeypatch):
    monkeypatch.setattr("turnlog.log.referee.LONGEST_LOG", 4)
    table = Table().create(players=["ann", "bob"], check_in=60)
    for command in ("join", "leave", "join"):
        table.ok(command, "ann")
    assert table.code("leave", "ann") == "too_long"
    table.ok("join", "bob")
    assert table.move().error.code == "too_long"
    assert table.ok("resign", "ann", include=["view"]).view.winners == ["bob"]
