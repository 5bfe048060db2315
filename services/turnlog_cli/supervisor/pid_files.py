"""Ties children to their supervisor, so that none outlives it unnoticed.

On Linux the kernel stops a child whose supervisor was killed. Everywhere, a child holds a lock on
a file with its process id: while the lock is held that id is still the child's, so the next
supervisor can stop it with no risk of hitting a stranger.
"""

import ctypes
import fcntl
import os
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from turnlog.protocol import Unavailable

_PR_SET_PDEATHSIG = 1
_ORPHAN_SECONDS = 10


def lock(path: Path) -> BinaryIO | None:
    """The file, locked until all who have it close it. None if another process holds it."""
    file = path.open("a+b", buffering=0)
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        file.close()
        return None
    return file


def sign(file: BinaryIO) -> None:
    file.truncate(0)
    file.write(b"%d\n" % os.getpid())


@contextmanager
def tied(path: Path) -> Iterator[dict[str, Any]]:
    """Options for the `Popen` of a child that is to hold this file."""
    # A dead child's own children may still hold the old file.
    path.unlink(missing_ok=True)
    prctl = ctypes.CDLL(None).prctl if sys.platform == "linux" else None
    file = lock(path)
    assert file is not None

    def in_child() -> None:
        sign(file)
        if prctl:
            prctl(_PR_SET_PDEATHSIG, int(signal.SIGTERM))

    with file:
        yield {"pass_fds": [file.fileno()], "preexec_fn": in_child}


def stop_orphans(paths: list[Path]) -> None:
    """Stops whatever children of an earlier supervisor still hold these files."""
    for number in (signal.SIGTERM, signal.SIGKILL):
        for path in filter(_held, paths):
            with suppress(ValueError, OSError):
                pid = int(path.read_bytes())
                os.kill(pid, number)
                os.kill(pid, signal.SIGCONT)
        deadline = time.monotonic() + _ORPHAN_SECONDS
        while (paths := list(filter(_held, paths))) and time.monotonic() < deadline:
            time.sleep(0.05)
    if paths:
        raise Unavailable(f"A process of an earlier `turnlog up` still holds {paths[0]}.")


def _held(path: Path) -> bool:
    if (file := lock(path)) is not None:
        file.close()
    return file is None
