"""The page's files."""

import posixpath
import re
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable

from turnlog.log import digest

_IMPORTS = re.compile(r'^import [^;]*?"(\.[^"]+)";', re.MULTILINE)


@cache
def assets() -> dict[str, bytes]:
    """By their paths under `static/`."""
    return dict(sorted(_files_in(files("turnlog_gateway") / "static", "")))


@cache
def edition() -> str:
    """A name that changes whenever a file does."""
    return digest(repr(assets()).encode())[:12]


def modules_of(*names: str) -> list[str]:
    """These modules and all that they import, each after those that it needs."""
    found = []
    for name in names:
        for path in _IMPORTS.findall(assets()[name].decode()):
            found += modules_of(posixpath.normpath(f"{name}/../{path}"))
        found.append(name)
    return list(dict.fromkeys(found))


def _files_in(folder: Traversable, prefix: str) -> Iterator[tuple[str, bytes]]:
    for entry in folder.iterdir():
        if entry.is_dir():
            yield from _files_in(entry, f"{prefix}{entry.name}/")
        else:
            yield prefix + entry.name, entry.read_bytes()
