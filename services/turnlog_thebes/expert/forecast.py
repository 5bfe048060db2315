"""The table as it would be after a move, with average luck. So artifacts come in fractions."""

from typing import NamedTuple, TypeVar

from turnlog_thebes.bags import DEBRIS, Tokens
from turnlog_thebes.cards import Card, Kind
from turnlog_thebes.messages import Dig, Exchange, Exhibit, Move, Stop, Take
from turnlog_thebes.places import SITES, Place, Site
from turnlog_thebes.reading import card_of, errand, exhibition_of, journey_weeks, odds_of
from turnlog_thebes.scoring import congress_points
from turnlog_thebes.track import WEEKS_A_YEAR
from turnlog_thebes.view_types import PlayerView, TableView
from turnlog_thebes.wheel import TEAM_BONUS, total_knowledge

T = TypeVar("T")
Count = TypeVar("Count", int, float)

_COUNTERS: dict[Kind, str] = {
    "assistant": "assistants",
    "shovel": "shovels",
    "special_permission": "special_permissions",
    "zeppelin": "zeppelins",
    "car": "cars",
    "congress": "congresses",
}


class Bag(NamedTuple):
    points: float
    artifacts: float
    clues: float
    """Its tokens of knowledge."""
    bonus: int

    @classmethod
    def of(cls, bag: Tokens) -> "Bag":
        clues = (bag.book is not None) + bag.general
        return cls(sum(bag.artifacts), len(bag.artifacts), clues, bag.bonus)

    @property
    def tokens(self) -> float:
        return self.artifacts + self.clues + DEBRIS

    def drawn(self, tokens: int) -> tuple["Bag", "Bag"]:
        """What a dig brings up, and what it leaves."""
        share = tokens / self.tokens
        found = Bag(share * self.points, share * self.artifacts, share * self.clues, self.bonus)
        kept = 1 - share
        return found, Bag(kept * self.points, kept * self.artifacts, kept * self.clues, 0)


class Player(NamedTuple):
    """`books` and `artifacts` are counts, in the order of `SITES`."""

    place: Place
    weeks_left: int
    points: float
    """For artifacts and exhibitions."""
    permissions: tuple[Site, ...]
    books: tuple[int, ...]
    artifacts: tuple[float, ...]
    general: int
    rumors: tuple[Site, ...]
    assistants: int
    shovels: int
    special_permissions: int
    zeppelins: int
    cars: int
    congresses: int
    clues: float = 0.0
    """The tokens of knowledge that the dig just made is expected to bring up."""

    @classmethod
    def of(cls, seen: PlayerView) -> "Player":
        return cls(
            seen.place,
            0 if seen.retired else seen.weeks_left,
            seen.score.artifacts + seen.score.exhibitions,
            seen.permissions,
            tuple(seen.books[site] for site in SITES),
            tuple(len(seen.artifacts[site]) for site in SITES),
            seen.general,
            tuple(seen.rumors),
            **{counter: getattr(seen, counter) for counter in _COUNTERS.values()},
        )

    @property
    def sure_points(self) -> float:
        return self.points + congress_points(self.congresses)

    @property
    def years_to_come(self) -> int:
        """How often permissions will yet be renewed. The start space belongs to the first year."""
        return min(2, max(0, self.weeks_left - 1) // WEEKS_A_YEAR)

    def knowledge(self, books: int) -> int:
        return total_knowledge(books + TEAM_BONUS[self.assistants], self.general) if books else 0

    def with_card(self, card: Card) -> "Player":
        if card.site and card.kind == "book":
            return self._replace(books=_plus(self.books, card.site, card.value))
        if card.site:
            return self._replace(rumors=(*self.rumors, card.site))
        if card.kind == "general":
            return self._replace(general=self.general + card.value)
        counter = _COUNTERS[card.kind]
        return self._replace(**{counter: getattr(self, counter) + 1})

    def after_dig(self, dig: Dig, found: Bag) -> "Player":
        return self._replace(
            points=self.points + found.points + found.bonus,
            artifacts=_plus(self.artifacts, dig.site, found.artifacts + found.bonus),
            clues=found.clues,
            permissions=_without(self.permissions, dig.site),
            special_permissions=self.special_permissions - (dig.site not in self.permissions),
            rumors=_without(self.rumors, dig.site) if dig.rumor else self.rumors,
            assistants=self.assistants - dig.assistant,
            shovels=self.shovels - dig.shovel,
        )

    def later(self, place: Place, weeks: int, zeppelin: bool) -> "Player":
        moved = self._replace(
            place=place, weeks_left=self.weeks_left - weeks, zeppelins=self.zeppelins - zeppelin
        )
        new_year = moved.years_to_come < self.years_to_come
        return moved._replace(permissions=SITES) if new_year else moved


class Forecast(NamedTuple):
    players: tuple[Player, ...]
    bags: tuple[Bag, ...]
    display: tuple[Card, ...]
    """The cards that are known to be on offer."""
    exhibitions: tuple[str, ...]

    @classmethod
    def of(cls, table: TableView) -> "Forecast":
        return cls(
            tuple(map(Player.of, table.players)),
            tuple(Bag.of(table.bags[site]) for site in SITES),
            tuple(filter(None, table.display)),
            tuple(exhibition.id for exhibition in table.exhibitions if exhibition),
        )

    def after(self, move: Move, table: TableView) -> "Forecast":
        players, bags, display, exhibitions = self
        seat = table.order[0]
        player = players[seat]
        match move:
            case Stop():
                player = player._replace(weeks_left=0)
            case Take():
                card = card_of(move, table)
                player, display = player.with_card(card), _without(display, card)
            case Exchange():
                display = ()
            case Exhibit():
                exhibition = exhibition_of(move, table)
                player = player._replace(points=player.points + exhibition.points)
                exhibitions = _without(exhibitions, exhibition.id)
            case Dig():
                site = SITES.index(move.site)
                found, left = bags[site].drawn(odds_of(move, table).tokens[move.weeks - 1])
                player, bags = player.after_dig(move, found), _with(bags, site, left)
        if not isinstance(move, Stop):
            place, weeks = errand(move, table)
            player = player.later(place, journey_weeks(move, table) + weeks, move.zeppelin)
        return Forecast(_with(players, seat, player), bags, display, exhibitions)


def _with(items: tuple[T, ...], index: int, item: T) -> tuple[T, ...]:
    return (*items[:index], item, *items[index + 1 :])


def _without(items: tuple[T, ...], item: T) -> tuple[T, ...]:
    """Less one such item, if there is any."""
    index = items.index(item) if item in items else len(items)
    return items[:index] + items[index + 1 :]


def _plus(counts: tuple[Count, ...], site: Site, more: Count) -> tuple[Count, ...]:
    index = SITES.index(site)
    return _with(counts, index, counts[index] + more)
