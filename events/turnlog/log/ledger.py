"""A hash-chained log and the state that it adds up to."""

from collections.abc import Iterable
from hashlib import sha256
from typing import Any

import msgspec
from msgspec import Raw, Struct

from turnlog.log.aggregate import Aggregate, Handler, type_of
from turnlog.log.hashing import Secret, canonical
from turnlog.protocol import (
    FORMAT_VERSION,
    JSON_ERRORS,
    Event,
    MatchCreated,
    MatchEnded,
    Outage,
    Refusal,
    Signed,
    Status,
    Unreadable,
    malformed,
)


class Line(Struct, omit_defaults=True, kw_only=True, gc=False):
    """A record with its command and events still encoded.

    The fields are in alphabetical order, so that encoding one gives RFC 8785 form unsorted.
    """

    at: int
    command: Raw
    command_id: str
    events: Raw
    game: str
    match_id: str
    player: str | None
    prev: str | None
    said: str | None = None
    signed: Signed | None = None
    status: Status
    to_move: str | None
    version: int
    via: str | None = None


_encode = msgspec.json.Encoder().encode
_read_line = msgspec.json.Decoder(Line).decode
_split = msgspec.json.Decoder(list[Raw]).decode
_OUTAGE = f'"type":"{type_of(Outage)}"}}'.encode()


def read_line(record: bytes) -> Line:
    try:
        return _read_line(record)
    except JSON_ERRORS as error:
        raise Unreadable(f"it is not a record: {malformed(error)}".rstrip(".")) from None


def is_outage(line: Line) -> bool:
    return bytes(line.command).endswith(_OUTAGE)


def events_in(handler: Handler, line: Line) -> list[Event]:
    try:
        return handler.read_events(_split(line.events))
    except JSON_ERRORS as error:
        raise Unreadable(f"its events are malformed: {malformed(error)}".rstrip(".")) from None


def creation(handler: Handler, first: Line) -> MatchCreated:
    created = next(iter(events_in(handler, first)), None)
    if not isinstance(created, MatchCreated):
        raise Unreadable("the log does not begin with `match_created`")
    if created.format_version != FORMAT_VERSION:
        raise Unreadable(
            f"it is in log format {created.format_version}, and this installation reads "
            f"format {FORMAT_VERSION}; upgrade it"
        )
    return created


def revealed(handler: Handler, last: bytes) -> Secret | None:
    """The secret in a log's last record, if that record ends the match."""
    for event in events_in(handler, read_line(last)):
        if isinstance(event, MatchEnded):
            return Secret(event.secret, event.deal)
    return None


def command_key(player: str | None, command_id: str) -> str:
    # Neither part can hold a line break, and a player's name cannot be empty.
    return f"{player or ''}\n{command_id}"


class Ledger:
    """Grows by deciding commands (`append`) or by reading stored records (`read`).

    After any exception but a `Refusal` from `append`, the state is half changed: throw it away.
    """

    state: Aggregate

    def __init__(
        self,
        handler: Handler,
        match_id: str,
        secret: Secret | None,
        created: MatchCreated | None = None,
    ) -> None:
        self.handler = handler
        self.match_id = match_id
        self.secret = secret
        self.state = handler.begin(match_id, secret, created)
        self.version = 0
        self.head: str | None = None
        self.at = 0
        self.created_at = 0
        self.creator: str | None = None
        self.settled = 0
        """The last version that did more than give back time for an outage."""
        self.events: list[Event] = []
        self.encoded_events = Raw(b"[]")
        self.accepted: dict[str, int] = {}
        """The version that each `command_key` made."""

    @classmethod
    def load(
        cls, handler: Handler, match_id: str, records: Iterable[bytes], secret: Secret | None
    ) -> "Ledger":
        """Raises `Unreadable`, naming the record, if the log is damaged."""
        ledger = cls(handler, match_id, secret)
        for record in records:
            ledger.read(record)
        return ledger

    def read(self, record: bytes) -> None:
        """Applies a stored record's events. It checks the chain, but not the rules."""
        try:
            self._read(record)
        except Unreadable as error:
            raise Unreadable(f"record {self.version + 1}: {error}") from None
        except Exception as error:
            # The error's own text could name a hidden card.
            raise Unreadable(
                f"record {self.version + 1}: its events do not fit the match"
            ) from error

    def _read(self, record: bytes) -> None:
        line = read_line(record)
        if (line.game, line.match_id) != (self.handler.name, self.match_id):
            raise Unreadable("it belongs to another match")
        if line.version != self.version + 1 or line.prev != self.head:
            raise Unreadable("it does not follow from the record before it")
        if self.version == 0:
            created = creation(self.handler, line)
            secret = self.secret
            if secret and secret.commitment(line.game, line.match_id) != created.commitment:
                raise Unreadable("the match's secret does not fit its commitment")
            self.state = self.handler.begin(self.match_id, secret, created)
        events = events_in(self.handler, line)
        for event in events:
            self.state.apply(event, line.at)
        self._advance(line, record, events, is_outage(line))

    def append(
        self,
        command_id: str,
        player: str | None,
        action: Any,
        at: int,
        said: str | None = None,
        signed: Signed | None = None,
        via: str | None = None,
    ) -> bytes:
        """Decides a command and returns its record. Its caller checks `signed`."""
        state = self.state
        if at < self.at:
            at = self.at
        events: list[Event] = []
        try:
            for event in (
                state.decide(player, action, at)
                if signed is None
                else state.decide_signed(player, action, at, signed.key)
            ):
                events.append(event)
                state.apply(event, at)
        except Refusal as refusal:
            if events:
                raise RuntimeError("the rules refused a command after its first event") from refusal
            raise
        line = Line(
            at=at,
            command=Raw(canonical(action)),
            command_id=command_id,
            events=Raw(canonical(events)),
            game=self.handler.name,
            match_id=self.match_id,
            player=player,
            prev=self.head,
            said=said,
            signed=signed,
            status=state.status,
            to_move=state.to_move,
            version=self.version + 1,
            via=via,
        )
        record = _encode(line)
        self._advance(line, record, events, type(action) is Outage)
        return record

    def _advance(self, line: Line, record: bytes, events: list[Event], outage: bool) -> None:
        self.version = version = line.version
        self.head = sha256(record).hexdigest()
        self.at = line.at
        self.events, self.encoded_events = events, line.events
        self.accepted[command_key(line.player, line.command_id)] = version
        if version == 1:
            self.created_at, self.creator = line.at, line.player
        if not outage:
            self.settled = version
