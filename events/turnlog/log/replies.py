"""Adds to a reply what its command's `include` asks for. Only here does a hand leave a worker."""

from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec import Raw, Struct

from turnlog.log.envelope import accepting
from turnlog.log.ledger import Ledger
from turnlog.log.projection import public_view
from turnlog.log.signing import Signer
from turnlog.protocol import Command, Event, Reply

_encode = msgspec.json.Encoder().encode
_read_reply = msgspec.json.Decoder(Reply).decode
_NO_EVENTS: Any = Raw(b"[]")


class _Private(Struct, omit_defaults=True):
    """The last fields of a `View`."""

    seat: int
    hand: Any = None


def with_extras(
    reply: Reply,
    command: Command,
    ledger: Ledger,
    signer: Signer | None,
    events: Sequence[Event] = (),
    public: bytes | None = None,
) -> Reply:
    """`public` is the ledger's public view, if that has been made already."""
    include, state, player = command.include, ledger.state, command.player
    if "view" in include:
        view: Any = Raw(_seat_view(public or public_view(ledger), *state.private(player)))
        reply.view = view
    if "legal" in include or "text" in include:
        legal: Any = state.legal(player)
        if "legal" in include:
            reply.legal = legal
        if "text" in include:
            reply.text = state.text(state.seat_view(ledger.version, player), events, legal)
    if "receipt" in include and signer and reply.version and reply.head:
        reply.receipt = signer.receipt(reply.game, ledger.match_id, reply.version, reply.head)
    return reply


def looking(command: Command, ledger: Ledger, signer: Signer | None) -> Reply:
    """The reply to a `view` of the ledger's version."""
    command.include = (*command.include, "view")
    reply = accepting(ledger.handler.name, command, ledger.version, ledger.head, _NO_EVENTS)
    return with_extras(reply, command, ledger, signer, ledger.events)


def completed(bare: bytes, command: Command, ledger: Ledger, signer: Signer | None) -> Reply:
    """`with_extras`, for a reply that was encoded without them."""
    reply = _read_reply(bare)
    events = ledger.handler.read_events(Raw(_encode(event)) for event in reply.events or ())
    return with_extras(reply, command, ledger, signer, events)


def _seat_view(public: bytes, seat: int | None, hand: Any) -> bytes:
    """`Aggregate.seat_view`, encoded, without encoding the table a second time."""
    return public if seat is None else b"%b,%b" % (public[:-1], _encode(_Private(seat, hand))[1:])
