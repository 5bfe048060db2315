"""Moves as a person types them: `take 2`, `exchange`, `dig crete 6 with rumor`, `exhibit paris`."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import zip_longest
from typing import TypeVar

from turnlog import Ambiguous, IllegalMove, Malformed, listed
from turnlog_thebes.cards import CARDS, Card, Exhibition
from turnlog_thebes.messages import (
    EXHIBITION_SLOTS,
    Dig,
    Exchange,
    Exhibit,
    ExhibitionSlot,
    Move,
    Stop,
    Take,
)
from turnlog_thebes.places import CITIES, SITES
from turnlog_thebes.reading import exhibition_of, mover, spent_on
from turnlog_thebes.view_types import TableView, ThebesView

T = TypeVar("T")
Word = TypeVar("Word", bound=str)

MAX_TEXT = 200
EXAMPLES = "Try `take 2`, `exchange`, `dig crete 6 with rumor` or `exhibit paris`."

_WORD = re.compile(r"-?\d+|[^\W\d_]+|[^\s,.:;!+&_#()`'\"]")
_FILLERS = {"with", "and", "by", "using", "in", "at", "from", "for", "the", "slot", "card"}
_FILLERS |= {"w", "week", "weeks", "display", "exhibition"}
_SYNONYMS = {"excavate": "dig", "rumour": "rumor", "books": "book", "permit": "permission"}
_SYNONYMS |= {"assistants": "assistant", "shovels": "shovel", "via": "by"}
_MEANS = ("by", "with", "using")
_VERBS = ("take", "exchange", "dig", "exhibit", "stop")


def notate(move: Move, view: ThebesView) -> str:
    match move:
        case Stop():
            return "stop"
        case Take():
            text = f"take {move.slot}"
        case Exchange():
            text = "exchange"
        case Dig():
            spent = spent_on(move)
            text = f"dig {move.site} {move.weeks}" + (f" with {listed(spent)}" if spent else "")
        case Exhibit():
            show = exhibition_of(move, view.table)
            rivals = [other for other in view.table.exhibitions if other and other != show]
            shared = any(other.city == show.city for other in rivals)
            text = f"exhibit {show.city}" + (f" {show.size}" if shared else "")
    return text + " by zeppelin" * move.zeppelin


def parse(text: str, view: ThebesView) -> Move:
    if len(text) > MAX_TEXT:
        raise Malformed(f"A move has at most {MAX_TEXT} characters. {EXAMPLES}")
    typed = [_SYNONYMS.get(word, word) for word in _WORD.findall(text.lower())]
    typed = _without_overland(typed, view.table)
    words = [word for word in typed if word not in _FILLERS]
    if typed[:1] == ["exhibition"]:
        words.insert(0, "exhibit")
    if not words:
        raise Malformed(f"That is no move. {EXAMPLES}")
    verb, words = _expand(words[0], _VERBS, EXAMPLES), words[1:]
    # Before a word, "a" is the article. Elsewhere it is a slot, or short for "assistant".
    words = [
        word
        for word, after in zip_longest(words, words[1:], fillvalue="")
        if word not in ("a", "an") or verb == "exhibit" or (len(after) < 3 and not after.isdigit())
    ]
    if verb == "dig":
        return _dig(words, view.table)
    zeppelin = bool(words) and "zeppelin".startswith(words[-1])
    if verb == "take" and zeppelin and _word_before(typed, -1) not in (*_MEANS, "and"):
        zeppelin = _means_a_flight(words, view.table)
    rest = words[:-1] if zeppelin else words
    if verb == "take":
        return Take(_display_slot(rest, view.table), zeppelin)
    if verb == "exhibit":
        return Exhibit(_exhibition_slot(rest, view.table), zeppelin)
    if verb == "exchange":
        if rest not in ([], ["warsaw"]):
            raise Malformed("Say `exchange`, or `exchange by zeppelin`.")
        return Exchange(zeppelin)
    if words:
        raise Malformed("Say just `stop`.")
    return Stop()


def _word_before(typed: Sequence[str], at: int) -> str:
    return next((word for word in typed[:at][::-1] if word not in ("a", "the")), "")


def _without_overland(typed: Sequence[str], table: TableView) -> list[str]:
    """Drops "by car" and "by land": that journey needs no saying, and names no card."""
    kept: list[str] = []
    for at, word in enumerate(typed):
        if word not in ("car", "land") or _word_before(typed, at) not in _MEANS:
            kept.append(word)
        elif word == "car" and not mover(table).cars:
            raise IllegalMove("You hold no car.")
        elif kept[-1] == "a":
            kept.pop()
    return kept


def _means_a_flight(words: Sequence[str], table: TableView) -> bool:
    """`take zeppelin` names a card. So may `take 2 zeppelin`, if that is what slot 2 shows."""
    if len(words) != 2 or not words[0].isdecimal():
        return False
    slot = int(words[0])
    card = dict(enumerate(table.display, 1)).get(slot)
    if card is None or card.kind != "zeppelin":
        return True
    if mover(table).zeppelins and mover(table).place != card.city:
        raise Ambiguous(f"That could be `take {slot}` or `take {slot} by zeppelin`.")
    return False


def _expand(word: str, known: Iterable[Word], advice: str) -> Word:
    """The known word that this one is, or is the start of."""
    fitting = [candidate for candidate in known if candidate.startswith(word)]
    if len(fitting) > 1:
        raise Ambiguous(f"{word!r} could be {listed(fitting, 'or')}.")
    if not fitting:
        raise Malformed(f"{word[:20]!r} is not understood here. {advice}")
    return fitting[0]


def _is_number(word: str) -> bool:
    return word.removeprefix("-").isdecimal()


def _dig(words: Sequence[str], table: TableView) -> Dig:
    advice = "A dig names one site and its weeks, as in `dig crete 6 with rumor and shovel`."
    cards = ("rumor", "assistant", "shovel", "zeppelin", "special", "permission")
    weeks = [int(word) for word in words if _is_number(word)]
    named = {_expand(word, (*SITES, *cards), advice) for word in words if not _is_number(word)}
    sites = [site for site in SITES if site in named]
    if len(sites) != 1 or len(weeks) != 1:
        raise Malformed(advice)
    site = sites[0]
    if named & {"special", "permission"} and site in mover(table).permissions:
        raise IllegalMove(
            f"Your permission for {site.title()} is valid, so no special permission is spent."
        )
    return Dig(site, weeks[0], *(card in named for card in cards[:4]))


def _display_slot(words: Sequence[str], table: TableView) -> int:
    advice = "Name a card by its slot or in words, as in `take 2` or `take crete book`."
    if not words:
        raise Malformed(advice)
    if len(words) == 1 and _is_number(words[0]):
        return int(words[0])
    known = sorted({word for card in CARDS.values() for word in _words(card)})
    named = [word if _is_number(word) else _expand(word, known, advice) for word in words]
    fitting = {
        slot: card
        for slot, card in enumerate(table.display, 1)
        if card and _names(named, slot, card)
    }
    if not fitting:
        raise IllegalMove("No such card is on display.")
    return _only(fitting, "take")


def _names(named: Sequence[str], slot: int, card: Card) -> bool:
    """A slot may come first, as on the board. But in `2 crete books` the 2 counts books."""
    numbers = sum(map(_is_number, named))
    if numbers > card.title[0].isdigit():
        return named[0] == str(slot) and set(named[1:]) <= _words(card)
    return set(named) <= _words(card)


def _words(card: Card) -> set[str]:
    return {_SYNONYMS.get(word, word) for word in card.title.lower().split()} | {card.city}


def _exhibition_slot(words: Sequence[str], table: TableView) -> ExhibitionSlot:
    for slot in EXHIBITION_SLOTS:
        if list(words) == [slot]:
            return slot
    advice = "Name an exhibition by its city or its slot, as in `exhibit paris` or `exhibit b`."
    named = {_expand(word, (*CITIES, "small", "large"), advice) for word in words}
    fitting = {
        slot: show
        for slot, show in zip(EXHIBITION_SLOTS, table.exhibitions, strict=True)
        if show and named <= {show.city, show.size}
    }
    if not fitting:
        raise IllegalMove(f"No {'such ' if words else ''}exhibition is open.")
    owned = mover(table).artifacts
    ready = {
        slot: show
        for slot, show in fitting.items()
        if all(len(owned[site]) >= count for site, count in show.requires.items())
    }
    return _only(ready or fitting, "exhibit")


def _only(fitting: Mapping[T, Card | Exhibition], verb: str) -> T:
    """The slot of the one card meant. Of identical copies, any will do."""
    if len({card.id for card in fitting.values()}) > 1:
        choices = [
            f"`{verb} {slot}` ({card.title}"
            + (f" in {card.city.title()})" if isinstance(card, Card) else ")")
            for slot, card in fitting.items()
        ]
        raise Ambiguous(f"That could be {listed(choices, 'or')}.")
    return next(iter(fitting))
