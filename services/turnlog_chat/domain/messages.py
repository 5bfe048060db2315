"""What passes between a platform and the chat layer."""

from typing import Any

from msgspec import Struct


class Person(Struct, frozen=True):
    """`id` is the platform's stable id. `handle` is what others type after `@` to invite them."""

    id: str
    name: str
    handle: str | None = None


class Incoming(Struct, frozen=True, kw_only=True):
    """A typed message, or the press of a button."""

    id: str
    """The same each time the platform delivers it, and unique for this sender and channel."""
    sender: Person
    channel: str | None
    """None in a private chat with the bot."""
    text: str = ""
    button: str | None = None
    """The `data` of the button that was pressed."""
    mentioned: tuple[Person, ...] = ()
    """People whom the platform itself identified, and who are left out of `text`."""
    sent_at: float | None = None
    """In Unix seconds. Give it if the platform keeps messages while the bot is down."""
    context: Any = None
    """The adapter's own, for `Adapter.answer`. None when a message is resumed after a restart."""


class Button(Struct, frozen=True):
    """`label` has at most 80 characters, and `data` at most 64 of ASCII."""

    label: str
    data: str


class Outgoing(Struct, frozen=True, kw_only=True):
    """One message, to be shown in the order of its fields. Text is plain, never markup."""

    pings: tuple[Person, ...] = ()
    """The only people to notify: at most five."""
    text: str = ""
    board: str = ""
    """Text that needs a fixed-width font."""
    picture: bytes | None = None
    """A PNG."""
    choices: tuple[Button, ...] = ()
    """The answers to one question: at most `Adapter.max_choices`."""
    buttons: tuple[Button, ...] = ()
    """At most five, below the choices."""
    private: bool = False
    """Nobody but the one person may see it."""
    replaces: bool = False
    """It may take the place of the private message whose button was pressed."""
    link: str = ""
    """An address of the bot's own within `text`. It must not be escaped."""
    picture_as_text: str = ""
    """Not to be shown: it becomes the `board` if the picture is rejected."""
