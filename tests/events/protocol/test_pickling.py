"""Errors and messages cross process pools."""

import pickle

import pytest

import turnlog
import turnlog_chat
from tests.events.bus.support import CREATE, GAME
from turnlog import IllegalMove, LocalReferee, Refusal, Replay, TurnlogError, verify
from turnlog.conformance.trial import Fault

PUBLIC = [getattr(module, name) for module in (turnlog, turnlog_chat) for name in module.__all__]
ERRORS = [kind for kind in PUBLIC if isinstance(kind, type) and issubclass(kind, TurnlogError)]


def again(value):
    return pickle.loads(pickle.dumps(value))


@pytest.mark.parametrize("kind", [*ERRORS, Fault])
def test_an_error_comes_back_whole(kind):
    error = Refusal("busy", "Not now.") if kind is Refusal else kind("Not now.")
    copy = again(error)
    assert (type(copy), str(copy), vars(copy)) == (kind, "Not now.", vars(error))


def test_an_illegal_move_keeps_its_seat_and_code():
    copy = again(IllegalMove("No.", seat=1))
    assert (copy.seat, copy.code, copy.message) == (1, "illegal_move", "No.")


def test_every_message_of_a_match_comes_back_equal():
    referee, everything = LocalReferee(GAME, seed=1), ["view", "legal", "text", "receipt"]
    created = referee.send("m", CREATE, include=everything)
    look = referee.send("m", {"type": "view"}, player="ann", include=everything)
    refused = referee.send("m", {"type": "resign"}, player="eve")
    referee.play_out("m", {"ann": "random", "bob": "random"})
    log, game = referee.export("m"), turnlog.load_game(GAME)
    values = [created, look, refused, log, log.record(-1), verify(log), Replay(log).view()]
    values += [game.typed(look.view), game.typed_moves(look.legal), turnlog.Command("1", "m", {})]
    assert again(values) == values
