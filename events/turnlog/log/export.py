"""An exported log: JSON Lines as we write it, and as editors and tools save it again."""

from collections.abc import Iterable

import msgspec

from turnlog.log.files import as_utf8
from turnlog.log.hashing import canonical
from turnlog.log.json_text import canonical_value, json_values, syntax_fault
from turnlog.log.ledger import Line, read_line
from turnlog.protocol import JSON_ERRORS, Record, Seal, Unreadable

_MOST_STRAYS = 1000
_LONGEST_SEAL = 1024


class _Outline(msgspec.Struct):
    """Tells a record from junk without building either."""

    events: msgspec.Raw
    version: msgspec.Raw


_read_outline = msgspec.json.Decoder(_Outline).decode


class _SealLine(msgspec.Struct, forbid_unknown_fields=True):
    # Nothing signs this line, so another field could pose as a record that the seal vouches for.
    seal: Seal


class Log(msgspec.Struct):
    """A match's records, each in RFC 8785 form, and its seal if it has ended."""

    records: list[bytes]
    seal: Seal | None = None

    @classmethod
    def parse(cls, data: bytes) -> "Log":
        """Raises `Unreadable` if this is no log at all. A damaged line stays in as it is, so
        that `verify` can name it."""
        return cls.from_lines(json_lines(data))

    @classmethod
    def from_lines(cls, lines: Iterable[bytes]) -> "Log":
        log = cls(list(lines))
        if log.records and log.records[-1].startswith(b"{") and b'"seal"' in log.records[-1]:
            try:
                log.seal = msgspec.json.decode(log.records[-1], type=_SealLine).seal
                log.records.pop()
            except JSON_ERRORS:
                pass
        log.first_line()
        return log

    def first_line(self) -> Line:
        """The first record that can be read."""
        for record in self.records:
            try:
                return read_line(record)
            except Unreadable:
                continue
        if self.records and b'"turnlog_backup"' in self.records[0]:
            raise Unreadable("This is a backup, not an export; `turnlog restore` loads it.")
        raise Unreadable("This is not a turnlog export: no line of it is a record.")

    @property
    def game(self) -> str:
        return self.first_line().game

    @property
    def match_id(self) -> str:
        return self.first_line().match_id

    def record(self, version: int) -> Record:
        """A record, decoded. -1 is the last."""
        try:
            return msgspec.json.decode(self.records[version - (version > 0)], type=Record)
        except JSON_ERRORS as error:
            raise Unreadable(f"Record {version} cannot be read: {error}.") from None

    def dump(self) -> bytes:
        lines = [*self.records, canonical(_SealLine(self.seal))] if self.seal else self.records
        return b"\n".join(lines) + b"\n"


def json_lines(data: bytes) -> list[bytes]:
    """A file's records and seals in RFC 8785 form, and among them whatever else it holds.

    It stops after many lines that are neither: the first of them fails any check already.
    """
    data = as_utf8(data)
    lines: list[bytes] = []
    strays, after_record = 0, False
    for value in json_values(data):
        line = canonical_value(value) if len(value) <= _LONGEST_SEAL or _outlined(value) else value
        lines.append(line)
        seals = after_record and line.startswith(b'{"seal"')
        after_record = not seals and _is_record(line)
        strays += not (seals or after_record)
        if strays > _MOST_STRAYS:
            break
    if not lines:
        raise Unreadable("The file is empty.")
    if strays == len(lines) and (fault := syntax_fault(data)):
        raise Unreadable(f"Its JSON is broken: {fault}.")
    return lines


def _outlined(value: bytes) -> bool:
    try:
        _read_outline(value)
    except JSON_ERRORS:
        return False
    return True


def _is_record(line: bytes) -> bool:
    try:
        read_line(line)
    except Unreadable:
        return False
    return True
