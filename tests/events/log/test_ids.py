import dataclasses

import pytest

from tests.events.support import DECK, Table, dealt, discard, finished
from turnlog import IllegalMove, load_game, verify


def test_a_command_sent_again_gives_its_first_outcome_with_the_current_view():
    table = dealt()
    first = table.ok(discard("Y2"), "ann", id="x", expect_version=1)
    finished(table)
    again = table.ok(discard("Y2"), "ann", id="x", expect_version=1, include=["view"])
    assert (again.version, again.head, again.events) == (first.version, first.head, first.events)
    assert (first.duplicate, again.duplicate) == (False, True)
    assert again.view.status == "finished"


def test_an_id_used_for_another_command_is_refused():
    table = dealt()
    table.ok({"type": "say", "text": "discard y2 draw deck"}, "ann", id="x")
    assert table.ok({"type": "say", "text": "discard y2 draw deck"}, "ann", id="x").duplicate
    assert table.code(discard("Y3"), "ann", id="x") == "id_reused"
    assert table.code({"type": "say", "text": "discard y3 draw deck"}, "ann", id="x") == "id_reused"


def test_a_create_with_another_deal_is_another_command():
    table = Table()
    create = {"type": "create", "players": ["a", "b"], "options": {"rounds": 1}}
    table.ok(create | {"deal": {"decks": [DECK]}}, id="x")
    assert table.ok(create | {"deal": {"decks": [DECK]}}, id="x").duplicate
    assert table.code(create | {"deal": {"decks": [DECK[::-1]]}}, id="x") == "id_reused"
    assert table.code(create, id="x") == "id_reused"


def test_ids_are_scoped_to_a_player():
    table = dealt()
    table.ok(discard("Y2"), "ann", id="x")
    assert table.ok(discard("Y7"), "bob", id="x").version == 3


def test_a_refusal_is_remembered_for_a_day():
    table = dealt()
    assert table.code(discard("Y7"), "bob", id="early") == "not_your_turn"
    table.ok(discard("Y2"), "ann")
    table.now += 24 * 3600 * 1000 - 1
    again = table.send(discard("Y7"), "bob", id="early")
    assert (again.error.code, again.duplicate) == ("not_your_turn", True)
    assert table.code(discard("Y8"), "bob", id="early") == "id_reused"
    table.now += 1
    table.ok(discard("Y7"), "bob", id="early")


def test_an_unknown_match_is_not_remembered():
    table = Table()
    assert table.code("join", "ann", id="x") == "unknown_match"
    table.create(seats=2).ok("join", "ann", id="x")


@pytest.mark.parametrize("expected", [0, 1, 3])
def test_a_move_made_on_another_version_is_refused(expected):
    table = dealt()
    table.ok(discard("Y2"), "ann")
    assert table.code(discard("Y7"), "bob", expect_version=expected) == "version_conflict"
    table.ok(discard("Y7"), "bob", expect_version=2)


def buggy(error):
    """Lost Cities, but a turn with yellow 3 fails after its first event."""
    game = load_game("lost_cities")
    rules = game.rules[1]

    def decide(table, hidden, seat, move):
        for event in rules.decide(table, hidden, seat, move):
            yield event
            if move.card == "Y3":
                raise error

    return dataclasses.replace(game, rules={1: dataclasses.replace(rules, decide=decide)})


@pytest.mark.parametrize("error", [KeyError("R10"), IllegalMove("R10")])
def test_a_bug_in_the_rules_fails_one_command_and_tells_nothing(error, caplog):
    table = Table(buggy(error))
    table.create(players=["ann", "bob"], options={"rounds": 1}, deal={"decks": [DECK]})
    before = table.view("ann")
    reply = table.send(discard("Y3"), "ann", id="x")
    assert reply.error.code == "internal"
    assert "in decide" in caplog.text or "in append" in caplog.text
    assert "R10" not in reply.error.message + caplog.text
    assert table.view("ann") == before
    table.ok(discard("Y2"), "ann", id="x")
    table.ok("resign", "bob")
    assert verify(table.log()).ok


def test_a_bug_in_the_text_board_leaves_the_move_unplayed():
    table = Table(dataclasses.replace(load_game("lost_cities"), board=lambda view: 1 / 0))
    table.create(players=["ann", "bob"])
    assert table.move(include=["text"]).error.code == "internal"
    assert table.move().version == 2
