"""Steps through a log, with no Redis."""

from collections.abc import Iterator
from contextlib import contextmanager

import msgspec

from turnlog.log import Handler, Ledger, Log, revealed
from turnlog.match import match_handler
from turnlog.protocol import AnyView, Refusal, Text, TurnlogError, Unreadable


class Replay:
    """A match at any version. Hands show only if the log has ended and so revealed its secret.

    It follows the events and trusts them; `verify` is what checks them.
    """

    def __init__(self, log: Log, handler: Handler | None = None) -> None:
        self._log = log
        self._handler = handler or match_handler(log.game)
        try:
            self._secret = revealed(self._handler, log.records[-1])
        except Unreadable:
            self._secret = None
        self._ledger = Ledger(self._handler, log.match_id, self._secret)

    def __len__(self) -> int:
        return len(self._log.records)

    @property
    def shows_hands(self) -> bool:
        return self._secret is not None

    def view(self, version: int | None = None, player: str | None = None) -> AnyView:
        """The view as the bus would give it. Going forward costs only the records between."""
        with self._trusting():
            view = msgspec.json.encode(self._view(version, player))
            return msgspec.json.decode(view, type=AnyView)

    def text(self, version: int | None = None, player: str | None = None) -> Text:
        with self._trusting():
            view = self._view(version, player)
            state = self._ledger.state
            return state.text(view, self._ledger.events, state.legal(player))

    @contextmanager
    def _trusting(self) -> Iterator[None]:
        """Events that were never decided can add up to a state that the rules cannot show."""
        try:
            yield
        except TurnlogError:
            raise
        except Exception as error:
            where = f"record {self._ledger.version} or before"
            raise Unreadable(f"The log is damaged at {where}: its events do not fit.") from error

    def _view(self, version: int | None, player: str | None) -> AnyView:
        version = len(self) if version is None else version
        if not 1 <= version <= len(self):
            raise Refusal("unknown_version", f"The log has versions 1 to {len(self)}.")
        if version < self._ledger.version:
            self._ledger = Ledger(self._handler, self._ledger.match_id, self._secret)
        try:
            for record in self._log.records[self._ledger.version : version]:
                self._ledger.read(record)
        except Unreadable as error:
            self._ledger = Ledger(self._handler, self._ledger.match_id, self._secret)
            raise Unreadable(f"The log is damaged at {error}.") from None
        return self._ledger.state.seat_view(version, player)
