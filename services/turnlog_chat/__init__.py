"""Play in a chat. `Chat` knows no platform and no game; an `Adapter` joins it to a platform."""

from turnlog_chat.chat import Adapter, Chat
from turnlog_chat.domain.messages import Button, Incoming, Outgoing, Person
from turnlog_chat.domain.platform import Busy, Rejected, Unreachable

__all__ = [
    "Adapter",
    "Busy",
    "Button",
    "Chat",
    "Incoming",
    "Outgoing",
    "Person",
    "Rejected",
    "Unreachable",
]
