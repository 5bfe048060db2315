"""Rotation of the signing key. A seal names its key, so old ones need only its public half."""

import logging
import os
import secrets
from contextlib import suppress
from pathlib import Path

from turnlog.log.files import read_key_file
from turnlog.log.signing import Signer, public_key
from turnlog.protocol import Receipt, Seal, Unreadable
from turnlog.runtime import sync_folder, whole_file

logger = logging.getLogger("turnlog.worker")


def retired_keys(path: Path) -> list[str]:
    """The public keys that this key file has held, the latest first."""
    keys: list[str] = []
    for number, line in enumerate(retired_text(path).split("\n"), 1):
        try:
            keys += map(public_key, line.partition("#")[0].split())
        except Unreadable:
            raise Unreadable(
                f"Line {number} of {retired_path(path)} is not a public key (64 hex digits). "
                "Mend it, or put # before it."
            ) from None
    return keys


def retired_path(path: Path) -> Path:
    return Path(f"{path.resolve()}.retired")


def retired_text(path: Path) -> str:
    return read_key_file(retired) if (retired := retired_path(path)).exists() else ""


def rotate(path: Path) -> None:
    """Puts a new key in the file. Of the old one, only the public half is kept."""
    from filelock import FileLock  # Slow to load, and `verify` has no use for it.

    Signer.load(path)
    path = path.resolve()
    with FileLock(f"{path}.lock"):
        old, owner = Signer.load(path).public_key, path.stat()
        # Noted first: after a crash in between, a key is listed twice rather than lost.
        if old not in retired_keys(path):
            with whole_file(retired_path(path), 0o644, replace=True) as file:
                file.write(f"{old}\n{retired_text(path)}".encode())
            sync_folder(path.parent)
        with whole_file(path, 0o600, replace=True) as file:
            if os.geteuid() == 0:  # Workers that run as another user must still read it.
                os.fchown(file.fileno(), owner.st_uid, owner.st_gid)
            file.write(f"{secrets.token_hex(32)}\n".encode())
        sync_folder(path.parent)


class KeyFile(Signer):
    """Signs with the key that a file holds now, or with the last that could be read."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._stamp = self._stat()
        self._signer = Signer.load(path)
        self.public_key = self._signer.public_key

    def public_keys(self) -> list[str]:
        keys = self._current().public_keys()
        with suppress(Unreadable, OSError):  # `turnlog key show --all` says what is wrong.
            keys += retired_keys(self._path)
        return list(dict.fromkeys(keys))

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
