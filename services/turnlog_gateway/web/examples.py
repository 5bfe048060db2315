"""Example bodies for the OpenAPI document. Every route that takes a body needs some."""

from collections.abc import Callable, Sequence
from typing import Any

from turnlog import LocalReferee, load_game

Bodies = dict[str, dict[str, Any]]
"""By what each one does."""


def examples_of(route: str, games: Sequence[str]) -> dict[str, Any]:
    bodies = _BODIES[route](games)
    return {
        f"example_{number}": {"summary": summary, "value": body}
        for number, (summary, body) in enumerate(bodies.items(), 1)
    }


def _new_matches(games: Sequence[str]) -> Bodies:
    clock = {"seconds": 300, "increment": 5}
    return {
        "Ann against a bot": {"players": ["ann", "bot:random"], "check_in": 600},
        "Two open seats, with a clock": {"seats": 2, "clock": clock},
    }


def _moves(games: Sequence[str]) -> Bodies:
    """The first legal move of a made-up match of each game."""
    bodies: Bodies = {}
    for game in map(load_game, games):
        referee, players = LocalReferee(game, seed=1), [str(n) for n in range(game.seats[0])]
        referee.send("example", {"type": "create", "players": players})
        player = referee.view("example").to_move
        look = referee.send("example", {"type": "view"}, player=player, include=["legal", "text"])
        if look.legal and look.text:
            bodies[f"{game.title}: as text"] = {"move": look.text.moves[0]}
            bodies[f"{game.title}: as `legal` lists it"] = {"move": look.legal[0]}
    return bodies


def _commands(games: Sequence[str]) -> Bodies:
    return {
        "See the board as text": {"command": {"type": "view"}, "include": ["text"]},
        "Resign": {"command": {"type": "resign"}},
        "Call it off, as the operator": {"command": {"type": "abort", "reason": "A test"}},
    }


def _tournament_commands(games: Sequence[str]) -> Bodies:
    create = {
        "type": "create",
        "settings": {"game": games[0], "title": "Autumn Cup", "format": "swiss", "rounds": 3},
        "entrants": [{"name": "Robbie", "player": "bot:random"}],
    }
    return {
        "Create it, as the operator": {"command": create},
        "Sign up": {"command": {"type": "sign_up", "name": "Ann"}},
        "Start it, as the operator": {"command": {"type": "start"}},
        "Withdraw": {"command": {"type": "withdraw"}},
    }


_CODE = "the 40 hex digits at the end of the link"

_BODIES: dict[str, Callable[[Sequence[str]], Bodies]] = {
    "create_match": _new_matches,
    "join_match": lambda _: {"With entropy for the deal": {"entropy": "random text of your own"}},
    "make_move": _moves,
    "seek_match": lambda _: {"Ten minutes each": {"clock": {"seconds": 600}}, "No clock": {}},
    "ask_for_rematch": lambda _: {"And check in": {}},
    "decline_match": lambda _: {"As the token's player": {}},
    "abort_match": lambda _: {"As its creator": {}},
    "send_command": _commands,
    "send_tournament_command": _tournament_commands,
    "sign_up": lambda _: {"With an invitation": {"name": "Ann Lee", "invite": _CODE}},
    "preview_invitation": lambda _: {"From a link": {"invite": _CODE}},
    "sign_in": lambda _: {"From a link": {"code": _CODE}},
    "preview_login": lambda _: {"From a link": {"code": _CODE}},
    "issue_token": lambda _: {
        "For a player": {"player": "ann", "label": "Ann's phone"},
        "For an operator": {"operator": True},
    },
}
