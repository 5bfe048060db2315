"""Reads the files that people hand to `replay`, `verify` and `import`."""

import re
import sys
from pathlib import Path

import msgspec

from turnlog.log import MAX_FILE_BYTES, as_utf8, json_lines, read_file
from turnlog.protocol import JSON_ERRORS, Receipt, Unreadable
from turnlog_cli.domain.logs import shown

_KEY = re.compile(r"\b[0-9a-fA-F]{64}\b")


def read_input(name: str) -> bytes:
    """A file's bytes, or standard input's for `-`."""
    if name != "-":
        return read_file(Path(name))
    data = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise Unreadable(f"Standard input is larger than {MAX_FILE_BYTES >> 20} MiB.")
    return data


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
