"""Those to be paired, and what each possible table would cost."""

from collections.abc import Iterable, Sequence
from itertools import combinations, permutations

from msgspec import Struct

from turnlog.tournament_messages import Tournament

Pairing = list[list[int]]

REACH = 48
"""Players further apart in the ranking than this meet only to avoid a repeat."""

# A cost is these counts, compared in this order. They are packed into one integer, with room
# enough that no sum over a round carries over, and within the matching library's 128 bits.
_COSTS = (
    ("repeated pairings or byes", 100),
    (f"pairs more than {REACH} places apart", 88),
    ("squared gaps in points", 46),
    ("clashes over the start", 32),
    ("squared gaps in the ranking", 0),
)
REPEAT, _FAR, _POINTS, _CLASH, _ = (1 << shift for _, shift in _COSTS)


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

    def pair_cost(self, one: int, other: int) -> int:
        cost = self._apart(abs(one - other), self.points[one] - self.points[other])
        first, second = self.lead[one], self.lead[other]
        if self.balanced and self.table_size == 2 and first * second > 0:
            cost += _CLASH * min(abs(first), abs(second))
        return cost + REPEAT * self.met[one].get(other, 0)

    def bye_cost(self, place: int) -> int:
        """As against someone just below the last, on the same points."""
        gap = self.points[place] - self.points[-1]
        return REPEAT * self.byes[place] + self._apart(len(self.seeds) - place, gap)

    @staticmethod
    def _apart(places: int, points: int) -> int:
        return _FAR * (places > REACH) + _POINTS * points * points + places * places

    def cost(self, pairing: Iterable[Sequence[int]]) -> int:
        return sum(
            self.bye_cost(table[0])
            if len(table) == 1
            else sum(self.pair_cost(*pair) for pair in combinations(table, 2))
            for table in pairing
        )

    def worse(self, pairing: Iterable[Sequence[int]], rival: Pairing) -> str | None:
        """The first count by which a pairing costs more than its rival."""
        cost, least = self.cost(pairing), self.cost(rival)
        if cost > least:
            for name, shift in _COSTS:
                (has, cost), (needs, least) = divmod(cost, 1 << shift), divmod(least, 1 << shift)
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
        return [self.players[place] for place in order]


def swiss_is_next(tournament: Tournament) -> bool:
    left = (tournament.planned_rounds or 0) - len(tournament.rounds)
    return tournament.settings.format == "swiss" and left > 0


def field_of(tournament: Tournament) -> Field:
    seeds = {entrant.player: entrant.seed or 0 for entrant in tournament.entrants}
    ranking = [standing for standing in tournament.standings if not standing.withdrawn]
    places = {standing.player: place for place, standing in enumerate(ranking)}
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
    )
    for played in tournament.rounds:
        for table in played.tables:
            seats = [places.get(player) for player in table.players]
            for seat, place in enumerate(seats):
                if place is not None and len(seats) > 1:
                    field.lead[place] += len(seats) - 1 - 2 * seat
                    if seat == 0:
                        field.starts[place] += 1
                        field.last_start[place] = played.number
            for one, other in permutations([place for place in seats if place is not None], 2):
                field.met[one][other] = field.met[one].get(other, 0) + 1
    return field


def table_sizes(players: int, table_size: int) -> list[int]:
    """As few tables as hold them, as even as can be, the larger first."""
    count = -(-players // table_size)
    size, larger = divmod(players, count)
    return [size + 1] * larger + [size] * (count - larger)
