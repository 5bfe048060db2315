"""Lets a `Reader` give archived matches as it gave them before, from history's copies."""

import asyncio
import logging
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Hashable
from typing import Any, Protocol

from turnlog.bus.keys import DATA, SEAL, Entry
from turnlog.log import Handler, Ledger, Log, canonical, digest, public_view, revealed
from turnlog.protocol import Refusal, Unavailable
from turnlog.runtime import Warnings

_RECORDS_KEPT = 60_000
"""More than the longest log has."""

Handlers = Callable[[str], Handler]
"""A game's name -> its handler. It must pickle, if replays run in another process."""

logger = logging.getLogger("turnlog.history")


class NoHistory(Unavailable):
    """The database is not down: no history service has made it."""


class Copies(Protocol):
    """A `History`."""

    async def log(self, game: str, match_id: str) -> Log | None: ...
    async def close(self) -> None: ...


async def _in_thread(key: Hashable, job: Callable[..., bytes], *args: Any) -> bytes:
    return await asyncio.to_thread(job, *args)


class Archive:
    """Calls `open_history` only once a match is asked for, since SQL is slow to load. `make` runs
    a job off the event loop, and may cache its result under the key.

    Raises a `Refusal` with the code `archived` if history has no copy, and with `unavailable` if
    it does not answer.
    """

    def __init__(
        self,
        open_history: Callable[[], Copies],
        handlers: Handlers,
        make: Callable[..., Awaitable[bytes]] = _in_thread,
    ) -> None:
        self._open, self._handlers, self._make = open_history, handlers, make
        self._history: Copies | None = None
        self._logs: OrderedDict[str, Log] = OrderedDict()
        """By head. A download or a stream reads its log in many portions."""
        self._warnings = Warnings(logger, "An archived match")

    async def close(self) -> None:
        if self._history:
            await self._history.close()

    async def view(self, game: str, match_id: str, head: str) -> bytes:
        log = await self.log(game, match_id, head)
        return await self._make((_last_view, head), _last_view, self._handlers, log)

    async def entries(
        self, game: str, match_id: str, head: str, after: int, limit: int | None
    ) -> list[Entry]:
        """As the log's stream had them."""
        log = await self.log(game, match_id, head)
        records = enumerate(log.records[after : after + limit if limit else None], after + 1)
        entries = [(b"%d-0" % version, {DATA: record}) for version, record in records]
        if log.seal and entries and after + len(entries) == len(log.records):
            entries[-1][1][SEAL] = canonical(log.seal)
        return entries

    async def log(self, game: str, match_id: str, head: str) -> Log:
        """`head` is what Redis noted. After a restore, history may hold another log of that id."""
        log = self._logs.pop(head, None) or await self._copy(game, match_id)
        if log is None or digest(log.records[-1]) != head:
            raise Refusal(
                "archived",
                f"{game}/{match_id} has ended and was moved to the archive, and history has no "
                "copy. `turnlog history rebuild --archive DIR` gives it one.",
            )
        self._logs[head] = log
        while sum(len(each.records) for each in self._logs.values()) > _RECORDS_KEPT:
            self._logs.popitem(last=False)
        return log

    async def _copy(self, game: str, match_id: str) -> Log | None:
        self._history = self._history or self._open()
        try:
            return await self._history.log(game, match_id)
        except NoHistory:
            return None
        except Unavailable as error:
            # Its text names the database's address, which is for the operator alone.
            self._warnings.warn(error)
            late = f"{game}/{match_id} is archived, and history does not answer. Try again soon."
            raise Refusal("unavailable", late) from None


def _last_view(handlers: Handlers, log: Log) -> bytes:
    handler = handlers(log.game)
    secret = revealed(handler, log.records[-1])
    return public_view(Ledger.load(handler, log.match_id, log.records, secret))
