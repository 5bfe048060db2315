"""Splits a file into JSON values one at a time, so that junk is refused before it is all built."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from math import isfinite
from typing import Any

import msgspec

from turnlog.log.hashing import canonical
from turnlog.protocol import JSON_ERRORS

MAX_PARTS = 500_000
"""Commas and opening brackets in one value, each of which takes some 70 bytes once decoded."""

_LINE = re.compile(rb"\S[^\r\n]*")
_TOKEN = re.compile(rb'([{[])|([]}])|"[^"\\]*+(?:\\.[^"\\]*+)*+"?')
_BLANK = b" \t\r\n\v\f\xef\xbb\xbf"
# (in an array, what stands between two objects) -> in an array after that.
_GAPS = {
    (False, b""): False,
    (False, b"["): True,
    (True, b","): True,
    (True, b"]"): False,
    (True, b"]["): True,
}


def json_values(data: bytes) -> Iterator[bytes]:
    """A file's lines, or its objects if they were pretty-printed or gathered into an array."""
    first = _LINE.search(data)
    if first and not (first[0].startswith(b"{") and first[0].rstrip().endswith(b"}")):
        try:
            if sum(1 for _ in _objects(data)):
                return _objects(data)
        except ValueError:
            pass
    return (line[0].rstrip() for line in _LINE.finditer(data))


def _objects(data: bytes) -> Iterator[bytes]:
    """Raises `ValueError` unless the file is a row of objects, or of arrays of them."""
    end, in_array, count = 0, False, 0
    while True:
        start = data.find(b"{", end)
        gap = data[end : None if start < 0 else start].translate(None, _BLANK)
        after = _GAPS.get((in_array, gap))
        if after is None or (after and start < 0):
            raise ValueError
        if start < 0:
            return
        end, in_array, count = _end_of_object(data, start), after, count + 1
        if count > 1000 + end // 100:
            raise ValueError  # They are too small to be records or receipts.
        yield data[start:end]


def _end_of_object(data: bytes, start: int) -> int:
    depth = 0
    for token in islice(_TOKEN.finditer(data, start), 2 * MAX_PARTS):
        if token.lastindex:
            depth += 1 if token.lastindex == 1 else -1
            if depth == 0:
                return token.end()
    raise ValueError


def too_many_parts(value: bytes) -> bool:
    return len(value) > MAX_PARTS and sum(map(value.count, b",[{")) > MAX_PARTS


def canonical_value(value: bytes) -> bytes:
    """In RFC 8785 form. What is not JSON stays as it is; what is refused becomes the reason."""
    if too_many_parts(value):
        return b"it has more than %d parts" % MAX_PARTS
    try:
        # What we wrote needs no second, slower look.
        if b".0" not in value and canonical(msgspec.json.decode(value)) == value:
            return value
        return canonical(_STRICT.decode(value.decode()))
    except _Repeated as error:
        return f"the key {error} appears twice".encode()
    except (*JSON_ERRORS, ValueError):
        return value


def syntax_fault(data: bytes) -> str | None:
    """Where a file that begins as JSON stops being JSON, if it does."""
    start = 0
    for _ in range(100_000 if re.match(rb"\s*[{[]", data) else 0):
        try:
            msgspec.json.decode(memoryview(data)[start:], type=msgspec.Raw)
        except msgspec.DecodeError as error:
            if not (found := re.search(r": (.*) \(byte (\d+)\)", str(error))):
                return "it is cut off"
            place = start + int(found[2])
            if found[1] == "trailing characters" and data[place - 1 : place] in (b"{", b"["):
                start = place - 1
                continue
            line = data.count(b"\n", 0, place) + 1
            return f"line {line}: {found[1]} (byte {place})"
        except JSON_ERRORS:
            pass
        break
    return None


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
