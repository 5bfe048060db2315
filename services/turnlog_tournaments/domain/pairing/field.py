"""Those to be paired, and what each possible table would cost."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, permutations
from typing import NamedTuple

from msgspec import Struct

from turnlog.tournament_messages import Table, Tournament
from turnlog_tournaments.domain.versions import rules_of

Pairing = list[list[int]]
Places = tuple[int, ...]

REACH = 48
"""Players further apart in the ranking than this meet only to avoid a repeat."""

# A cost is these counts, compared in this order. They are packed into one integer, each with the
# bits that its sum over a round can need at tables of two: the matching library has only 128.
_COSTS = (
    ("repeated pairings or byes", 0),
    ("points by which the bye's holder leads the last", 12),
    ("seats taken a third time running", 10),
    (f"pairs more than {REACH} places apart", 10),
    ("squared gaps in points", 33),
    ("clashes over the start", 14),
    ("squared gaps in the ranking", 30),
)


class Units(NamedTuple):
    """What one of each count costs."""

    repeat: int
    bye: int
    third: int
    far: int
    points: int
    clash: int
    ranking: int


def _units(table_size: int) -> Units:
    bits = [width * (1 if table_size == 2 else 2) for _, width in _COSTS]
    return Units(*(1 << sum(bits[index + 1 :]) for index in range(len(bits))))


class Field(Struct):
    """Each list follows the ranking, with equals in the order of their seeds."""

    table_size: int
    balanced: bool
    players: list[str]
    seeds: list[int]
    points: list[int]
    byes: list[int]
    met: list[dict[int, int]]
    starts: list[int]
    lead: list[int]
    """Opponents who sat after them, less those who sat before them."""
    last_start: list[int]
    run: list[int]
    """1 if they started their last two games; -1 if, at tables of two, they started neither."""
    rounds_after: int
    lowest_bye: bool
    units: Units

    def pair_cost(self, one: int, other: int) -> int:
        cost = self._apart(abs(one - other), self.points[one] - self.points[other])
        first, second = self.lead[one], self.lead[other]
        if self.balanced and self.table_size == 2 and first * second > 0:
            cost += self.units.clash * min(abs(first), abs(second))
        return cost + self.units.repeat * self.met[one].get(other, 0)

    def bye_cost(self, place: int) -> int:
        """As against someone just below the last, on the same points."""
        gap = self.points[place] - self.points[-1]
        cost = self.units.repeat * self.byes[place] + self.units.bye * gap * self.lowest_bye
        return cost + self._apart(len(self.seeds) - place, gap)

    def _apart(self, places: int, points: int) -> int:
        units = self.units
        return units.far * (places > REACH) + units.points * points * points + places * places

    def run_cost(self, table: Sequence[int]) -> int:
        """Where all are on the same run, one of them must take that seat a third time."""
        run = self.run[table[0]]
        stuck = run and self.rounds_after and all(self.run[place] == run for place in table)
        return self.units.third if stuck else 0

    def table_cost(self, table: Sequence[int]) -> int:
        if len(table) == 1:
            return self.bye_cost(table[0])
        return self.run_cost(table) + sum(self.pair_cost(*pair) for pair in combinations(table, 2))

    def cost(self, pairing: Iterable[Sequence[int]]) -> int:
        return sum(map(self.table_cost, pairing))

    def worse(self, pairing: Iterable[Sequence[int]], rival: Pairing) -> str | None:
        """The first count by which a pairing costs more than its rival."""
        cost, least = self.cost(pairing), self.cost(rival)
        if cost > least:
            for (name, _), unit in zip(_COSTS, self.units, strict=True):
                (has, cost), (needs, least) = divmod(cost, unit), divmod(least, unit)
                if has != needs:
                    return f"its {name} come to {has}, where {needs} is possible"
        return None

    def by_seed(self, pairing: Pairing) -> list[list[int]]:
        """A pairing as the `pair` command carries it."""
        return [[self.seeds[place] for place in table] for table in pairing]

    def seated(self, table: Iterable[int]) -> list[str]:
        """Who is most owed a start sits first; then who has waited longest for one."""
        owed = self.lead if self.balanced else self.starts
        order = sorted(table, key=lambda place: (owed[place], self.last_start[place], place))
        starter = min(order, key=self.run.__getitem__)  # A run comes before all that.
        order.remove(starter)
        return [self.players[place] for place in (starter, *order)]


def swiss_is_next(tournament: Tournament) -> bool:
    return tournament.settings.format == "swiss" and _rounds_left(tournament) > 0


def _rounds_left(tournament: Tournament) -> int:
    return (tournament.planned_rounds or 0) - len(tournament.rounds)


def field_of(tournament: Tournament) -> Field:
    seeds = {entrant.player: entrant.seed or 0 for entrant in tournament.entrants}
    ranking = [standing for standing in tournament.standings if not standing.withdrawn]
    places = {standing.player: place for place, standing in enumerate(ranking)}
    fair, left = rules_of(tournament).fair_pairing, _rounds_left(tournament)
    field = Field(
        table_size=tournament.settings.table_size,
        balanced=tournament.settings.pairing == "balanced",
        players=list(places),
        seeds=[seeds[player] for player in places],
        points=[standing.points for standing in ranking],
        byes=[standing.byes for standing in ranking],
        met=[{} for _ in ranking],
        starts=[0] * len(ranking),
        lead=[0] * len(ranking),
        last_start=[0] * len(ranking),
        run=[0] * len(ranking),
        rounds_after=max(0, left - 1) if fair else 0,
        lowest_bye=fair,
        units=_units(tournament.settings.table_size),
    )
    started: list[list[bool]] = [[] for _ in ranking]
    for played in tournament.rounds:
        for table in played.tables:
            seats = [places.get(player) for player in (_played(table) if fair else table.players)]
            for seat, place in enumerate(seats):
                if place is not None and len(seats) > 1:
                    field.lead[place] += len(seats) - 1 - 2 * seat
                    started[place].append(seat == 0)
                    if seat == 0:
                        field.starts[place] += 1
                        field.last_start[place] = played.number
            for one, other in permutations([places[p] for p in table.players if p in places], 2):
                field.met[one][other] = field.met[one].get(other, 0) + 1
    if fair and field.balanced:
        for place, games in enumerate(started):
            if games[-2:] == [True, True]:
                field.run[place] = 1
            elif games[-2:] == [False, False] and field.table_size == 2:
                field.run[place] = -1
    return field


def _played(table: Table) -> list[str]:
    """Those who took their seats there, in order."""
    absent = set(table.forfeited)
    if table.result and table.result.source == "played":
        absent -= set(table.matches[-1].players)  # They were forfeited in the middle of the game.
    return [player for player in table.players if player not in absent]


def table_sizes(players: int, table_size: int) -> list[int]:
    """As few tables as hold them, as even as can be, the larger first."""
    count = -(-players // table_size)
    size, larger = divmod(players, count)
    return [size + 1] * larger + [size] * (count - larger)


def first_tables(places: Places, sizes: Places) -> Iterator[tuple[Places, Places, Places]]:
    """Each table at which the first of the places could sit, with the places and sizes left."""
    for size in dict.fromkeys(sizes):
        index = sizes.index(size)
        for others in combinations(places[1:], size - 1):
            left = tuple(place for place in places[1:] if place not in others)
            yield (places[0], *others), left, sizes[:index] + sizes[index + 1 :]
