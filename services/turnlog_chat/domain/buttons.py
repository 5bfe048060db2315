"""What a button carries. It is short enough for any platform, and trusted for nothing."""

import re
from base64 import b32encode
from hashlib import sha256
from typing import NamedTuple

import msgspec

from turnlog_chat.domain.messages import Button

_DATA = re.compile(r"([a-z]{1,11})\.(\w{0,12})\.(\d{1,9})\.(\w{0,6})\.(\w{0,12})\.(\d{1,5})", re.A)


def digest(*parts: object, length: int = 12) -> str:
    """Five bits a character, in lower-case letters and digits."""
    return b32encode(sha256(msgspec.json.encode(parts)).digest()).decode().lower()[:length]


def owner_tag(player: str) -> str:
    return digest("owner", player, length=6)


class Press(NamedTuple):
    command: str
    subject: str = ""
    """The digest of a match, a tournament or a game. Their names would not fit."""
    version: int = 0
    owner: str = ""
    """The `owner_tag` of the one player who may press it, or "" for anyone."""
    detail: str = ""
    page: int = 0

    def button(self, label: str) -> Button:
        return Button(label, ".".join(map(str, self)))

    @classmethod
    def read(cls, data: str) -> "Press | None":
        if (found := _DATA.fullmatch(data)) is None:
            return None
        command, subject, version, owner, detail, page = found.groups()
        return cls(command, subject, int(version), owner, detail, int(page))
