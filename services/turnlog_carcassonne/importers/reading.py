"""What both readers need: loosely typed JSON, players' names and a word on expansions."""

import unicodedata
from collections.abc import Iterable
from typing import Any, TypeVar

import msgspec

from turnlog import Unreadable, counted, listed, plain

T = TypeVar("T")

_LONGEST_NAME = 100


def typed(value: Any, kind: type[T], what: str) -> T:
    """Numbers may come as strings, and keys that we do not know are ignored."""
    try:
        return msgspec.convert(value, kind, strict=False)
    except (msgspec.ValidationError, UnicodeError) as error:
        cause = plain(str(error)[:300]).replace(" - at `$.", " in `")
        raise Unreadable(f"{what} cannot be read: {cause}.") from None


def quoted(text: str) -> str:
    return repr(plain(text[:60]))


def seated(names: Iterable[str | None], what: str, most: int = 5) -> list[str]:
    """Other programs allow a name to be blank or to occur twice, and games of other sizes."""
    names = list(names)
    if not 2 <= len(names) <= most:
        raise Unreadable(
            f"{what} is of a game for {counted(len(names), 'player')}. "
            f"turnlog plays it with 2 to {most}."
        )
    players: list[str] = []
    for number, name in enumerate(names, 1):
        # Composed first, so that two spellings of one name are cut and told apart alike.
        composed = unicodedata.normalize("NFC", name or "")
        player = plain(" ".join(composed.split()))[:_LONGEST_NAME] or f"Player {number}"
        while player in players:
            player += f" ({number})"
        players.append(player)
    return players


def lacking(expansions: Iterable[str], how: str = "lacks") -> Unreadable:
    names = list(dict.fromkeys(expansions))
    kind = "expansions" if len(names) > 1 else "an expansion"
    return Unreadable(f"This game uses {kind} that turnlog {how}: {listed(names[:12])}.")
