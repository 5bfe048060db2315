"""An exported log: JSON Lines as we write it, and as editors and tools save it again."""

import json
import re
from collections.abc import Iterable, Iterator
from math import isfinite
from pathlib import Path
from typing import Any

import msgspec

from turnlog.log.hashing import canonical
from turnlog.log.ledger import Line, read_line
from turnlog.protocol import JSON_ERRORS, Record, Seal, Unreadable

MAX_FILE_BYTES = 512 * 1024 * 1024

_BLANK = re.compile(r"[\s\ufeff]*")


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


def read_file(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = b"" if path.stat().st_size > MAX_FILE_BYTES else file.read(MAX_FILE_BYTES + 1)
            if len(data) > MAX_FILE_BYTES or (not data and file.read(1)):
                raise Unreadable(f"{path} is larger than {MAX_FILE_BYTES >> 20} MiB.")
    except OSError as error:
        raise Unreadable(f"Cannot read {path}: {error.strerror}.") from None
    return data


def as_utf8(data: bytes) -> bytes:
    """JSON saved with a byte order mark or as UTF-16, as plain UTF-8."""
    encoding = json.detect_encoding(data)
    if encoding.startswith("utf-8"):
        return data.removeprefix(b"\xef\xbb\xbf")
    return data.decode(encoding, "replace").encode()


def json_lines(data: bytes) -> list[bytes]:
    """Each JSON value in a file, in RFC 8785 form. A line that is not JSON stays as it is."""
    data = as_utf8(data)
    lines = [line for line in map(bytes.strip, data.splitlines()) if line]
    if not lines:
        raise Unreadable("The file is empty.")
    if not (lines[0].startswith(b"{") and lines[0].endswith(b"}")):
        try:
            return list(_spread_values(data.decode()))
        except (ValueError, RecursionError):
            pass
    return [_canonical_line(line) for line in lines]


def _canonical_line(line: bytes) -> bytes:
    try:
        # What we wrote needs no second, slower look.
        if b".0" not in line and canonical(msgspec.json.decode(line)) == line:
            return line
        return canonical(_STRICT.decode(line.decode()))
    except _Repeated as error:
        return f"the key {error} appears twice".encode()
    except (*JSON_ERRORS, ValueError):
        return line


def _spread_values(text: str) -> Iterator[bytes]:
    """Values that were pretty-printed, or gathered into an array."""
    position = 0
    while (blank := _BLANK.match(text, position)) and blank.end() < len(text):
        value, position = _STRICT.raw_decode(text, blank.end())
        yield from map(canonical, value if isinstance(value, list) else [value])


class _Repeated(ValueError):
    pass


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    # Parsers disagree on which of two equal keys counts, so such a line could show two stories.
    fields = dict(pairs)
    if len(fields) < len(pairs):
        raise _Repeated(ascii(next(key for key, value in pairs if fields.pop(key, ...) is ...)))
    return fields


def _number(text: str) -> int | float:
    if not isfinite(number := float(text)):
        raise ValueError(text)  # It would be written back as null.
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


_STRICT = json.JSONDecoder(object_pairs_hook=_unique, parse_float=_number, parse_constant=_number)
