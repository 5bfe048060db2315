"""What digs would earn, beyond what their weeks would earn elsewhere."""

from functools import cache, lru_cache
from itertools import combinations, pairwise, permutations
from typing import NamedTuple

from turnlog_thebes.expert.forecast import Bag
from turnlog_thebes.places import DISTANCES, SITES, Place, Site
from turnlog_thebes.wheel import MAX_KNOWLEDGE, MAX_WEEKS, WHEEL

WEEK = 0.6
"""The points that a week earns, roughly."""


class Plan(NamedTuple):
    gain: float = 0.0
    weeks: int = 0


@lru_cache(maxsize=8192)
def best_dig(bag: Bag, knowledge: int, shovels: int, longest: int = MAX_WEEKS) -> Plan:
    if not knowledge:
        return Plan()
    a_token = bag.points / bag.tokens
    digs = [
        (bag.bonus + (tokens + shovels) * a_token - WEEK * weeks, weeks)
        for weeks, tokens in enumerate(WHEEL[min(knowledge, MAX_KNOWLEDGE)][:longest], 1)
        if tokens
    ]
    return Plan(*max([(0.0, 0), *digs]))


@lru_cache(maxsize=1024)
def best_tour(
    origin: Place, digs: tuple[tuple[Site, Plan], ...], weeks: int, returning: bool
) -> Plan:
    """The best round of some of these digs. Where the weeks do not suffice, all are cut short."""
    best = (0.0, 0)
    for size in range(1, len(digs) + 1):
        for chosen in combinations(digs, size):
            sites, plans = zip(*chosen, strict=True)
            gain, digging = map(sum, zip(*plans, strict=True))
            journey, detour = _route(origin, sites, returning)
            made = min(1.0, max(0, weeks - journey) / digging)
            best = max(best, (made * gain - WEEK * detour, journey + digging))
    return Plan(*best)


def weeks_to_cities(place: Place) -> int:
    return min(DISTANCES[place][city] for city in ("rome", "warsaw")) if place in SITES else 0


@cache
def _route(origin: Place, sites: tuple[Site, ...], returning: bool) -> tuple[int, int]:
    """The weeks to the last site, and those that the round adds to the way back to the cities."""
    routes = []
    for order in permutations(sites):
        journey = sum(DISTANCES[here][there] for here, there in pairwise((origin, *order)))
        back = weeks_to_cities(order[-1]) - weeks_to_cities(origin)
        routes.append((journey + back * returning, journey))
    detour, journey = min(routes)
    return journey, detour
