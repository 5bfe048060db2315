"""Makes moves that are nearly right, for a game of which nothing is known but its messages."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

import msgspec

from turnlog.conformance.trees import Path, as_json, changed, leaves
from turnlog.match import MatchHandler
from turnlog.protocol import Action, Malformed
from turnlog.rules import Dice

_ODD_VALUES: tuple[Any, ...] = (None, True, False, -1, 0, 10**6, "", "?", [])


class Strays:
    """Draws on the moves that a match has seen, and on the values that their types name."""

    def __init__(self, handler: MatchHandler, moves: Iterable[Action]) -> None:
        self._handler = handler
        self._moves = [as_json(move) for move in moves]
        self._seen: defaultdict[Path, list[Any]] = defaultdict(list)
        for move in self._moves:
            for path, value in _parts(move):
                self._seen[move["type"], *path].append(value)
        schemas = msgspec.json.schema_components(handler.game.moves)[1]
        named = [value for path, value in leaves(schemas) if path[-2:-1] == ("enum",)]
        self._named = named or list(_ODD_VALUES)

    def near(self, legal: Sequence[Action], tries: int, dice: Dice) -> list[Action]:
        """Well-formed moves that are not among `legal`."""
        listed = {msgspec.json.encode(move) for move in legal}
        found: dict[bytes, Action] = {}
        for _ in range(tries):
            if self._moves and dice.below(5) == 0:
                stray = dice.choice(self._moves)
            else:
                stray = self._altered(as_json(dice.choice(legal)), dice)
            with suppress(Malformed):
                move = self._handler.read_action(msgspec.json.encode(stray))
                found[msgspec.json.encode(move)] = move
        return [move for encoded, move in found.items() if encoded not in listed]

    def _altered(self, move: dict[str, Any], dice: Dice) -> Any:
        kind, parts = move["type"], _parts(move)
        # A field at its default is left out of a move, so another move has to suggest it.
        parts += [(key[1:], None) for key in self._seen if key[0] == kind and key[1] not in move]
        parts = [(path, old) for path, old in parts if path[0] in move or len(path) == 1]
        if not parts:
            return move
        path, old = dice.choice(parts)
        seen = self._seen.get((kind, *path)) or [old]
        close = [old - 1, old + 1] if type(old) is int else self._named
        values = dice.choice([seen, seen, close, close, _ODD_VALUES])
        return changed(move, {path: dice.choice(values)})


def _parts(move: dict[str, Any]) -> list[tuple[Path, Any]]:
    """Each field whole, and each leaf within one."""
    fields: dict[Path, Any] = {(name,): value for name, value in move.items()}
    return [part for part in (fields | dict(leaves(move))).items() if part[0] != ("type",)]
