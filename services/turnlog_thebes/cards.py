"""The 85 researcher cards and the 10 exhibitions. Identical copies share an id."""

from collections.abc import Iterator
from typing import Literal, cast

from msgspec import Struct

from turnlog_thebes.places import City, Site

Kind = Literal[
    "book",
    "general",
    "rumor",
    "assistant",
    "shovel",
    "special_permission",
    "zeppelin",
    "car",
    "congress",
]
Size = Literal["small", "large"]

RUMOR_KNOWLEDGE = 2


class Card(Struct, frozen=True, omit_defaults=True):
    """A researcher card, taken in `city` for `weeks`.

    Books and rumors have a `site`. They and general knowledge have a `value` in knowledge.
    """

    id: str
    kind: Kind
    city: City
    weeks: int
    site: Site | None = None
    value: int = 0

    @property
    def title(self) -> str:
        site = (self.site or "").title()
        if self.kind == "book":
            return f"{self.value} {site} book{'s' if self.value > 1 else ''}"
        if self.kind == "general":
            return f"{self.value} general knowledge"
        return f"{site} {self.kind.replace('_', ' ')}".strip()


class Exhibition(Struct, frozen=True):
    """An exhibition, held in `city` by a player who owns so many artifacts of each site."""

    id: str
    size: Size
    city: City
    weeks: int
    points: int
    requires: dict[Site, int]

    @property
    def title(self) -> str:
        return f"{self.size} {self.city.title()} exhibition"


# The cities of the cards of one, two and three books.
_BOOKS: dict[Site, tuple[str, str, str]] = {
    "greece": ("berlin rome vienna moscow", "london rome rome", "london berlin"),
    "crete": ("paris berlin berlin vienna", "paris rome vienna", "moscow moscow"),
    "egypt": ("paris paris rome moscow", "london berlin berlin", "london moscow"),
    "palestine": ("rome vienna vienna vienna", "london paris berlin", "london paris"),
    "mesopotamia": ("paris rome moscow moscow", "london vienna vienna", "london moscow"),
}
_BOOK_WEEKS = {1: 1, 2: 2, 3: 4}
_RUMORS: dict[Site, City] = {
    "greece": "moscow",
    "crete": "paris",
    "egypt": "rome",
    "palestine": "vienna",
    "mesopotamia": "berlin",
}
# Kind, value, weeks, cities.
_OTHERS: tuple[tuple[Kind, int, int, str], ...] = (
    ("general", 1, 3, "paris berlin rome vienna"),
    ("general", 2, 6, "london paris berlin moscow"),
    ("assistant", 0, 2, "paris paris berlin rome vienna vienna"),
    ("shovel", 0, 3, "london london rome rome moscow moscow"),
    ("special_permission", 0, 3, "london moscow"),
    ("zeppelin", 0, 1, "rome vienna"),
    ("car", 0, 1, "rome moscow"),
    ("congress", 0, 2, "london paris paris berlin berlin vienna vienna moscow moscow"),
)
_SMALL: dict[City, dict[Site, int]] = {
    "london": {"greece": 1, "egypt": 2},
    "paris": {"palestine": 1, "mesopotamia": 2},
    "berlin": {"crete": 1, "greece": 2},
    "vienna": {"egypt": 1, "palestine": 2},
    "moscow": {"mesopotamia": 1, "crete": 2},
}
_LARGE: dict[City, dict[Site, int]] = {
    "london": {"crete": 1, "greece": 2, "egypt": 3},
    "paris": {"greece": 1, "egypt": 2, "palestine": 3},
    "berlin": {"palestine": 1, "mesopotamia": 2, "crete": 3},
    "vienna": {"mesopotamia": 1, "crete": 2, "greece": 3},
    "moscow": {"egypt": 1, "palestine": 2, "mesopotamia": 3},
}


def _cities(names: str) -> list[City]:
    return cast("list[City]", names.split())


def _researcher_cards() -> Iterator[Card]:
    for site, by_value in _BOOKS.items():
        for value, cities in enumerate(by_value, 1):
            weeks = _BOOK_WEEKS[value]
            for city in _cities(cities):
                yield Card(f"book_{site}_{value}_{city}", "book", city, weeks, site, value)
    for site, city in _RUMORS.items():
        yield Card(f"rumor_{site}_{city}", "rumor", city, 1, site, RUMOR_KNOWLEDGE)
    for kind, value, weeks, cities in _OTHERS:
        name = f"{kind}_{value}" if value else kind
        for city in _cities(cities):
            yield Card(f"{name}_{city}", kind, city, weeks, None, value)


CARDS = {card.id: card for card in _researcher_cards()}
EXHIBITIONS = {
    exhibition.id: exhibition
    for exhibition in (
        *(
            Exhibition(f"small_{city}", "small", city, 3, 4, needs)
            for city, needs in _SMALL.items()
        ),
        *(
            Exhibition(f"large_{city}", "large", city, 4, 5, needs)
            for city, needs in _LARGE.items()
        ),
    )
}

# Shuffles start from these lists, so their order is part of the rules: sorted by id.
RESEARCHER_DECK = tuple(sorted(card.id for card in _researcher_cards()))
SMALL_EXHIBITIONS = tuple(sorted(f"small_{city}" for city in _SMALL))
LARGE_EXHIBITIONS = tuple(sorted(f"large_{city}" for city in _LARGE))
WHOLE_DECK = tuple(sorted(RESEARCHER_DECK + SMALL_EXHIBITIONS + LARGE_EXHIBITIONS))


def title(card: str) -> str:
    """Any card's id in words."""
    return (CARDS.get(card) or EXHIBITIONS[card]).title
