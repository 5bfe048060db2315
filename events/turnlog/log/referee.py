"""Answers one match's commands, each id once: with a new record, a view or a refusal.

It does no I/O. What a store must save gathers in `unsaved`, and what it must fetch is asked for
with `HistoryNeeded`.
"""

from collections.abc import Callable, Iterable, Sequence

import msgspec
from msgspec import Struct

from turnlog.log.aggregate import Handler, Span
from turnlog.log.authorship import check_claim, forgery
from turnlog.log.envelope import accepting, refusing
from turnlog.log.hashing import Secret, digest, new_secret
from turnlog.log.ledger import Ledger, command_key, events_in, read_line
from turnlog.log.projection import Listing, listing_of, public_view
from turnlog.log.refusals import REFUSAL_MS, Refusals, Refused, fingerprint
from turnlog.log.replies import looking, with_extras
from turnlog.log.signing import Signer
from turnlog.protocol import (
    ENDED,
    Abort,
    Command,
    Help,
    Join,
    Look,
    Outage,
    Refusal,
    Reply,
    Resign,
    Say,
    Seal,
    Timeout,
    check_length,
    internal,
    log_bug,
)

LONGEST_LOG = 50_000
"""Players could go on for ever, and a worker that takes over must load the whole log."""

_encode = msgspec.json.Encoder().encode
_FINITE = (Join, Resign, Abort)


class HistoryNeeded(Exception):
    """Pass these saved records to `Referee.recall`, then give the same command again."""

    def __init__(self, first: int, last: int) -> None:
        self.first, self.last = first, last


class Unsaved(Struct):
    records: list[bytes] = []
    refusals: list[Refused] = []
    view: bytes | None = None
    seal: Seal | None = None


