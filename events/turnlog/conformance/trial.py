"""A match under test, which can be played again up to any version, with another deal or luck."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, cast

import msgspec

from turnlog.conformance.trees import as_json
from turnlog.log import Ledger, Secret
from turnlog.match import Match, MatchHandler
from turnlog.protocol import Action, AnyView, Create, Refusal
from turnlog.rules import Chance, Dice

_read_view = msgspec.json.Decoder(AnyView).decode


class Fault(AssertionError):
    """The game broke a promise."""


def require(promise: object, fault: str) -> None:
    if not promise:
        raise Fault(fault)


@contextmanager
def doing(deed: str) -> Iterator[None]:
    """Turns any exception into a fault that says what was being done."""
    try:
        yield
    except Fault:
        raise
    except Refusal as refusal:
        raise Fault(f"{deed} was refused: {refusal.message}") from refusal
    except Exception as error:
        raise Fault(f"{deed} raised {type(error).__name__}: {error}") from error


def written(move: Action) -> str:
    return msgspec.json.encode(move).decode()


class Luck(Chance):
    """Chance that can be told to turn out otherwise for every label not used so far."""

    __slots__ = ("_fair", "_turned", "_used")

    def __init__(self, fair: Chance) -> None:
        super().__init__(b"otherwise")
        self._fair = fair
        self._used: set[str] = set()
        self._turned = False

    def turn(self) -> None:
        self._turned = True

    def dice(self, label: str) -> Dice:
        if self._turned and label not in self._used:
            return super().dice(label)
        self._used.add(label)
        return self._fair.dice(label)


class _Watched(Secret, frozen=True):
    luck: Luck | None = None

    def chance(self, entropy: Sequence[str]) -> Chance:
        return self.luck or super().chance(entropy)


class Trial:
    """Drives the same ledger as the worker does, but lets the game's exceptions through."""

    def __init__(self, handler: MatchHandler, create: Create, secret: str, deal: Any = None):
        self.handler, self.game = handler, handler.game
        self._create, self._secret = create, secret
        self.luck = Luck(Secret(secret).chance([]))
        self.ledger = Ledger(handler, "trial", _Watched(secret, deal, self.luck))
        self.match = cast(Match, self.ledger.state)
        self.commands: list[tuple[str | None, Action]] = []
        self.records: list[bytes] = []
        with doing("creating the match"):
            self.send(None, create)

    @property
    def version(self) -> int:
        return self.ledger.version

    @property
    def mover(self) -> str:
        assert self.match.to_move is not None
        return self.match.to_move

    def send(self, player: str | None, action: Action) -> None:
        self.records.append(self.ledger.append(f"c{self.version + 1}", player, action, at=0))
        self.commands.append((player, action))

    def again(self, version: int | None = None, deal: Any = None) -> "Trial":
        """A new match with the same commands, up to `version`."""
        trial = Trial(self.handler, self._create, self._secret, deal)
        for player, action in self.commands[1:version]:
            trial.send(player, action)
        return trial

    def refusal(self, player: str, move: Action) -> Refusal | None:
        """Asks the rules without making the move: they refuse only before their first event."""
        with doing(f"deciding {written(move)}"):
            try:
                next(iter(self.match.decide(player, move, 0)), None)
            except Refusal as refusal:
                return refusal
        return None

    def legal(self) -> list[Action]:
        with doing("`legal`"):
            return list(self.match.legal(self.match.to_move))

    def view(self, player: str | None = None) -> AnyView:
        """As it comes from the bus."""
        with doing("making the view"):
            view = self.match.view(self.version)
            view.seat, view.hand = self.match.private(player)
            return _read_view(msgspec.json.encode(view))

    def typed_view(self, player: str | None = None) -> AnyView:
        with doing("reading the view as `table_view` and `hand_view`"):
            return self.game.typed(self.view(player))

    def views(self) -> dict[str, Any]:
        """All that anyone is shown."""
        everyone = (None, *self.match.players)
        return {player or "public": as_json(self.view(player)) for player in everyone}
