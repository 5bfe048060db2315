"""Reads a file within a limit, in whichever encoding an editor or shell saved it."""

import json
from pathlib import Path

from turnlog.protocol import Unreadable

MAX_FILE_BYTES = 512 * 2**20
MAX_KEY_FILE_BYTES = 2**20

# What is left of UTF-16 that was appended to UTF-8, as PowerShell's `>>` does.
_LEFTOVERS = dict.fromkeys(map(ord, "\0\ufeff\ufffd"))


def read_file(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            # A read sets aside all that it asks for, so only a pipe is asked for the limit.
            size = path.stat().st_size
            data = b"" if size > limit else file.read(size + 1)
            if len(data) > size:
                data += file.read(limit + 1 - len(data))
            if max(size, len(data)) > limit:
                raise Unreadable(f"{path} is larger than {limit >> 20} MiB.")
    except OSError as error:
        raise Unreadable(f"Cannot read {path}: {error.strerror}.") from None
    return data


def as_utf8(data: bytes) -> bytes:
    """Text saved with a byte order mark, or as UTF-16 or UTF-32, as plain UTF-8."""
    encoding = json.detect_encoding(data)
    if encoding.startswith("utf-8"):
        return data.removeprefix(b"\xef\xbb\xbf")
    return data.decode(encoding, "replace").encode()


def read_key_file(path: Path) -> str:
    """The text of a file of keys or a token, with plain line ends."""
    text = as_utf8(read_file(path, MAX_KEY_FILE_BYTES)).decode(errors="replace")
    return text.translate(_LEFTOVERS).replace("\r\n", "\n").replace("\r", "\n")
