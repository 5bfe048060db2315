"""The map: seven cities, five excavation sites and the weeks between them."""

from typing import Literal, get_args

City = Literal["london", "paris", "berlin", "rome", "vienna", "warsaw", "moscow"]
Site = Literal["greece", "crete", "egypt", "palestine", "mesopotamia"]
Place = Literal[City, Site]

CITIES: tuple[City, ...] = get_args(City)
SITES: tuple[Site, ...] = get_args(Site)
PLACES: tuple[Place, ...] = (*CITIES, *SITES)

WARSAW: City = "warsaw"
"""Where everyone starts, and where the display is exchanged."""

SEGMENTS: tuple[tuple[Place, Place], ...] = (
    ("london", "paris"),
    ("london", "berlin"),
    ("paris", "berlin"),
    ("paris", "vienna"),
    ("paris", "rome"),
    ("berlin", "warsaw"),
    ("vienna", "warsaw"),
    ("vienna", "rome"),
    ("warsaw", "moscow"),
    ("warsaw", "greece"),
    ("rome", "greece"),
    ("rome", "crete"),
    ("greece", "crete"),
    ("greece", "mesopotamia"),
    ("crete", "egypt"),
    ("crete", "palestine"),
    ("egypt", "palestine"),
    ("palestine", "mesopotamia"),
)

CAR_FROM_SEGMENTS = 3


def _distances_from(origin: Place) -> dict[Place, int]:
    found = {origin: 0}
    queue = [origin]
    for here in queue:
        for one, other in SEGMENTS:
            there = other if one == here else one if other == here else here
            if there not in found:
                found[there] = found[here] + 1
                queue.append(there)
    return {place: found[place] for place in PLACES}


DISTANCES = {origin: _distances_from(origin) for origin in PLACES}
_BY_CAR = {
    origin: {place: far - (far >= CAR_FROM_SEGMENTS) for place, far in row.items()}
    for origin, row in DISTANCES.items()
}


def travel_weeks(origin: Place, car: bool) -> dict[Place, int]:
    """The weeks to each place without a zeppelin. The mapping is shared: do not change it."""
    return (_BY_CAR if car else DISTANCES)[origin]
