"""All output for people and pipes. Users' text reaches a terminal only through here."""

import json
import os
import sys
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import msgspec

from turnlog.protocol import Unreadable, plain
from turnlog.runtime import write_file


def say(text: str = "") -> None:
    """Prints text of several lines, such as a board."""
    say_lines(text.split("\n"))


def say_lines(lines: Iterable[str]) -> None:
    """Prints each as one line, so that a name with a line break cannot forge another."""
    sys.stdout.write("".join(f"{plain(line)}\n" for line in lines))
    sys.stdout.flush()


def warn(text: str) -> None:
    print(*map(plain, text.split("\n")), sep="\n", file=sys.stderr, flush=True)


def heading(text: str) -> None:
    bold = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.getenv("TERM") != "dumb"
    print(f"\n\x1b[1m{plain(text)}\x1b[0m" if bold else f"\n{plain(text)}", flush=True)


def say_json(value: Any) -> None:
    """One line of ASCII, which is safe in any terminal and means the same to any parser."""
    print(json.dumps(json.loads(msgspec.json.encode(value))), flush=True)


def say_failure(file: str, cause: str, as_json: bool) -> None:
    """For one file of many, which stops no other."""
    warn(f"turnlog: {cause}")
    if as_json:
        say_json({"file": file, "ok": False, "error": cause})


def say_table(rows: Sequence[Sequence[str]]) -> None:
    cells = [[plain(cell) for cell in row] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    say_lines(
        "  ".join(
            cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)
        ).rstrip()
        for row in cells
    )


def _width(text: str) -> int:
    visible = (c for c in text if unicodedata.category(c) not in ("Mn", "Me", "Cf"))
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in visible)


def make_folder(path: Path, mode: int = 0o777) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True, mode=mode)
    except OSError as error:
        cause = "It is a file" if isinstance(error, FileExistsError) else error.strerror
        raise Unreadable(f"Cannot make the folder {path}: {cause}.") from None


def write(target: str, data: bytes) -> None:
    """Writes a file, or standard output for `-`. A pipe gets the very bytes."""
    if target != "-":
        try:
            write_file(Path(target), data)
        except OSError as error:
            raise Unreadable(f"Cannot write {target}: {error.strerror}.") from None
    elif sys.stdout.isatty():
        say(data.decode(errors="replace").rstrip("\n"))
    else:
        sys.stdout.flush()
        rest = memoryview(data)
        while rest:
            # Unbuffered (`python -u`), a write may take only a part.
            rest = rest[sys.stdout.buffer.write(rest) :]
        sys.stdout.buffer.flush()
