"""What no move changes, and so all copies of a position share."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, Union

import msgspec
from msgspec.structs import replace

from turnlog.match import load_game, registered_names
from turnlog.protocol import JSON_ERRORS, Action, AnyView, IllegalMove, Refusal, View, malformed
from turnlog.rules import Game

_MOVES_REMEMBERED = 4096


class Setting:
    """The game, its version of the rules, and a view with no table, hand or clock."""

    def __init__(self, game: str | Game, rules_version: int, view: AnyView) -> None:
        self.game = game = load_game(game) if isinstance(game, str) else game
        self.rules_version, self.rules, self.view = rules_version, game.rules[rules_version], view
        self.read_view: Callable[[bytes], AnyView] = _view_reader(game.table_view, game.hand_view)
        self.read_hand = _hand_reader(game.hand_view)
        self.moves, rules = _move_reader(tuple(game.moves)), self.rules
        self.steps = self.moves.sound, rules.decide, rules.follow, rules.evolve

    @classmethod
    def of(cls, game: Game, rules_version: int, view: AnyView) -> "Setting":
        if view.table is None:
            raise Refusal("not_started", f"The match had not started at version {view.version}.")
        bare = replace(view, version=0, to_move=None, scores=[], table=None, clock=None)
        encoded = msgspec.json.encode(replace(bare, seat=None, hand=None))
        return cls(game, rules_version, msgspec.json.decode(encoded, type=View))

    def with_names(self, refusal: Refusal) -> Refusal:
        if isinstance(refusal, IllegalMove) and refusal.seat is not None:
            return IllegalMove(refusal.message.replace("{player}", self.view.players[refusal.seat]))
        return refusal

    def __reduce__(self) -> tuple[type["Setting"], tuple[Any, ...]]:
        """An installed game goes by its name, since its functions need not pickle."""
        name = self.game.name
        installed = name in registered_names() and load_game(name) is self.game
        return Setting, (name if installed else self.game, self.rules_version, self.view)


@lru_cache
def _view_reader(table: Any, hand: Any) -> Callable[[bytes], Any]:
    return msgspec.json.Decoder(View[table, hand]).decode


@lru_cache
def _hand_reader(hand: Any) -> Callable[[bytes], Any]:
    return msgspec.json.Decoder(Union[hand, None]).decode  # noqa: UP007


class _MoveReader:
    """Rules trust a move's types and ranges, which the bus checks as it decodes one."""

    def __init__(self, kinds: tuple[type[Action], ...]) -> None:
        self._decoder = msgspec.json.Decoder(Union[kinds])  # noqa: UP007
        self.sound: dict[int, Action] = {}
        """Moves that have passed, by `id`: hashing one costs a twentieth of a quick game's turn."""

    def read(self, move: Any) -> Action:
        try:
            read: Action = self._decoder.decode(msgspec.json.encode(move))
        except (TypeError, *JSON_ERRORS) as error:
            raise malformed(error, "move", self._decoder.type) from None
        if len(self.sound) >= _MOVES_REMEMBERED:
            self.sound.clear()
        if read == move:
            self.sound[id(move)] = move
        return read


_move_reader = lru_cache(_MoveReader)
