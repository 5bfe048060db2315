"""Tells the rows of a roster that hold no entrant: rules, totals and notes."""

import re
from collections.abc import Sequence

_RULE = re.compile(r"[-–—=_:+*|~─═ ]{3,}|```\w*")
_COUNT = r"\W*(?:\d.*)?"
_TOTAL = re.compile(
    r"\W*(?:(?:grand |sub-?)?totals?|totale|totaal|totalt|i alt|gesamt(?:zahl|summe)?|insgesamt"
    r"|summe|anzahl|aantal|razem|celkem|összesen|yhteensä|σύνολο|итого|всего|разом)"
    r"(?: (?:of |de )?(?:players|entrants|entries|participant\w*|teilnehmer|spieler|joueurs))?"
    + _COUNT,
    re.IGNORECASE,
)
# These are names too.
_SUM = re.compile(rf"\W*(?:sum|suma|summa|somme|somma|soma|count){_COUNT}", re.IGNORECASE)
_HEAD_COUNT = re.compile(r"\d+ \w+(?: in (?:all|total))?")
_MARKED = re.compile(
    r"(?:#+|//|\*+) |(?:notes?|nb|n\.b\.|ps|hinweis|anmerkung|remarque|nota|opmerking|uwaga) ?:",
    re.IGNORECASE,
)
_PUNCTUATED = re.compile(r"^[*#(]|:(?: |$)|\s.*[!?]$|\s.*\s.*\w{4}\.$")
_PARTICLE = re.compile(
    "a[flv]|auf|b[ei]n|d[aeiou][ilnrs]?|degli|della|el?|het|in?|l[aeo]s?|op|te[nr]?|und|v[ao][mn]|y"
    "|zu[mr]?"
)
MOST_WORDS = 6


def is_rule(cells: Sequence[str]) -> bool:
    """A line under or around a table, or what is left over from pasting out of a chat."""
    return bool(_RULE.fullmatch("".join(cells)))


def is_total(cells: Sequence[str], read: Sequence[str], last: bool) -> bool:
    """`read` are the cells that would give the entrant. `last`: no entrant follows directly."""
    label = next(cell for cell in cells if cell)
    if any(cell != label and cell[:1].isalpha() for cell in read):
        return False
    counts = last and any(letter.isdigit() for cell in cells for letter in cell)
    return bool(_TOTAL.fullmatch(label) or (counts and _SUM.fullmatch(label)))


def is_marked_note(cells: Sequence[str]) -> bool:
    return bool(_MARKED.match(next(cell for cell in cells if cell)))


def is_prose(text: str) -> bool:
    """Whether it reads as a sentence or a label, and not as a name."""
    words = text.split()
    if len(words) > MOST_WORDS or _PUNCTUATED.search(text[:200]) or _HEAD_COUNT.fullmatch(text):
        return True
    small = [word for word in words if word.isalpha() and word.islower()]
    common = not all(map(_PARTICLE.fullmatch, small))
    dated = len(words) > 1 and re.search(r"\d[-./:]\d|\b20\d\d\b", text)
    return bool(dated or (common and (len(words) > 3 or not text.islower())))
