"""What the operator may do to a check-in."""

import pytest

from turnlog import LocalReferee, verify


class Lobby:
    def __init__(self, game="thebes", players="abc"):
        self.time = 0
        self.referee = LocalReferee(game, seed=1, now=lambda: self.time)
        self.send("create", players=list(players), check_in=60, clock={"seconds": 100})

    def send(self, type, player=None, **fields):
        reply = self.referee.send("m", {"type": type, **fields}, player=player, include=["text"])
        return reply.error.code if reply.error else None

    @property
    def view(self):
        return self.referee.view("m")


@pytest.mark.parametrize("game", ["thebes", "carcassonne"])
@pytest.mark.parametrize("gone", "abc")
@pytest.mark.parametrize("joined", [0, 1, 2])
def test_the_others_start_without_one_who_is_forfeited(game, gone, joined):
    lobby, others = Lobby(game), [player for player in "abc" if player != gone]
    steps = [("join", player, {}) for player in others]
    steps.insert(joined, ("forfeit", None, {"who": gone}))
    for type, player, fields in steps:
        assert lobby.view.status == "lobby" and lobby.send(type, player, **fields) is None
    assert lobby.view.to_move in others and lobby.view.retired == [gone]
    lobby.send("resign", others[0])
    assert lobby.view.winners == others[1:] and verify(lobby.referee.export("m")).ok


def test_a_forfeit_must_leave_two():
    assert Lobby(players="ab").send("forfeit", who="a") == "not_started"


def test_a_pause_stops_the_check_in():
    lobby = Lobby()
    lobby.time = 50_000
    assert lobby.send("pause") is None
    lobby.time = 500_000
    assert lobby.send("timeout") == "not_due" and lobby.send("resume") is None
    lobby.time = 509_999
    assert lobby.send("timeout") == "not_due"
    lobby.time = 510_000
    assert lobby.send("timeout") is None and verify(lobby.referee.export("m")).ok


def test_a_match_that_starts_during_a_pause_starts_paused():
    lobby = Lobby(players="ab")
    lobby.send("pause")
    lobby.time = 500_000
    assert [lobby.send("join", player) for player in "ab"] == [None, None]
    assert lobby.view.clock.paused and lobby.send("resume") is None
    assert lobby.view.clock.deadline == 600_000


def test_only_the_operator_ends_a_check_in_early():
    lobby = Lobby()
    lobby.send("join", "a")
    assert lobby.send("end_check_in", "a") == "forbidden" and lobby.send("end_check_in") is None
    assert verify(lobby.referee.export("m")).result.absent == ["b", "c"]
