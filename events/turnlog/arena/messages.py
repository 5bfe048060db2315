"""All that passes between the referee and a bot's process."""

from typing import Generic, TypeVar

from msgspec import Struct

from turnlog.protocol import View

TableT = TypeVar("TableT")
HandT = TypeVar("HandT")
MoveT = TypeVar("MoveT")
EventT = TypeVar("EventT")


class Question(Struct, Generic[TableT, HandT, MoveT, EventT]):
    """`events` are the history from the place `events_from` on; the process has the rest."""

    view: View[TableT, HandT]
    legal: list[MoveT]
    events_from: int
    events: list[EventT]
    seed: str
    seconds: float


class Answer(Struct):
    """The place of a move in `legal`, or a fault. The first says only that the bot has loaded."""

    move: int = 0
    cpu_seconds: float = 0.0
    fault: str | None = None
    wants_history: bool = False
