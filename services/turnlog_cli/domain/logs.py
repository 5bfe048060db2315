"""Tells a file's kind from its bytes: an export, a bundle, or another program's log."""

import re
from typing import TYPE_CHECKING, NamedTuple

import msgspec

from turnlog.log import Log, as_utf8
from turnlog.offline import read_foreign
from turnlog.protocol import JSON_ERRORS, TOURNAMENTS, Receipt, Unreadable

if TYPE_CHECKING:
    from turnlog_tournaments import Bundle


class _ReceiptLine(msgspec.Struct, forbid_unknown_fields=True):
    receipt: Receipt


_FIRST_RECEIPT = re.compile(rb'\n\{\s*"receipt"')
_read_receipts = msgspec.json.Decoder(_ReceiptLine).decode_lines


class Opened(NamedTuple):
    log: Log
    source: str | None = None
    """The other program, if the file was not ours."""
    difference: str | None = None


def open_log(name: str, data: bytes, match_id: str | None = None) -> Opened:
    """An export, or another program's log played through our rules."""
    try:
        try:
            return Opened(Log.parse(data))
        except Unreadable:
            if (imported := read_foreign(data, match_id)) is None:
                raise
        return Opened(imported.log, imported.source, imported.difference)
    except Unreadable as error:
        raise Unreadable(f"{shown(name)}: {error}") from None


def open_bundle(data: bytes) -> "Bundle | None":
    """A tournament's log with whatever matches came with it. None for any other file."""
    # A cheap look first, so that reading a match never loads the tournament's code.
    if TOURNAMENTS.encode() not in as_utf8(data):
        return None
    from turnlog_tournaments import Bundle, is_bundle

    return Bundle.parse(data) if is_bundle(data) else None


def split_proof(data: bytes) -> tuple[bytes, list[Receipt]]:
    """A proof is a log, and then a line for each receipt. Any other file comes back as it is."""
    text = as_utf8(data)
    if (found := _FIRST_RECEIPT.search(text)) is None:
        return data, []
    try:
        lines = _read_receipts(text[found.start() :])
    except JSON_ERRORS:
        return data, []  # `verify` then names the line that is no record.
    return text[: found.start()], [line.receipt for line in lines]


def shown(name: str) -> str:
    return "standard input" if name == "-" else name
