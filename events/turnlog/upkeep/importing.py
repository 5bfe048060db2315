"""Loads finished matches. Nothing is signed again, and the feed is told nothing."""

from collections.abc import Collection
from typing import Literal

from turnlog.bus import DATA, Bus, Partition, damaged
from turnlog.log import Handler, Log, digest
from turnlog.offline import verify
from turnlog.protocol import Refusal, Unreadable
from turnlog.upkeep.change import Change, commit
from turnlog.upkeep.results import Results
from turnlog.upkeep.scratch import Scratch
from turnlog.upkeep.stored import Stored, read_matches, replayed
from turnlog.upkeep.survey import refuse_while_restoring

Outcome = Literal["imported", "present", "brought_back"]


class Importer:
    """Use one for many logs: it reads each results stream only once."""

    def __init__(self, bus: Bus, keys: Collection[str] = ()) -> None:
        self._bus = bus
        self._keys = keys
        self._results: dict[str, Results] = {}
        self._scratch = Scratch()

    async def add(self, log: Log, handler: Handler) -> Outcome:
        """Raises a `Refusal` for a log that fails `verify`, or whose id is another log's."""
        verdict = verify(log, self._keys, handler)
        if not verdict.ok:
            raise Refusal("unverified", f"{log.game}/{log.match_id} fails at {verdict.fault}.")
        match_id, ledger = log.match_id, replayed(handler, log.match_id, log)
        with self._bus.errors():
            await refuse_while_restoring(self._bus)
            partition = await self._bus.partition(log.game, match_id)
            if partition.prefix not in self._results:
                self._results[partition.prefix] = Results(self._bus, partition, self._scratch)
            results = self._results[partition.prefix]
            while True:
                (stored,) = await read_matches(self._bus, partition, [match_id])
                if _is_present(stored, log):
                    return "present"
                await results.catch_up()
                # A result outlives a log that was deleted by hand.
                announced = results.prints.get(match_id)
                if announced not in (None, hash(log.records[-1])):
                    raise _taken(log)
                new = announced is None and stored.archived_head is None
                change = _claim(partition, stored)
                change.add_match(log, ledger)
                if new:
                    change.write("XADD", partition.results, "*", DATA, log.records[-1])
                if await commit(self._bus, [change]) == [True]:
                    return "imported" if new else "brought_back"


def _is_present(stored: Stored, log: Log) -> bool:
    if stored.absent:
        if stored.archived_head not in (None, digest(log.records[-1]).encode()):
            raise _taken(log)
        return False
    try:
        if stored.log().records != log.records:
            raise _taken(log)
    except Unreadable as error:
        raise damaged(log.game, log.match_id, str(error)) from None
    return True


def _claim(partition: Partition, stored: Stored) -> Change:
    change = Change(partition, stored.match_id, 0)
    archived = stored.archived_head is not None
    change.expect(int(archived), "HEXISTS", partition.archived, stored.match_id)
    change.write("HDEL", partition.archived, stored.match_id)
    return change


def _taken(log: Log) -> Refusal:
    return Refusal("match_exists", f"The id {log.game}/{log.match_id} is taken by another match.")