class Referee:
    def __init__(
        self,
        handler: Handler,
        match_id: str,
        signer: Signer | None,
        make_secret: Callable[[], str] = new_secret,
    ) -> None:
        self.handler = handler
        self.match_id = match_id
        self.secret: Secret | None = None
        self.creator: str | None = None
        self.listing: Listing | None = None
        self.saved = 0
        """How many records the store holds."""
        self.unsaved = Unsaved()
        self._signer = signer
        self._make_secret = make_secret
        self._ledger: Ledger | None = None
        self._refusals = Refusals()
        self._recalled: dict[int, bytes] = {}

    @property
    def version(self) -> int:
        return self.saved + len(self.unsaved.records)

    @property
    def ledger(self) -> Ledger:
        if self._ledger is None:
            self._ledger = self._replayed(self.version)
        return self._ledger

    def ledger_at(self, version: int) -> Ledger:
        return self.ledger if version == self.version else self._replayed(version)

    def at_hand(self, version: int) -> Ledger | None:
        """The ledger at that version, if it needs no replay."""
        return self._ledger if version == self.version else None

    def knows(self, command: Command) -> bool:
        """Whether its id has had an answer that is remembered."""
        key = command_key(command.player, command.id)
        return key in self._refusals or key in self.ledger.accepted

    def load(self, ledger: Ledger, refused: Iterable[Refused] = ()) -> None:
        """Takes up the ledger of all saved records. Raises `Unreadable`."""
        self.secret, self.creator, self.saved = ledger.secret, ledger.creator, ledger.version
        for record in self.unsaved.records:
            ledger.read(record)
        self._ledger, self.listing = ledger, listing_of(ledger)
        for refusal in refused:
            self._refusals.add(refusal)

    def recall(self, first: int, records: Iterable[bytes]) -> None:
        self._recalled.update(enumerate(records, first))

    def project(self) -> None:
        """Call before saving. Makes the public view, if `Handler.large_views` put that off."""
        if self.unsaved.records and self.unsaved.view is None:
            ledger = self.ledger
            try:
                self.unsaved.view = public_view(ledger)
            except Exception as error:
                log_bug(f"{self.handler.name}/{self.match_id} keeps its earlier view", error)

    def mark_saved(self) -> None:
        self.saved, self.unsaved = self.version, Unsaved()
        self._recalled.clear()

    def answer(
        self,
        command: Command,
        at: int,
        outages: Sequence[Span] = (),
        instead: Refusal | None = None,
    ) -> bytes:
        """The encoded reply. A bug in the rules fails this command and changes nothing.

        `instead` stands in for any refusal that would have to be remembered, and is not.
        """
        unsaved = self.unsaved
        before = len(unsaved.records), unsaved.view, unsaved.seal, self.listing
        try:
            try:
                return _encode(self._answer(command, at, outages, instead))
            except Refusal as refusal:
                if len(unsaved.records) > before[0]:
                    raise
                return _encode(refusing(self.handler.name, command, refusal))
        except HistoryNeeded:
            raise
        except Exception as error:
            bug = internal(f"{self.handler.name}/{self.match_id}", error)
            kept, unsaved.view, unsaved.seal, self.listing = before
            del unsaved.records[kept:]
            self._ledger = None
            return _encode(refusing(self.handler.name, command, bug))

    def _answer(
        self, command: Command, at: int, outages: Sequence[Span], instead: Refusal | None
    ) -> Reply:
        action = command.command
        if type(action) is Help:
            return accepting(self.handler.name, command, help=self.handler.help)
        if self.listing is None:
            return self._create(command, at)
        ledger = self.ledger
        if type(action) is Look:
            return self._look(command, action.version or ledger.version)
        required = command.player and ledger.state.key_of(command.player)
        if required or command.signed:
            self._authenticate(command, required)
        key = command_key(command.player, command.id)
        if key in ledger.accepted:
            return self._accepted_again(command, ledger.accepted[key])
        if (refused := self._refusals.get(key)) and at < refused.at + REFUSAL_MS:
            return self._refused_again(command, refused)
        if outages and (spans := ledger.state.unpaid(outages, at)):
            self._publish(ledger, ledger.append(f"outage-{ledger.head}", None, Outage(spans), at))
        try:
            record = self._play(ledger, command, at)
        except Refusal as refusal:
            if instead:
                return refusing(self.handler.name, command, instead)
            return self._refused(command, refusal, key, at)
        return self._accepted(ledger, command, record)

    def _authenticate(self, command: Command, required: str | None) -> None:
        """Lets only a player's own commands get as far as their ids, stale ones included."""
        check_claim(command, required)
        ledger, seen = self.ledger, command.expect_version
        if seen is None and type(command.command) is self.handler.create:
            seen = 0
        if seen is None or seen > ledger.version:
            raise _conflict(ledger.version, seen)
        if seen == ledger.version:
            if refusal := forgery(self.handler, command, ledger.head):
                raise refusal
            return
        line = read_line(*self._records(seen + 1, seen + 1))
        if refusal := forgery(self.handler, command, line.prev):
            raise refusal if self.knows(command) or not seen else _conflict(ledger.version, seen)
        if line.signed == command.signed and line.command_id != command.id:
            raise _conflict(ledger.version, seen)  # Anyone can copy a signature from the log.

    def _create(self, command: Command, at: int) -> Reply:
        if type(command.command) is not self.handler.create:
            raise Refusal(
                "unknown_match", f"There is no match {self.handler.name}/{self.match_id}."
            )
        _check_version(command, 0, 0)
        check_claim(command, None)
        if command.signed and (refusal := forgery(self.handler, command, None)):
            raise refusal
        action, deal = self.handler.conceal(command.command)
        self.secret, self.creator = Secret(self._make_secret(), deal), command.player
        ledger = self._ledger = Ledger(self.handler, self.match_id, self.secret)
        signed, via = command.signed, command.via
        record = ledger.append(command.id, command.player, action, at, None, signed, via)
        check_claim(command, command.player and ledger.state.key_of(command.player))
        return self._accepted(ledger, command, record)

    def _play(self, ledger: Ledger, command: Command, at: int) -> bytes:
        action, said, signed = command.command, None, command.signed
        if type(action) is self.handler.create:
            raise Refusal("match_exists", f"{self.handler.name}/{self.match_id} exists already.")
        _check_version(command, ledger.version if signed else ledger.settled, ledger.version)
        if ledger.version >= LONGEST_LOG and command.player and type(action) not in _FINITE:
            raise Refusal("too_long", f"The log has {LONGEST_LOG} records. Resign, or abort it.")
        if type(action) is Say:
            said = action.text
            check_length("text", said)
            action = ledger.state.interpret(command.player, said)
        return ledger.append(command.id, command.player, action, at, said, signed, command.via)

    def _publish(self, ledger: Ledger, record: bytes) -> None:
        """Queues a record with its read models."""
        unsaved = self.unsaved
        unsaved.records.append(record)
        unsaved.view = None if self.handler.large_views else public_view(ledger)
        self.listing = listing_of(ledger)
        if self.listing.status in ENDED and self._signer and ledger.head:
            unsaved.seal = self._signer.seal(ledger.head)

    def _accepted(self, ledger: Ledger, command: Command, record: bytes) -> Reply:
        self._publish(ledger, record)
        game, events = self.handler.name, ledger.encoded_events
        reply = accepting(game, command, ledger.version, ledger.head, events)
        return with_extras(reply, command, ledger, self._signer, ledger.events, self.unsaved.view)

    def _refused(self, command: Command, refusal: Refusal, key: str, at: int) -> Reply:
        reply = with_extras(
            refusing(self.handler.name, command, refusal), command, self.ledger, None
        )
        if type(command.command) is not Timeout and reply.error:
            refused = Refused(key, fingerprint(command.command), at, reply.error)
            self._refusals.add(refused)
            self.unsaved.refusals.append(refused)
        return reply

    def _look(self, command: Command, version: int) -> Reply:
        if version > self.version:
            raise Refusal("unknown_version", f"The match is only at version {self.version}.")
        return looking(command, self.ledger_at(version), self._signer)

    def _accepted_again(self, command: Command, version: int) -> Reply:
        (record,) = self._records(version, version)
        line, action = read_line(record), command.command
        deal = fixed = self.secret and self.secret.deal
        if type(action) is self.handler.create:
            action, deal = self.handler.conceal(action)
        recorded = self.handler.read_action(line.command)
        if deal != fixed or action not in (recorded, line.said is not None and Say(line.said)):
            raise _reused(command)
        reply = accepting(self.handler.name, command, version, digest(record), line.events)
        reply.duplicate = True
        return with_extras(reply, command, self.ledger, self._signer, events_in(self.handler, line))

    def _refused_again(self, command: Command, refused: Refused) -> Reply:
        if refused.command != fingerprint(command.command):
            raise _reused(command)
        reply = refusing(self.handler.name, command, refused.error)
        reply.duplicate = True
        return with_extras(reply, command, self.ledger, None)

    def _replayed(self, version: int) -> Ledger:
        return Ledger.load(self.handler, self.match_id, self._records(1, version), self.secret)

    def _records(self, first: int, last: int) -> list[bytes]:
        stored = range(first, min(last, self.saved) + 1)
        if any(version not in self._recalled for version in stored):
            raise HistoryNeeded(stored[0], stored[-1])
        fresh = self.unsaved.records[max(0, first - self.saved - 1) : max(0, last - self.saved)]
        return [self._recalled[version] for version in stored] + fresh


def _check_version(command: Command, oldest: int, current: int) -> None:
    # Records that only gave back time do not make a player's picture of the match stale.
    expected = command.expect_version
    if expected is not None and not oldest <= expected <= current:
        raise _conflict(current, expected)


def _conflict(current: int, expected: int | None) -> Refusal:
    why = ". A signed command needs `expect_version`" if expected is None else f", not {expected}"
    return Refusal("version_conflict", f"The match is at version {current}{why}.")


def _reused(command: Command) -> Refusal:
    return Refusal("id_reused", f"The id {command.id} was already used for another command.")
