"""A platform as the chat layer sees it: its limits, and how to write to it."""

from abc import ABC, abstractmethod

from turnlog import TurnlogError
from turnlog_chat.domain.messages import Incoming, Outgoing


class Unreachable(TurnlogError):
    """The bot may not write to that person or channel. The text is logged."""


class Rejected(Unreachable):
    """The platform will not take this message, but might take a plainer one."""


class Busy(TurnlogError):
    """The platform may take the message later, though not within `seconds`. The text is logged."""

    def __init__(self, message: str, seconds: float = 0) -> None:
        super().__init__(message)
        self.seconds = seconds


class Platform(ABC):
    """The sending half of an `Adapter`."""

    name: str
    """Players' ids are `<name>:<Person.id>`. Two bots on one Redis need two names."""
    prefix: str = "!"
    """In a channel, only text that starts with this is meant for the bot."""
    max_text: int = 2000
    """A longer message is split. Text and board count together, by `measure`; pings do not."""
    max_caption: int | None = None
    """The limit for a message with a picture, where that is lower."""
    max_choices: int = 0
    """Choices on one page of a menu. With 0 there are no buttons at all."""
    pictures: bool = False
    ephemeral: bool = False
    """Whether an answer in a channel can be shown to one person alone. A turn then needs no
    private notice, since the public one has a button."""
    logins: bool = True
    """Whether `login` gives a link to the web page. Not where one can take another's id."""
    reach_hint: str = ""
    """What someone must do before the bot can write to them."""

    @abstractmethod
    async def send(self, channel: str, message: Outgoing) -> None:
        """Returns once the platform has the message."""

    @abstractmethod
    async def send_private(self, user: str, message: Outgoing) -> None:
        """The same, to one person."""

    async def answer(self, incoming: Incoming, message: Outgoing) -> None:
        if message.private or incoming.channel is None:
            await self.send_private(incoming.sender.id, message)
        else:
            await self.send(incoming.channel, message)

    def measure(self, text: str) -> int:
        """The length of text as it will be sent. Most platforms count UTF-16 units."""
        return len(text.encode("utf-16-le", "replace")) // 2
