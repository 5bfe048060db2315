"""Rotation of the signing key. A seal names its key, so old ones need only its public half."""

import logging
import os
import secrets
from pathlib import Path

from turnlog.log.signing import Signer
from turnlog.protocol import Receipt, Seal, Unreadable
from turnlog.runtime import sync_folder, whole_file

logger = logging.getLogger("turnlog.worker")


def retired_keys(path: Path) -> list[str]:
    """The public keys that this key file has held, the latest first."""
    try:
        text = _retired(path).read_text("utf-8-sig", "replace")
    except FileNotFoundError:
        return []
    return [key for line in text.splitlines() for key in line.partition("#")[0].split()]


def rotate(path: Path) -> None:
    """Puts a new key in the file. Of the old one, only the public half is kept."""
    from filelock import FileLock  # Slow to load, and `verify` has no use for it.

    Signer.load(path)
    path = path.resolve()
    with FileLock(f"{path}.lock"):
        old, owner, retired = Signer.load(path).public_key, path.stat(), _retired(path)
        # Noted first: after a crash in between, a key is listed twice rather than lost.
        if old not in retired_keys(path):
            earlier = retired.read_bytes() if retired.exists() else b""
            with whole_file(retired, 0o644, replace=True) as file:
                file.write(f"{old}\n".encode() + earlier.removeprefix(b"\xef\xbb\xbf"))
            sync_folder(path.parent)
        with whole_file(path, 0o600, replace=True) as file:
            if os.geteuid() == 0:  # Workers that run as another user must still read it.
                os.fchown(file.fileno(), owner.st_uid, owner.st_gid)
            file.write(f"{secrets.token_hex(32)}\n".encode())
        sync_folder(path.parent)


def _retired(path: Path) -> Path:
    return Path(f"{path.resolve()}.retired")


class KeyFile(Signer):
    """Signs with the key that a file holds now, or with the last that could be read."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._stamp = self._stat()
        self._signer = Signer.load(path)
        self.public_key = self._signer.public_key

    def seal(self, head: str) -> Seal:
        return self._current().seal(head)

    def receipt(self, game: str, match_id: str, version: int, head: str) -> Receipt:
        return self._current().receipt(game, match_id, version, head)

    def _stat(self) -> tuple[int, int, int] | None:
        try:
            found = self._path.stat()
        except OSError:
            return None
        return found.st_ino, found.st_ctime_ns, found.st_size

    def _current(self) -> Signer:
        if (stamp := self._stat()) != self._stamp:
            self._stamp = stamp
            try:
                self._signer = Signer.load(self._path)
            except Unreadable as error:
                logger.warning("%s Still signing with %s.", error, self.public_key)
            if self.public_key != self._signer.public_key:
                self.public_key = self._signer.public_key
                logger.info("Now signing with the key %s.", self.public_key)
        return self._signer
