"""People's names, made safe to put in a message."""

import re
import unicodedata
from collections.abc import Mapping

from turnlog_chat.domain.splitting import shortened

MAX_NAME = 32
_LONGEST_SHOWN = 100
"""Room for the longest display name with its platform."""
BREAK = "\u200b"
"""Invisible, and enough to stop a platform from finding a mention, a command or a link."""

_JOINERS = "\u200c\u200d"
_UNPRINTABLE = {"Cc", "Cf", "Cs", "Zl", "Zp"}
_TRIGGER = re.compile(rf"([@/!#.])(?=[^\s{BREAK}])")


def one_line(text: str, limit: int = MAX_NAME) -> str:
    """Without line breaks, or anything that steers a terminal or the direction of text."""
    kept = (
        " " if unicodedata.category(each) in _UNPRINTABLE and each not in _JOINERS else each
        for each in text[: 8 * limit].replace(BREAK, "")
    )
    return shortened("".join(kept), limit)


def inert(text: str) -> str:
    return _TRIGGER.sub(rf"\1{BREAK}", text)


def quoted(typed: str, limit: int = MAX_NAME) -> str:
    return f'"{inert(one_line(typed, limit))}"'


class Names:
    """The players of one match. Call it for a name fit for a message."""

    def __init__(self, names: Mapping[str, str]) -> None:
        self._names: dict[str, str] = {}
        taken: set[str] = set()
        for player, given in names.items():
            name = one_line(given, MAX_NAME if given == player else _LONGEST_SHOWN)
            shown, count = name, 1
            while shown.casefold() in taken:
                count += 1
                shown = f"{name} ({count})"
            taken.add(shown.casefold())
            self._names[player] = shown

    def __call__(self, player: str) -> str:
        return inert(self.drawn(player))

    def drawn(self, player: str) -> str:
        """For a picture, in which nothing can be a link."""
        return self._names.get(player) or one_line(player)

    def within(self, text: str) -> str:
        """A refusal by the referee, which knows players by id and may quote what was typed."""
        if ids := "|".join(map(re.escape, sorted(self._names, key=len, reverse=True))):
            text = re.sub(rf"(?<!\w)(?:{ids})(?!\w)", lambda found: self.drawn(found[0]), text)
        return inert(one_line(text, 1000))
