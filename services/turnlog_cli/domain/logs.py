"""Tells a file's kind from its bytes: an export, a bundle, or another program's log."""

from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

import msgspec

from turnlog.log import Log, as_utf8, json_lines
from turnlog.offline import read_foreign
from turnlog.protocol import JSON_ERRORS, TOURNAMENTS, Receipt, Unreadable

if TYPE_CHECKING:
    from turnlog_tournaments import Bundle

_MOST_RECEIPTS = 100
"""Well short of where `json_lines` gives up, so that no line goes unread."""


class _ReceiptLine(msgspec.Struct, forbid_unknown_fields=True):
    receipt: Receipt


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
    receipts: list[Receipt] = []
    if b'"receipt"' in as_utf8(data):
        with suppress(Unreadable, *JSON_ERRORS):
            lines = json_lines(data)
            while len(lines) > 1 and len(receipts) < _MOST_RECEIPTS:
                receipts.insert(0, msgspec.json.decode(lines[-1], type=_ReceiptLine).receipt)
                lines.pop()
    return (b"\n".join(lines), receipts) if receipts else (data, [])


def shown(name: str) -> str:
    return "standard input" if name == "-" else name
