"""All that the log and the worker know of what they serve. A match is one kind, a tournament
another."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, Union

import msgspec

from turnlog.log.hashing import Secret
from turnlog.protocol import (
    JSON_ERRORS,
    Action,
    AnyView,
    Event,
    Help,
    Look,
    Malformed,
    MatchCreated,
    Status,
    Text,
    Timeout,
    Unreadable,
    malformed,
)

Span = tuple[int, int]


class Aggregate(ABC):
    """One match or tournament. Its first event is `MatchCreated` and its last `MatchEnded`."""

    status: Status = "lobby"
    to_move: str | None = None
    players: list[str]
    """Whose lists it appears in."""

    @abstractmethod
    def decide(self, player: str | None, action: Any, at: int) -> Iterable[Event]:
        """Yields events, each applied before the next. Raises `Refusal` only before the first."""

    def decide_signed(self, player: str | None, action: Any, at: int, key: str) -> Iterable[Event]:
        """Stands in for `decide` when `key` has signed the command."""
        return self.decide(player, action, at)

    @abstractmethod
    def apply(self, event: Any, at: int) -> None: ...

    @abstractmethod
    def view(self, version: int) -> AnyView:
        """The public view, as a new object."""

    @abstractmethod
    def text(self, view: AnyView, events: Sequence[Event], legal: Sequence[Action]) -> Text: ...

    def key_of(self, player: str) -> str | None:
        """The public key that must sign this player's next command, if any. For the command that
        creates the log, it is asked afterwards."""
        return None

    def private(self, player: str | None) -> tuple[int | None, Any]:
        """A player's seat and hand."""
        return None, None

    def seat_view(self, version: int, player: str | None) -> AnyView:
        """What one player sees: a value of its own, never the public view with more put in."""
        seat, hand = self.private(player)
        return msgspec.structs.replace(self.view(version), seat=seat, hand=hand)

    def legal(self, player: str | None) -> Sequence[Action]:
        return ()

    def interpret(self, player: str | None, text: str) -> Action:
        """The move that typed text means."""
        raise Malformed("There is no notation here.")

    @property
    def deadline(self) -> int | None:
        """When the worker should send `timeout`."""
        return None

    def unpaid(self, outages: Sequence[Span], at: int) -> list[Span]:
        """The parts of these outages, up to `at`, that a running clock is still owed."""
        return []


class Tagged(msgspec.Struct):
    type: Any = None


class Handler(ABC):
    """A kind of log: its name on the bus, its messages, and how one begins."""

    large_views = False
    """If so, the public view is made once for each commit, and not for each record. A bug in it
    then cannot fail the command that led there."""

    def __init__(
        self, name: str, actions: Iterable[type[Action]], events: Iterable[type[Event]], help: str
    ) -> None:
        self.name = name
        self.help = help
        self.actions: tuple[type[Action], ...] = (*actions, Look, Help, Timeout)
        self.create = next(action for action in self.actions if type_of(action) == "create")
        self.events = tuple(events)
        self._actions = msgspec.json.Decoder(_union(self.actions))
        self._events = msgspec.json.Decoder(_union(self.events))
        self._event_types = {type_of(event) for event in self.events}

    @abstractmethod
    def begin(
        self, match_id: str, secret: Secret | None, created: MatchCreated | None
    ) -> Aggregate:
        """A state before any event. `created` is given when an existing log is read, and the
        secret is None when that log has not revealed it."""

    def conceal(self, create: Any) -> tuple[Action, dict[str, Any] | None]:
        """A `create` as the log shows it, and the deal that goes into the secret."""
        return create, None

    def read_action(self, raw: bytes | msgspec.Raw) -> Action:
        try:
            action: Action = self._actions.decode(raw)
        except JSON_ERRORS as error:
            raise malformed(error, "command", self._actions.type) from None
        return action

    def read_events(self, raws: Iterable[msgspec.Raw]) -> list[Event]:
        """Skips events of a type that it does not know, as every reader must."""
        events = []
        for raw in raws:
            try:
                events.append(self._events.decode(raw))
            except msgspec.ValidationError as error:
                if _type_in(raw) in self._event_types:
                    raise Unreadable(f"an event is malformed: {malformed(error)}") from None
        return events


def type_of(message: type[msgspec.Struct] | msgspec.Struct) -> str:
    return str(message.__struct_config__.tag)


def _type_in(raw: msgspec.Raw) -> str:
    try:
        return str(msgspec.json.decode(raw, type=Tagged).type)
    except msgspec.ValidationError:
        raise Unreadable("an event is not an object") from None


def _union(types: tuple[type, ...]) -> Any:
    return Union[types]  # noqa: UP007
