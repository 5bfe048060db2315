"""A command as its record will hold it, which is what a player signs.

The signer works this out alone: on the server's word, the server could choose the move.
"""

from typing import Any

import msgspec

from turnlog.log import Handler
from turnlog.protocol import Action, AnyView, Refusal, check_length
from turnlog.rules import Game


def recorded_form(handler: Handler, action: Any) -> Action:
    """Raises `Malformed`."""
    action = handler.read_action(msgspec.json.encode(action))
    return handler.conceal(action)[0] if type(action) is handler.create else action


def meaning(game: Game, text: str, view: AnyView, player: str) -> Action:
    """The move that a player's typed text means in their view. Raises `Refusal`."""
    check_length("text", text)
    if view.status == "lobby":
        raise Refusal("not_started", "The match has not started yet.")
    if view.status != "playing":
        raise Refusal("match_over", "The match is over.")
    if player not in view.players:
        raise Refusal("not_a_player", f"{player} is not playing in this match.")
    if player != view.to_move:
        raise Refusal("not_your_turn", f"It is {view.to_move}'s turn.")
    return game.parse(text, game.typed(view))
