"""The wire format of server-sent events."""

from collections.abc import AsyncGenerator

import msgspec

Source = AsyncGenerator[bytes]


def event(data: object, id: object = None, name: str | None = None) -> bytes:
    head = ("" if id is None else f"id: {id}\n") + (f"event: {name}\n" if name else "")
    return b"%sdata: %s\n\n" % (head.encode(), msgspec.json.encode(data))


def bookmark(id: object) -> bytes:
    """Moves the reader's `Last-Event-ID` on without an event."""
    return f"id: {id}\n\n".encode()
