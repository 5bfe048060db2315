"""A match as Redis holds it."""

from collections.abc import Sequence

import msgspec
from msgspec import Struct

from turnlog.bus import Bus, Partition, Script
from turnlog.log import Handler, Ledger, Log, Secret, revealed
from turnlog.protocol import JSON_ERRORS, Seal, Unreadable
from turnlog.upkeep.survey import lua, run

_READ = Script(lua("read"))


class Stored(Struct):
    match_id: str
    kind: bytes
    """The type of its log's key."""
    last_id: bytes | None
    records: list[bytes]
    seal: bytes | None
    secret: bytes | None
    view: bytes | None
    refusals: list[bytes]
    archived_head: bytes | None
    deadline: bytes | None

    @property
    def absent(self) -> bool:
        return self.kind == b"none" and (self.secret is None or self.archived_head is not None)

    def log(self) -> Log:
        """Raises `Unreadable` for what a worker would also refuse to serve."""
        if self.kind == b"none":
            raise Unreadable("its log is missing")
        if self.kind != b"stream":
            raise Unreadable("its log is not a stream")
        if not self.records or self.last_id != b"%d-0" % len(self.records):
            raise Unreadable("records were added to its log or taken from it")
        try:
            return Log(self.records, msgspec.json.decode(self.seal or b"null", type=Seal | None))
        except JSON_ERRORS:
            raise Unreadable("its seal is unreadable") from None

    def kept_secret(self) -> Secret | None:
        try:
            return msgspec.json.decode(self.secret or b"", type=Secret)
        except JSON_ERRORS:
            return None


def replayed(handler: Handler, match_id: str, log: Log, secret: Secret | None = None) -> Ledger:
    """Raises `Unreadable`. `secret` is needed only by a match that has not ended."""
    if (secret := revealed(handler, log.records[-1]) or secret) is None:
        raise Unreadable("its secret is missing or unreadable")
    return Ledger.load(handler, match_id, log.records, secret)


async def read_matches(bus: Bus, partition: Partition, match_ids: Sequence[str]) -> list[Stored]:
    keys = [partition.archived, partition.deadlines]
    for match_id in match_ids:
        keys += partition.log(match_id), partition.secret(match_id)
        keys += partition.view(match_id), partition.refused(match_id)
    found = await run(bus, _READ, keys, *match_ids)
    return [Stored(match_id, *facts) for match_id, facts in zip(match_ids, found, strict=True)]
