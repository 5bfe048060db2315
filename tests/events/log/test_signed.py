"""What the referee makes of signed commands, and of seats that have a key."""

import msgspec
import pytest

from turnlog import LocalReferee, verify
from turnlog.log import Signer

GAME, ANN, EVE = "lost_cities", Signer(), Signer()
RESIGN = {"type": "resign"}


class Table:
    """Ann's seat has a key, and Bob's has none."""

    def __init__(self, **create):
        self.now = 1000
        self.referee = LocalReferee(GAME, seed=1, now=lambda: self.now)
        create = {"type": "create", "players": ["ann", "bob"], **create}
        self.referee.send("m", create | {"keys": [ANN.public_key, None]}).unwrap()

    def look(self, player="ann"):
        return self.referee.send("m", {"type": "view"}, player=player, include=["legal"])

    def envelope(self, command, key=ANN, player="ann"):
        look = self.look()
        signed = key.sign(GAME, "m", player, look.head, command)
        return {
            "command": command,
            "player": player,
            "expect_version": look.version,
            "signed": signed,
        }

    def send(self, envelope, **changes):
        return self.referee.send("m", **envelope | changes)


def code(reply):
    return reply.error and reply.error.code


def test_a_record_keeps_the_signature_and_the_view_shows_the_keys():
    table = Table()
    move = table.envelope(table.look().legal[0])
    assert table.send(move).view is None
    table.send({"command": table.look("bob").legal[0], "player": "bob"}).unwrap()
    assert table.look().view.keys == [ANN.public_key, None]
    table.referee.send("m", {"type": "forfeit", "who": "ann"}).unwrap()
    log = table.referee.export("m")
    assert [log.record(n).signed for n in (1, 2, 3, 4)] == [None, move["signed"], None, None]
    assert b"signed" not in log.records[2] and log.record(4).player is None
    verdict = verify(log)
    assert verdict.ok and not verdict.ignored


def test_a_stranger_can_neither_act_nor_use_up_an_id_nor_pass_for_a_repeat():
    table = Table()
    first = table.envelope(table.look().legal[0])
    table.send(first).unwrap()
    own = table.envelope(RESIGN)
    forged = msgspec.structs.replace(own["signed"], signature="0" * 128)
    attempts = [
        (own | {"signed": None}, "bad_signature"),
        (own | {"signed": None, "expect_version": 1}, "bad_signature"),
        (table.envelope(RESIGN, EVE), "bad_signature"),
        (own | {"signed": forged}, "bad_signature"),
        (own | {"signed": first["signed"]}, "bad_signature"),
        (table.envelope({"type": "say", "text": "d R5"}), "bad_signature"),
        (own | {"signed": forged, "expect_version": 1}, "version_conflict"),
        (own | {"signed": forged, "expect_version": 9}, "version_conflict"),
        (own | {"expect_version": None}, "version_conflict"),
        (first, "version_conflict"),
    ]
    assert [code(table.send(each, id="x")) for each, _ in attempts] == [c for _, c in attempts]
    assert not table.send(own, id="x").unwrap().duplicate
    assert table.send(own, id="x").unwrap().duplicate
    for attempt, _ in attempts:
        reply = table.send(attempt, id="x")
        assert not (reply.ok or reply.duplicate)


def test_an_outage_makes_a_signature_stale_and_that_refusal_is_remembered():
    table = Table(clock={"seconds": 60})
    move = table.envelope(table.look().legal[0]) | {"id": "x"}
    table.now = 9000
    raw = msgspec.json.encode(move | {"match_id": "m"})
    assert b"version_conflict" in table.referee.handle(raw, [(2000, 5000)])
    again = table.envelope(move["command"])
    assert code(table.send(again, id="x")) == "version_conflict"
    assert table.send(again, id="y").version == 3


def test_a_creator_signs_for_their_own_seat_and_may_repeat_it():
    referee = LocalReferee(GAME)
    create = {"type": "create", "players": ["ann"], "seats": 2, "keys": [ANN.public_key]}
    for signed in (None, ANN.sign(GAME, "other", "ann", None, create)):
        assert code(referee.send("m", create, player="ann", signed=signed)) == "bad_signature"
    signed = ANN.sign(GAME, "m", "ann", None, create)
    replies = [referee.send("m", create, player="ann", id="c", signed=signed) for _ in "12"]
    assert [reply.unwrap().duplicate for reply in replies] == [False, True]


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ([ANN.public_key], "each of `players`"),
        ([None, None, ANN.public_key], "open seat"),
        ([ANN.public_key.upper(), None], "lower-case"),
        (["01" + "00" * 31, None], "weak"),
    ],
)
def test_keys_that_could_not_work_are_refused(keys, cause):
    create = {"type": "create", "players": ["ann", "bob"], "seats": 3, "keys": keys}
    assert cause in LocalReferee("carcassonne").send("m", create).error.message
