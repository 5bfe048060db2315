"""A backup's format: JSON Lines, from a header to a trailer that holds their checksum."""

from collections.abc import Iterator
from hashlib import sha256
from typing import Annotated, BinaryIO, Literal

import msgspec
from msgspec import UNSET, Meta, Raw, Struct, UnsetType

from turnlog.log import MAX_FILE_BYTES, Secret
from turnlog.protocol import JSON_ERRORS, SLUG, Seal, Unreadable, malformed
from turnlog.runtime import MAX_PARTITIONS

VERSION = 1

Slug = Annotated[str, Meta(pattern=rf"^{SLUG}\Z")]
StreamId = Annotated[str, Meta(pattern=r"^[0-9]{1,20}-[0-9]{1,20}\Z")]
ValueType = Literal["string", "hash", "set", "zset", "list", "stream"]


class _Versioned(Struct):
    turnlog_backup: int


class Header(_Versioned):
    at: int = 0
    partitions: dict[Slug, Annotated[int, Meta(ge=1, le=MAX_PARTITIONS)]] = {}
    signers: dict[str, bool] | UnsetType = UNSET


class _Line(Struct, tag_field="kind", omit_defaults=True):
    pass


class ServiceKey(_Line, tag="key"):
    """A part of one of a service's keys. Each item is the arguments that add it."""

    key: bytes
    type: ValueType
    items: list[list[bytes]]
    expires_at: int | None = None
    continued: bool = False


class Uptime(_Line, tag="uptime"):
    """When a partition was last known to be served, and the outages before that."""

    game: Slug
    partition: int
    beat: int
    outages: list[tuple[int, int]]


class Match(_Line, tag="match"):
    game: Slug
    match_id: Slug
    records: Annotated[list[Raw], Meta(min_length=1)]
    seal: Seal | None = None
    secret: Secret | None = None
    refusals: list[str] = []


class ArchivedIds(_Line, tag="archived"):
    game: Slug
    heads: dict[str, str]


class Result(_Line, tag="result"):
    """A game's results come in the order of their ids."""

    game: Slug
    match_id: str
    id: StreamId
    record: str


class Group(_Line, tag="group"):
    """A consumer group on a results stream. `pending` maps an entry to who holds it."""

    game: Slug
    partition: int
    name: bytes
    delivered: StreamId
    pending: dict[StreamId, bytes]


class Trailer(_Line, tag="end"):
    sha256: str


Item = ServiceKey | Uptime | Match | ArchivedIds | Result | Group

_read_item = msgspec.json.Decoder(Item | Trailer).decode


class Writer:
    def __init__(self, file: BinaryIO, header: Header) -> None:
        self._file = file
        self._sum = sha256()
        self.add(header)

    def add(self, item: Header | Item | Trailer) -> None:
        line = msgspec.json.encode(item) + b"\n"
        self._sum.update(line)
        try:
            self._file.write(line)
        except OSError as error:
            # Not an OSError, which would be taken for Redis's.
            raise Unreadable(f"Cannot write the backup: {error.strerror}.") from None

    def finish(self) -> None:
        self.add(Trailer(self._sum.hexdigest()))


class Reader:
    """Raises `Unreadable`. Other line ends, blank lines and a byte order mark do no harm."""

    def __init__(self, file: BinaryIO, name: str) -> None:
        self.checksum = ""
        """Known once all items have been read."""
        self._file = file
        self._name = name
        self.header = self._read_header()

    def _lines(self) -> Iterator[tuple[int, bytes]]:
        self._file.seek(0)
        for number, raw in enumerate(iter(lambda: self._file.readline(MAX_FILE_BYTES), b""), 1):
            if line := raw.removeprefix(b"\xef\xbb\xbf").strip():
                yield number, line

    def _read_header(self) -> Header:
        _, line = next(self._lines(), (0, b""))
        try:
            version = msgspec.json.decode(line, type=_Versioned).turnlog_backup
            if version == VERSION:
                return msgspec.json.decode(line, type=Header)
        except JSON_ERRORS as error:
            if b'"turnlog_backup"' in line:
                raise self._damaged(f"line 1: {malformed(error)}") from None
            raise Unreadable(f"{self._name} is not a turnlog backup.{_hint(line)}") from None
        raise Unreadable(
            f"{self._name} is in backup format {version}, and this installation reads format "
            f"{VERSION}; upgrade it."
        )

    def items(self) -> Iterator[Item]:
        lines = self._lines()
        checksum = sha256(next(lines)[1] + b"\n")
        for number, line in lines:
            try:
                item: Item | Trailer = _read_item(line)
            except JSON_ERRORS as error:
                if next(lines, None) is None:
                    break
                raise self._damaged(f"line {number}: {malformed(error)}") from None
            if isinstance(item, Trailer):
                if item.sha256 != checksum.hexdigest():
                    raise self._damaged("its checksum shows that it was changed or reformatted.")
                if next(lines, None):
                    raise self._damaged(f"more follows its end, line {number}.")
                self.checksum = item.sha256
                return
            if not isinstance(item, ServiceKey) and item.game not in self.header.partitions:
                raise self._damaged(f"line {number} is of a game that its first line lacks.")
            checksum.update(line + b"\n")
            yield item
        raise Unreadable(f"{self._name} is cut off: it lacks its last line.")

    def _damaged(self, why: str) -> Unreadable:
        return Unreadable(f"{self._name} is damaged: {why}")


def _hint(line: bytes) -> str:
    if b'"match_created"' in line:
        return " It is an exported log, which `turnlog import` loads."
    if line.startswith((b"\xff\xfe", b"\xfe\xff")):
        return " It was saved as UTF-16: use the original, or save it as UTF-8."
    if line.startswith(b"\x1f\x8b"):
        return " It is compressed: unpack it first."
    return ""
