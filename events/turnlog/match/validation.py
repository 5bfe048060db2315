"""What must be true of a `Game` before any service takes it on. No match is played here."""

import re
from collections import Counter
from typing import Any, Union

import msgspec
from msgspec import Struct

from turnlog.log import type_of
from turnlog.protocol import MATCH_ACTIONS, MATCH_EVENTS, Action, Event, Help, Look, Timeout
from turnlog.rules import Game, Rules

RESERVED = frozenset({"tournaments", "bots", "gateway"})
"""The other services."""

_is_name = re.compile("[a-z][a-z0-9_]{0,31}").fullmatch


def flaw_in(game: object, registered_as: str | None = None) -> str | None:
    if not isinstance(game, Game):
        return f"it is a {type(game).__name__}, not a `turnlog.Game`"
    return (
        _name_flaw(game.name, registered_as)
        or _shape_flaw(game)
        or _message_flaw("moves", game.moves, Action, (*MATCH_ACTIONS, Look, Help, Timeout))
        or _message_flaw("events", game.events, Event, MATCH_EVENTS)
        or _json_flaw(game)
    )


def _name_flaw(name: object, registered_as: str | None) -> str | None:
    if not (isinstance(name, str) and _is_name(name)):
        return (
            f"its name {name!r} must be 1 to 32 lower-case letters, digits or underscores, "
            "and start with a letter"
        )
    if name in RESERVED:
        return f"the name {name!r} is reserved"
    if registered_as not in (None, name):
        return f"its entry point must have the game's own name, {name!r}"
    return None


def _shape_flaw(game: Game) -> str | None:
    if not (isinstance(game.seats, range) and game.seats and 0 < game.seats[0] <= game.seats[-1]):
        return "`seats` must be a range of player counts, such as range(2, 5) for two to four"
    versions = game.rules.items() if hasattr(game.rules, "items") else ()
    if not (versions and all(type(n) is int and isinstance(r, Rules) for n, r in versions)):
        return "`rules` must map each version to its `Rules`, such as {1: RULES}"
    if not _is_a(game.options, Struct):
        return "`options` must be a msgspec Struct, an empty one if the game has none"
    if not (isinstance(game.title, str) and game.title.strip()):
        return "there is no title"
    if not (isinstance(game.help, str) and game.help.strip()):
        return "there is no help"
    if not game.bots:
        return "`bots` is empty; leave it out to get the random bot"
    return None


def _message_flaw(field: str, kinds: Any, base: type, ours: tuple[Any, ...]) -> str | None:
    if not (isinstance(kinds, tuple | list) and kinds and all(_is_a(k, base) for k in kinds)):
        return f"`{field}` must be a tuple of one or more subclasses of `{base.__name__}`"
    types = Counter(map(type_of, kinds))
    if taken := types.keys() & map(type_of, ours):
        return f"the library has its own use for the types {sorted(taken)}; give another `tag`"
    if twice := [name for name, count in types.items() if count > 1]:
        return f"two of its `{field}` have the type {twice[0]!r}"
    return None


def _json_flaw(game: Game) -> str | None:
    parts: dict[str, Any] = {name: getattr(game, name) for name in ("options", "deal")}
    parts |= {name: getattr(game, name) for name in ("table_view", "hand_view")}
    parts |= {name: Union[tuple(getattr(game, name))] for name in ("moves", "events")}  # noqa: UP007
    for name, kind in parts.items():
        try:
            msgspec.json.schema(kind)
        except (TypeError, NameError) as error:
            return f"`{name}` has no form in JSON: {str(error).splitlines()[-1]}"
    return None


def _is_a(kind: object, base: type) -> bool:
    return isinstance(kind, type) and issubclass(kind, base)
