"""What a receiver gets, in the form of Standard Webhooks."""

from datetime import UTC, datetime
from hashlib import sha256
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from turnlog.history import Result

EVENTS = ("match_ended", "tournament_ended", "turn", "deadline_near")

_LAST_SECOND = datetime(9999, 12, 31, 23, 59, 59, tzinfo=UTC).timestamp()
"""An imported log may give any time."""


class Call(Struct):
    """The data of `turn` and `deadline_near`."""

    game: str
    match_id: str
    player: str
    version: int
    deadline: int | None


class Message(NamedTuple):
    id: str
    type: str
    at: int
    data: Any

    def body(self) -> bytes:
        seconds = min(max(self.at / 1000, 0), _LAST_SECOND)
        time = datetime.fromtimestamp(seconds, UTC).isoformat(timespec="milliseconds")
        stamp = time.replace("+00:00", "Z")
        return msgspec.json.encode({"type": self.type, "timestamp": stamp, "data": self.data})


def message(event: str, at: int, data: Call | Result, *also: str) -> Message:
    """`also` tells apart several messages of one type about one version."""
    subject = msgspec.json.encode([event, data.game, data.match_id, data.version, *also])
    # A hash, since a match's id may hold the full stop that parts the fields of a signature.
    return Message(f"msg_{sha256(subject).hexdigest()[:32]}", event, at, data)
