"""Canonical JSON, record hashes, and the secret behind a match's commitment and seed."""

import secrets
from collections.abc import Sequence
from hashlib import sha256
from typing import Any

import msgspec

from turnlog.rules import Chance

canonical = msgspec.json.Encoder(order="sorted").encode
"""RFC 8785 form, given ASCII keys, no floats and no integers past 2**53."""


def digest(data: bytes) -> str:
    return sha256(data).hexdigest()


class Secret(msgspec.Struct, frozen=True):
    """What a match keeps to itself until it ends: 32 random bytes in hex, and any fixed deal."""

    secret: str
    deal: dict[str, Any] | None = None

    def commitment(self, game: str, match_id: str) -> str:
        return digest(canonical(["turnlog-commitment-v1", game, match_id, self.secret, self.deal]))

    def chance(self, entropy: Sequence[str]) -> Chance:
        return Chance(sha256(canonical(["turnlog-seed-v1", self.secret, entropy])).digest())

    def __repr__(self) -> str:
        return "Secret(…)"


def new_secret() -> str:
    return secrets.token_hex(32)
