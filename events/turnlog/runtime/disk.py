"""Files that are either whole on the disk or not there."""

import errno
import os
import secrets
import signal
import stat
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO

_STOPS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]
_OPEN_FILES = "/proc/self/fd"
_DESCRIPTORS = ("/dev/std", "/dev/fd/", "/proc/")

_drafts: set[Path] = set()


@contextmanager
def whole_file(path: Path, mode: int, *, replace: bool) -> Iterator[BinaryIO]:
    """Raises `FileExistsError` unless it may replace. Follow with `sync_folder`."""
    with _draft_beside(path) as draft:
        nameless = _open_nameless(path.parent, mode)
        with nameless or open(draft, "xb", opener=partial(os.open, mode=mode)) as file:
            yield file
            file.flush()
            _sync(file.fileno())
            if nameless:
                # Given a descriptor, even one that goes unused, Python follows the link.
                os.link(f"{_OPEN_FILES}/{file.fileno()}", draft, src_dir_fd=file.fileno())
        if replace or not _link(draft, path):
            os.replace(draft, path)


def write_file(path: Path, data: bytes, mode: int = 0o666) -> None:
    """Like `Path.write_bytes`, it follows a link and keeps a file's owner and mode. Unlike it,
    a failure leaves the earlier file as it was."""
    old = path.stat() if path.exists() else None
    if old and (not path.is_file() or str(path.absolute()).startswith(_DESCRIPTORS)):
        path.write_bytes(data)
        return
    if old and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))
    path = Path(os.path.realpath(path))
    try:
        with whole_file(path, 0o600 if old else mode, replace=True) as file:
            file.write(data)
            if old and sys.platform != "win32":
                with suppress(OSError):  # Only root gives files away, and FAT has no modes.
                    os.fchown(file.fileno(), old.st_uid, old.st_gid)
                with suppress(OSError):
                    os.fchmod(file.fileno(), stat.S_IMODE(old.st_mode))
    except OSError as error:
        # A file that is mounted alone, or lies in another's folder, can only be written in place.
        if not (old and error.errno in (errno.EACCES, errno.EPERM, errno.EBUSY, errno.EROFS)):
            raise
        path.write_bytes(data)
    with suppress(PermissionError):  # A folder may take files and yet not be readable.
        sync_folder(path.parent)


def sync_folder(folder: Path) -> None:
    """Makes the names in a folder last."""
    handle = os.open(folder, os.O_RDONLY)
    try:
        _sync(handle)
    finally:
        os.close(handle)


def write_fault(folder: Path, size: int = 2**22) -> str | None:
    """Why so many bytes cannot be written there. It tries, which also finds a spent quota."""
    try:
        with tempfile.TemporaryFile(dir=folder) as probe:
            probe.write(os.urandom(size))
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            return f"The disk that holds {folder} is full ({error.strerror}). Make room on it."
        return f"Nothing can be written to {folder}: {error.strerror}."
    return None


def _sync(handle: int) -> None:
    if sys.platform == "darwin":
        import fcntl

        # There fsync stops at the drive's cache. Network shares offer nothing more.
        with suppress(OSError):
            fcntl.fcntl(handle, fcntl.F_FULLFSYNC)
            return
    os.fsync(handle)


def _open_nameless(folder: Path, mode: int) -> BinaryIO | None:
    """On Linux, a file of which not even SIGKILL or a power cut leaves a part."""
    if sys.platform == "linux" and os.path.isdir(_OPEN_FILES):
        with suppress(OSError):
            return os.fdopen(os.open(folder, os.O_TMPFILE | os.O_WRONLY, mode), "wb")
    return None


@contextmanager
def _draft_beside(path: Path) -> Iterator[Path]:
    """A name that is gone afterwards, also if a signal ends the process with no unwinding."""
    draft = path.with_name(f".turnlog-{secrets.token_hex(8)}.part")
    _drafts.add(draft)
    _swap_handlers(signal.SIG_DFL, _tidy_and_die)
    try:
        yield draft
    finally:
        with suppress(OSError):
            draft.unlink()
        _drafts.discard(draft)
        if not _drafts:
            _swap_handlers(_tidy_and_die, signal.SIG_DFL)


def _swap_handlers(old: object, new: "signal._HANDLER") -> None:
    if threading.current_thread() is threading.main_thread():
        for number in _STOPS:
            if signal.getsignal(number) is old:
                signal.signal(number, new)


def _tidy_and_die(number: int, _: object) -> None:
    for draft in list(_drafts):
        with suppress(OSError):
            draft.unlink()
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)
    os._exit(128 + number)  # A container's first process is spared signals that it does not handle.


def _link(source: Path, path: Path) -> bool:
    """False if the name is free, but the file system (FAT, some shares) has no hard links."""
    try:
        os.link(source, path)
    except OSError as error:
        if os.path.lexists(path):
            raise FileExistsError(path) from error
        return False
    return True
