"""Seals, receipts and signed commands (Ed25519), and the file that holds a signing key."""

import os
import re
from pathlib import Path
from typing import Any

from nacl.bindings import crypto_core_ed25519_is_valid_point, crypto_sign_open
from nacl.exceptions import CryptoError
from nacl.signing import SigningKey

from turnlog.log.files import read_key_file
from turnlog.log.hashing import canonical
from turnlog.protocol import Malformed, Receipt, Seal, Signed, Unreadable
from turnlog.runtime import sync_folder, whole_file

_is_key = re.compile("[0-9a-f]{64}").fullmatch


class Signer:
    """A secret key: a player's, for their commands, or the server's."""

    def __init__(self, seed: bytes | None = None) -> None:
        """With no seed, a fresh key that lives as long as this object."""
        self._key = SigningKey.generate() if seed is None else SigningKey(seed)
        self.public_key = bytes(self._key.verify_key).hex()

    @classmethod
    def load(cls, path: str | Path) -> "Signer":
        path = Path(path)
        try:
            os.stat(path)
        except FileNotFoundError:
            raise Unreadable(
                f"There is no signing key at {path}. Make one with `turnlog key new`, "
                "or copy the other workers' key there."
            ) from None
        except OSError as error:
            raise Unreadable(f"Cannot read the signing key {path}: {error.strerror}.") from None
        text = read_key_file(path).strip().lower()
        if not _is_key(text):
            raise Unreadable(f"{path} is not a signing key: it should hold 64 hex digits.")
        return cls(bytes.fromhex(text))

    def save(self, path: str | Path) -> None:
        """Writes the key whole, with mode 0600. Raises `FileExistsError` rather than replace."""
        path = Path(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        with whole_file(path, 0o600, replace=False) as file:
            file.write(f"{bytes(self._key).hex()}\n".encode())
        sync_folder(path.parent)

    def public_keys(self) -> list[str]:
        """Its own, then any that it has replaced."""
        return [self.public_key]

    def seal(self, head: str) -> Seal:
        return Seal(head, self.public_key, self._sign(_sealed(head)))

    def receipt(self, game: str, match_id: str, version: int, head: str) -> Receipt:
        signature = self._sign(_receipted(game, match_id, version, head))
        return Receipt(game, match_id, version, head, self.public_key, signature)

    def sign(self, game: str, match_id: str, player: str, prev: str | None, command: Any) -> Signed:
        """`command` is as its record will hold it, and `prev` the hash of the record before."""
        return Signed(
            self.public_key, self._sign(_commanded(game, match_id, player, prev, command))
        )

    def _sign(self, statement: bytes) -> str:
        return self._key.sign(statement).signature.hex()


def public_key(text: str) -> str:
    """A public key as people paste it, in the form that seals hold."""
    key = text.strip().lower()
    if not _is_key(key):
        raise Unreadable("A public key is 64 hex digits, as `turnlog key show` prints it.")
    return key


def check_key(field: str, key: str) -> None:
    """Refuses a key that no signature could fit, before a player is bound to it."""
    if not _is_key(key):
        raise Malformed(f"A key in `{field}` must be 64 lower-case hex digits.")
    if not crypto_core_ed25519_is_valid_point(bytes.fromhex(key)):
        raise Malformed(f"A key in `{field}` is not an Ed25519 public key, or is a weak one.")


def command_is_genuine(
    signed: Signed, game: str, match_id: str, player: str, prev: str | None, command: Any
) -> bool:
    return _signed(signed.key, _commanded(game, match_id, player, prev, command), signed.signature)


def seal_is_genuine(seal: Seal) -> bool:
    return _signed(seal.key, _sealed(seal.head), seal.signature)


def receipt_is_genuine(receipt: Receipt) -> bool:
    statement = _receipted(receipt.game, receipt.match_id, receipt.version, receipt.head)
    return _signed(receipt.key, statement, receipt.signature)


def _sealed(head: str) -> bytes:
    return f"turnlog-seal-v1:{head}".encode()


def _receipted(game: str, match_id: str, version: int, head: str) -> bytes:
    return f"turnlog-receipt-v1:{game}:{match_id}:{version}:{head}".encode()


def _commanded(game: str, match_id: str, player: str, prev: str | None, command: Any) -> bytes:
    return canonical(["turnlog-command-v1", game, match_id, player, prev, command])


def _signed(key: str, statement: bytes, signature: str) -> bool:
    try:
        public, proof = bytes.fromhex(key), bytes.fromhex(signature)
        # Keys are compared as text, so each may have only one spelling.
        if (len(public), len(proof), public.hex(), proof.hex()) != (32, 64, key, signature):
            return False
        crypto_sign_open(proof + statement, public)
    except (CryptoError, ValueError):
        return False
    return True
