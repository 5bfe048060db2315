"""What a display name may hold, and which names look alike."""

import re
import unicodedata
from functools import cache

from turnlog.protocol import Malformed, check_text

MAX_DISPLAY_NAME = 32

_JOINERS = "\u200c\u200d"
"""Invisible, but part of the spelling of Persian, Indic scripts and emoji."""
_UNPRINTABLE = {"Cc", "Cf", "Co", "Cs", "Zl", "Zp"}
_ACCENTS = re.compile("[\u0300-\u036f]")
_MOST_MARKS = 4
_OFFICES = "admin", "bot", "moderator", "operator", "organiser", "organizer", "referee", "turnlog"


def checked_name(name: str) -> str:
    """A typed name with its spaces tidied. Raises `Malformed`."""
    if len(name) > 8 * MAX_DISPLAY_NAME:
        check_text("name", name, MAX_DISPLAY_NAME)
    if any(map(_is_unprintable, name)):
        raise Malformed("`name` holds a line break, or a control or invisible character.")
    name = unicodedata.normalize("NFC", " ".join(name.split()))
    check_text("name", name, MAX_DISPLAY_NAME)
    if not _is_legible(name):
        raise Malformed("`name` needs a letter or a digit.")
    if name != _unstacked(name):
        raise Malformed(f"`name` has more than {_MOST_MARKS} accents on one letter.")
    return name


def cleaned(name: str) -> str:
    """A name from a chat platform, where nobody can be asked for another."""
    kept = "".join(" " if _is_unprintable(each) else each for each in name[: 8 * MAX_DISPLAY_NAME])
    name = _unstacked(unicodedata.normalize("NFC", " ".join(kept.split())))
    if len(name) > MAX_DISPLAY_NAME:
        name = name[: MAX_DISPLAY_NAME - 1].rstrip() + "…"
    return name if _is_legible(name) else "someone"


def looks(name: str) -> list[str]:
    """Two names that share one of these could pass for each other."""
    # Greek Ν looks like N, but its lower case like v.
    return sorted({_look(name), _look(name.casefold())})


def pretence(name: str) -> str | None:
    """Why nobody may give themselves this name, if there is a reason."""
    if re.search(r"[:()]", _skeleton(name)):
        return "A name cannot hold a colon or round brackets: they mark ids, bots and platforms."
    words = re.split(r"[\W_]+", _skeleton(name).strip())
    if _offices().intersection(looks(name)) or _look(words[0]) == _look("bot"):
        return f"“{name}” could pass for a bot or for whoever runs this server."
    return None


@cache
def _offices() -> frozenset[str]:
    return frozenset(_look(article + office) for office in _OFFICES for article in ("", "the"))


def _skeleton(name: str) -> str:
    import disarm  # Slow to import, and those who only read names never need it.

    return disarm.skeleton_key(name, digit_policy="tr39")


def _look(name: str) -> str:
    """Unicode's skeleton (UTS #39), without case, accents, spaces or punctuation."""
    bare = _skeleton(_ACCENTS.sub("", unicodedata.normalize("NFD", name)))
    kept = "".join(each for each in bare if unicodedata.category(each)[0] in "LMN")
    # I looks like l, and is i's capital.
    return kept.replace("i", "l").replace("rn", "m")


def _is_unprintable(character: str) -> bool:
    return unicodedata.category(character) in _UNPRINTABLE and character not in _JOINERS


def _is_legible(name: str) -> bool:
    return any(map(str.isalnum, name)) and any(map(str.isalnum, _look(name)))


def _unstacked(name: str) -> str:
    """Without the towers of accents that would cover the lines above."""
    kept, marks = [], 0
    for each in name:
        marks = marks + 1 if unicodedata.category(each)[0] == "M" else 0
        if marks <= _MOST_MARKS:
            kept.append(each)
    return "".join(kept)
