"""Reads the files that people hand to `replay`, `verify` and `import`."""

import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import msgspec

from turnlog.log import MAX_FILE_BYTES, Log, as_utf8, json_lines, read_file
from turnlog.offline import read_foreign
from turnlog.protocol import JSON_ERRORS, TOURNAMENTS, Receipt, Unreadable

if TYPE_CHECKING:
    from turnlog_tournaments import Bundle

_KEY = re.compile(r"\b[0-9a-fA-F]{64}\b")


class Opened(NamedTuple):
    log: Log
    source: str | None = None
    """The other program, if the file was not ours."""
    difference: str | None = None


def read_input(name: str) -> bytes:
    """A file's bytes, or standard input's for `-`."""
    if name != "-":
        return read_file(Path(name))
    data = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise Unreadable(f"Standard input is larger than {MAX_FILE_BYTES >> 20} MiB.")
    return data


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


def shown(name: str) -> str:
    return "standard input" if name == "-" else name


def logs_under(names: list[str]) -> list[str]:
    """The names, with each folder replaced by the .jsonl files in it."""
    found = []
    for name in names:
        if name == "-" or not (name and Path(name).is_dir()):
            found.append(name)
        elif inside := sorted(map(str, Path(name).rglob("*.jsonl"))):
            found += inside
        else:
            raise Unreadable(f"The folder {name} holds no .jsonl file.")
    return found


def read_keys(given: list[str]) -> list[str]:
    """Public keys, each given as itself or as a file with any number of them."""
    keys = []
    for each in given:
        if _KEY.fullmatch(each.strip()):
            keys.append(each.strip())
            continue
        try:
            text = _text(read_file(Path(each)))
        except Unreadable:
            raise Unreadable(
                f"--key {each[:200]!r} is neither a public key (64 hex digits, as "
                "`turnlog key show` prints it) nor a file that can be read."
            ) from None
        # A key that was commented out is no longer trusted.
        if not (found := _KEY.findall(re.sub("#.*", "", text))):
            raise Unreadable(f"{each} holds no public key (64 hex digits).")
        keys += found
    return [key.lower() for key in keys]


def _text(data: bytes) -> str:
    return as_utf8(data).decode(errors="replace").replace("\r", "\n")


def read_receipts(name: str) -> list[Receipt]:
    """One or more receipts, each alone or in the reply that brought it."""
    data = read_input(name)
    try:
        values = [msgspec.json.decode(line, type=dict) for line in json_lines(data)]
        return [msgspec.convert(value.get("receipt", value), Receipt) for value in values]
    except (Unreadable, *JSON_ERRORS) as error:
        raise Unreadable(f"{shown(name)} does not hold receipts: {error}") from None
