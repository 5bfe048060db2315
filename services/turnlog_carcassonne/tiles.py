"""The 72 land tiles, as printed (`Kind`) and as they lie once turned (`Face`).

Edges count clockwise from north (0 to 3), and their halves clockwise from the north-west corner
(0 to 7). x grows to the east and y to the south. A rotation is a clockwise quarter turn.
"""

from dataclasses import dataclass
from importlib.resources import files
from typing import Literal

import msgspec
from msgspec import Struct

FeatureType = Literal["city", "road", "monastery", "field"]
Square = tuple[int, int]
Spot = tuple[FeatureType, int]
"""A place for a meeple: a type, and an index among the tile's segments of that type."""

SIDES = ("north", "east", "south", "west")
STEPS = ((0, -1), (1, 0), (0, 1), (-1, 0))
TERRAIN = {"C": "city", "R": "road", "F": "field"}
SHEDS = frozenset({"cowshed", "pigsty", "donkey_stable"})
START_TILE = ("D", 0)


class City(Struct, frozen=True):
    edges: tuple[int, ...]
    pennants: int
    cap: bool


class Road(Struct, frozen=True):
    """With one edge, the road ends on this tile."""

    edges: tuple[int, ...]


class Field(Struct, frozen=True):
    halves: tuple[int, ...]
    cities: tuple[int, ...]
    """The indexes of this tile's cities that the field touches."""


class Kind(Struct, frozen=True):
    """One design of tile, at rotation 0."""

    letter: str
    name: str
    edges: str
    """`C`ity, `R`oad or `F`ield for each edge."""
    orientations: int
    """Rotations below this number give every different placement."""
    monastery: bool
    cities: tuple[City, ...]
    roads: tuple[Road, ...]
    fields: tuple[Field, ...]
    copies: tuple[str | None, ...]
    """The small illustration on each physical tile, if it has one."""


@dataclass(frozen=True, slots=True)
class Segment:
    """A tile's part of one feature, with its edges or halves as they lie."""

    spot: Spot
    edges: tuple[int, ...] = ()
    halves: tuple[int, ...] = ()
    pennants: int = 0
    cap: bool = False
    cities: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True, eq=False)
class Face:
    """A kind in one rotation. Cities come first in `segments`, so their indexes hold there too."""

    kind: Kind
    rotation: int
    edges: str
    segments: tuple[Segment, ...]
    spots: tuple[Spot, ...]

    def segment(self, spot: Spot) -> Segment:
        return self.segments[self.spots.index(spot)]

    def as_listed(self, spot: Spot | None) -> tuple[int, Spot | None]:
        """The lowest rotation that looks the same, and the spot that lies in the same place."""
        rotation = self.rotation % self.kind.orientations
        if spot is None or rotation == self.rotation:
            return rotation, spot
        here = self.segment(spot)
        return rotation, next(
            twin.spot
            for twin in FACES[self.kind.letter][rotation].segments
            if (twin.edges, twin.halves) == (here.edges, here.halves)
        )


def _turned(kind: Kind, rotation: int) -> Face:
    def edges(printed: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(sorted((edge + rotation) % 4 for edge in printed))

    def halves(printed: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(sorted((half + 2 * rotation) % 8 for half in printed))

    segments = (
        *(
            Segment(("city", index), edges(city.edges), pennants=city.pennants, cap=city.cap)
            for index, city in enumerate(kind.cities)
        ),
        *(Segment(("road", index), edges(road.edges)) for index, road in enumerate(kind.roads)),
        *([Segment(("monastery", 0))] if kind.monastery else []),
        *(
            Segment(("field", index), halves=halves(field.halves), cities=field.cities)
            for index, field in enumerate(kind.fields)
        ),
    )
    terrain = "".join(kind.edges[(edge - rotation) % 4] for edge in range(4))
    return Face(kind, rotation, terrain, segments, tuple(segment.spot for segment in segments))


def component_data(name: str) -> bytes:
    return (files("turnlog_carcassonne") / "data" / name).read_bytes()


KINDS = {
    kind.letter: kind for kind in msgspec.json.decode(component_data("tiles.json"), type=list[Kind])
}
FACES = {letter: tuple(_turned(kind, r) for r in range(4)) for letter, kind in KINDS.items()}
"""By letter, then rotation."""

STACK = tuple(
    (letter, copy)
    for letter, kind in KINDS.items()
    for copy in range(len(kind.copies))
    if (letter, copy) != START_TILE
)
"""The 71 tiles that are shuffled, as (letter, copy)."""
