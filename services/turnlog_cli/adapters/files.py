"""Reads the files that people hand to `replay`, `verify` and `import`."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import msgspec

from turnlog.log import (
    MAX_FILE_BYTES,
    Log,
    as_utf8,
    canonical_value,
    json_values,
    read_file,
    read_key_file,
    syntax_fault,
)
from turnlog.protocol import JSON_ERRORS, Receipt, Unreadable
from turnlog_cli.domain.logs import shown

_KEY = re.compile(r"\b[0-9a-fA-F]{64}\b")
_MAX_RECEIPT_BYTES = 64 * 2**20


def read_input(name: str, limit: int = MAX_FILE_BYTES) -> bytes:
    """A file's bytes, or standard input's for `-`."""
    if name != "-":
        return read_file(Path(name), limit)
    data = sys.stdin.buffer.read(limit + 1)
    if len(data) > limit:
        raise Unreadable(f"Standard input is larger than {limit >> 20} MiB.")
    return data


def logs_under(names: list[str]) -> list[str]:
    """The names, with each folder replaced by the .jsonl files in it."""
    found = []
    for name in names:
        if name == "-" or not (name and Path(name).is_dir()):
            found.append(name)
        # Beside each file that a Mac copies elsewhere, it puts a `._` file of its attributes.
        elif inside := [p for p in Path(name).rglob("*.jsonl") if not p.name.startswith("._")]:
            found += sorted(map(str, inside))
        else:
            raise Unreadable(f"The folder {name} holds no .jsonl file.")
    return found


def matches_among(names: list[str], tournament: str) -> Iterator[Log]:
    """The logs that an archive names as a tournament's matches. Any that cannot be read is left
    out, and so is missed by the audit."""
    for name in names:
        if os.path.basename(name).startswith(f"t.{tournament}."):
            with suppress(Unreadable):
                yield Log.parse(read_file(Path(name)))


def read_keys(given: list[str], flag: str = "--key") -> list[str]:
    """Public keys, each given as itself or as a file with any number of them."""
    keys = []
    for each in given:
        if _KEY.fullmatch(each.strip()):
            keys.append(each.strip())
            continue
        try:
            text = read_key_file(Path(each))
        except Unreadable:
            if os.path.exists(each):
                raise
            raise Unreadable(
                f"{flag} {each[:200]!r} is neither a public key (64 hex digits, as "
                "`turnlog key show` prints it) nor a file that can be read."
            ) from None
        # A key that was commented out is no longer trusted.
        if not (found := _KEY.findall(re.sub("#.*", "", text))):
            raise Unreadable(f"{each} holds no public key (64 hex digits).")
        keys += found
    return [key.lower() for key in keys]


def read_player_keys(given: list[str]) -> dict[str, list[str]]:
    """From `NAME=KEY`. A name may hold `=`, so the last one parts them."""
    keys: dict[str, list[str]] = {}
    for each in given:
        player, _, key = each.rpartition("=")
        if not (player and key):
            raise Unreadable(f"--player takes NAME=KEY, not {each[:200]!r}.")
        keys.setdefault(player, []).extend(read_keys([key], "--player"))
    return keys


def read_receipts(name: str) -> list[Receipt]:
    """One or more receipts, each alone or in the reply that brought it."""
    data = as_utf8(read_input(name, _MAX_RECEIPT_BYTES))
    receipts, cause = [], "it is empty"
    try:
        for line in json_values(data):
            value = msgspec.json.decode(canonical_value(line), type=dict)
            receipts.append(msgspec.convert(value.get("receipt", value), Receipt))
    except JSON_ERRORS as error:
        fault = syntax_fault(data)
        receipts, cause = [], f"its JSON is broken: {fault}" if fault else str(error)
    if not receipts:
        raise Unreadable(f"{shown(name)} does not hold receipts: {cause}.")
    return receipts
