"""A referee for board games that other software talks to by messages.

The names in `__all__` are the public Python interface. Other modules serve turnlog's own
services, and may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from turnlog.bus import Client
    from turnlog.log import Log, Signer
    from turnlog.match import counted, game_names, listed, load_game
    from turnlog.offline import LocalReferee, Position, Replay, Verdict, check_receipt, verify
    from turnlog.protocol.errors import (
        Ambiguous,
        IllegalMove,
        Malformed,
        NoReply,
        Refusal,
        TurnlogError,
        Unavailable,
        Unreadable,
    )
    from turnlog.protocol.limits import plain
    from turnlog.protocol.messages import (
        Action,
        Command,
        Event,
        Receipt,
        Record,
        Reply,
        Signed,
        View,
    )
    from turnlog.rules.chance import Chance, Dice
    from turnlog.rules.game import ForeignMatch, Game, Importer, Rules, Step, best_of, random_bot
    from turnlog.rules.thinking import Budget, asks_for

__all__ = [
    "Action",
    "Ambiguous",
    "Budget",
    "Chance",
    "Client",
    "Command",
    "Dice",
    "Event",
    "ForeignMatch",
    "Game",
    "IllegalMove",
    "Importer",
    "LocalReferee",
    "Log",
    "Malformed",
    "NoReply",
    "Position",
    "Receipt",
    "Record",
    "Refusal",
    "Replay",
    "Reply",
    "Rules",
    "Signed",
    "Signer",
    "Step",
    "TurnlogError",
    "Unavailable",
    "Unreadable",
    "Verdict",
    "View",
    "asks_for",
    "best_of",
    "check_receipt",
    "counted",
    "game_names",
    "listed",
    "load_game",
    "plain",
    "random_bot",
    "verify",
]

# Cheapest first. Imported on demand, so that rules and offline checks never load Redis.
_HOMES = ("protocol", "rules", "log", "match", "offline", "bus")


def __getattr__(name: str) -> Any:
    if name in __all__:
        for home in _HOMES:
            if found := getattr(import_module(f"turnlog.{home}"), name, None):
                return found
    raise AttributeError(f"module 'turnlog' has no attribute {name!r}")
