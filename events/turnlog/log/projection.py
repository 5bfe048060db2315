"""The read models that follow from a log: its public view, and its place in the lists."""

import msgspec
from msgspec import Struct

from turnlog.log.ledger import Ledger
from turnlog.protocol import Status

_encode = msgspec.json.Encoder().encode


class Listing(Struct, frozen=True):
    """All that the read models need of a match, besides its view."""

    status: Status
    players: tuple[str, ...]
    created_at: int
    deadline: int | None


def listing_of(ledger: Ledger) -> Listing:
    state = ledger.state
    return Listing(state.status, tuple(state.players), ledger.created_at, state.deadline)


def public_view(ledger: Ledger) -> bytes:
    """What anyone may see. It is bytes, so that nothing can put a hand into it afterwards."""
    return _encode(ledger.state.view(ledger.version))
