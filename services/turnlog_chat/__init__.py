"""Play in a chat. `Chat` knows no platform and no game; an `Adapter` joins it to a platform."""

from turnlog_chat.adapter import Adapter, Unreachable
from turnlog_chat.chat import Chat
from turnlog_chat.messages import Button, Incoming, Outgoing, Person

__all__ = ["Adapter", "Button", "Chat", "Incoming", "Outgoing", "Person", "Unreachable"]
