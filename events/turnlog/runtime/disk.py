"""Files that are either whole on the disk or not there."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO


@contextmanager
def whole_file(path: Path, mode: int, *, replace: bool) -> Iterator[BinaryIO]:
    """Raises `FileExistsError` unless it may replace. Follow with `sync_folder`."""
    draft = path.with_name(f".turnlog-{secrets.token_hex(8)}.part")
    handle = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode)
    try:
        with os.fdopen(handle, "wb") as file:
            yield file
            file.flush()
            os.fsync(handle)
        if replace or not _link(draft, path):
            os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def _link(source: Path, path: Path) -> bool:
    """False if the name is free, but the file system (FAT, some shares) has no hard links."""
    try:
        os.link(source, path)
    except OSError as error:
        if os.path.lexists(path):
            raise FileExistsError(path) from error
        return False
    return True


def sync_folder(folder: Path) -> None:
    """Makes the names in a folder last."""
    handle = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(handle)
    finally:
        os.close(handle)
