"""One player: where and when they are, and what they hold."""

from collections.abc import Iterator
from copy import copy
from itertools import product
from typing import get_args

from msgspec import Struct, field

from turnlog_thebes.bags import Tokens
from turnlog_thebes.cards import CARDS, RUMOR_KNOWLEDGE, Exhibition, Kind
from turnlog_thebes.places import SITES, WARSAW, Place, Site, travel_weeks
from turnlog_thebes.wheel import TEAM_BONUS, total_knowledge

_KINDS: tuple[Kind, ...] = get_args(Kind)
_KEEP, _KEEP_OR_SPEND = (False,), (False, True)


class Archaeologist(Struct):
    """`books`, `general`, `rumors` and `held` are running totals of the cards and tokens."""

    time: int
    place: Place = WARSAW
    retired: bool = False
    permissions: tuple[Site, ...] = SITES
    cards: list[str] = []
    exhibitions: list[str] = []
    artifacts: dict[Site, list[int]] = field(default_factory=lambda: {site: [] for site in SITES})
    books: dict[Site, int] = field(default_factory=lambda: dict.fromkeys(SITES, 0))
    general: int = 0
    rumors: list[Site] = []
    held: dict[Kind, int] = field(default_factory=lambda: dict.fromkeys(_KINDS, 0))

    def copy(self) -> "Archaeologist":
        new = copy(self)
        new.cards, new.exhibitions = self.cards.copy(), self.exhibitions.copy()
        new.artifacts = {site: found.copy() for site, found in self.artifacts.items()}
        new.books, new.rumors, new.held = self.books.copy(), self.rumors.copy(), self.held.copy()
        return new

    @property
    def travel(self) -> dict[Place, int]:
        return travel_weeks(self.place, self.held["car"] > 0)

    def may_dig(self, site: Site) -> bool:
        """Whether they have a book and a permission for the site."""
        return self.books[site] > 0 and (
            site in self.permissions or self.held["special_permission"] > 0
        )

    def knowledge(self, site: Site, rumor: bool = False, assistant: bool = False) -> int:
        assistants = TEAM_BONUS[self.held["assistant"]] + assistant
        specific = self.books[site] + assistants + RUMOR_KNOWLEDGE * rumor
        return total_knowledge(specific, self.general)

    def extra_tokens(self, shovel: bool = False) -> int:
        return TEAM_BONUS[self.held["shovel"]] + shovel

    def ways_to_dig(self, site: Site) -> Iterator[tuple[bool, bool, bool]]:
        """Each choice of (rumor, assistant, shovel) to spend. Only a lone helper can be spent."""
        return product(
            _KEEP_OR_SPEND if site in self.rumors else _KEEP,
            _KEEP_OR_SPEND if self.held["assistant"] == 1 else _KEEP,
            _KEEP_OR_SPEND if self.held["shovel"] == 1 else _KEEP,
        )

    def missing_for(self, exhibition: Exhibition) -> dict[Site, int]:
        """How many more artifacts of each site the exhibition asks for."""
        return {
            site: short
            for site, needed in exhibition.requires.items()
            if (short := needed - len(self.artifacts[site])) > 0
        }

    def card_to_spend(self, kind: Kind, site: Site | None = None) -> str:
        """Of two that would do, the first by id, whichever was taken first."""
        return min(
            card for card in self.cards if CARDS[card].kind == kind and CARDS[card].site == site
        )

    def gain(self, card_id: str) -> None:
        card = CARDS[card_id]
        self.cards.append(card_id)
        self.held[card.kind] += 1
        if card.kind == "general":
            self.general += card.value
        elif card.kind == "book" and card.site:
            self.books[card.site] += card.value
        elif card.kind == "rumor" and card.site:
            self.rumors.append(card.site)

    def spend(self, card_id: str) -> None:
        card = CARDS[card_id]
        self.cards.remove(card_id)
        self.held[card.kind] -= 1
        if card.kind == "rumor" and card.site:
            self.rumors.remove(card.site)

    def dig_up(self, site: Site, found: Tokens) -> None:
        self.permissions = tuple(other for other in self.permissions if other != site)
        self.artifacts[site] += found.artifacts
        if found.bonus:
            self.artifacts[site].append(found.bonus)
        self.artifacts[site].sort()
        self.general += found.general
        if found.book:
            self.books[found.book] += 1
