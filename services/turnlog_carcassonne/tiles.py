"""The tiles, as printed (`Kind`) and as they lie once turned (`Face`).

Edges count clockwise from north (0 to 3), and their halves clockwise from the north-west corner
(0 to 7). x grows to the east and y to the south. A rotation is a clockwise quarter turn.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from importlib.resources import files
from typing import Literal

import msgspec
from msgspec import Struct

FeatureType = Literal["city", "road", "monastery", "field", "garden"]
Building = Literal["inn", "cathedral"]
Figure = Literal["large", "abbot"]
"""Where None may stand in its place, that is an ordinary meeple."""
Square = tuple[int, int]
Spot = tuple[FeatureType, int]
"""A place for a meeple: a type, and an index among the tile's segments of that type."""

SIDES = ("north", "east", "south", "west")
STEPS = ((0, -1), (1, 0), (0, 1), (-1, 0))
TERRAIN = {"C": "city", "R": "road", "F": "field", "W": "river"}
MONASTIC = ("monastery", "garden")
"""The features that are completed by the eight squares around them."""
BUILDING_IN_WORDS = {"inn": "an inn", "cathedral": "a cathedral"}
FIGURE_IN_WORDS = {None: "meeple", "large": "large meeple", "abbot": "abbot"}
SHEDS = frozenset({"cowshed", "pigsty", "donkey_stable"})
START_TILE = ("D", 0)


def opposite(edge: int) -> int:
    return (edge + 2) % 4


class City(Struct, frozen=True):
    edges: tuple[int, ...]
    pennants: int
    cap: bool
    cathedral: bool = False


class Road(Struct, frozen=True):
    """With one edge, the road ends on this tile."""

    edges: tuple[int, ...]
    inn: bool = False


class Field(Struct, frozen=True):
    halves: tuple[int, ...]
    cities: tuple[int, ...]
    """The indexes of this tile's cities that the field touches."""


class Kind(Struct, frozen=True):
    """One design of tile, at rotation 0."""

    letter: str
    name: str
    edges: str
    """`C`ity, `R`oad, `F`ield or `W`ater for each edge."""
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
    building: Building | None = None


@dataclass(frozen=True, slots=True, eq=False)
class Face:
    """A kind in one rotation. Cities come first in `segments`, so their indexes hold there too."""

    kind: Kind
    rotation: int
    edges: str
    segments: tuple[Segment, ...]
    spots: tuple[Spot, ...]
    garden: bool

    def __reduce__(self) -> tuple[Callable[[str, int, bool], "Face"], tuple[str, int, bool]]:
        """Faces are looked up by identity, so a copied or pickled map must share them."""
        return face_of, (self.kind.letter, self.rotation, self.garden)

    def segment(self, spot: Spot) -> Segment:
        return self.segments[self.spots.index(spot)]

    def as_listed(self, spot: Spot | None) -> tuple[int, Spot | None]:
        """The lowest rotation that looks the same, and the spot that lies in the same place."""
        rotation = self.rotation % self.kind.orientations
        if spot is None or rotation == self.rotation:
            return rotation, spot
        here = self.segment(spot)
        if not here.edges and not here.halves:
            return rotation, spot
        return rotation, next(
            twin.spot
            for twin in FACES[self.kind.letter][rotation].segments
            if (twin.edges, twin.halves) == (here.edges, here.halves)
        )


def _turned(kind: Kind, rotation: int, garden: bool) -> Face:
    def edges(printed: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(sorted((edge + rotation) % 4 for edge in printed))

    def halves(printed: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(sorted((half + 2 * rotation) % 8 for half in printed))

    segments = (
        *(
            Segment(
                ("city", index),
                edges(city.edges),
                pennants=city.pennants,
                cap=city.cap,
                building="cathedral" if city.cathedral else None,
            )
            for index, city in enumerate(kind.cities)
        ),
        *(
            Segment(("road", index), edges(road.edges), building="inn" if road.inn else None)
            for index, road in enumerate(kind.roads)
        ),
        *([Segment(("monastery", 0))] if kind.monastery else []),
        *(
            Segment(("field", index), halves=halves(field.halves), cities=field.cities)
            for index, field in enumerate(kind.fields)
        ),
        *([Segment(("garden", 0))] if garden else []),
    )
    terrain = "".join(kind.edges[(edge - rotation) % 4] for edge in range(4))
    return Face(
        kind, rotation, terrain, segments, tuple(segment.spot for segment in segments), garden
    )


def component_data(name: str) -> bytes:
    return (files("turnlog_carcassonne") / "data" / name).read_bytes()


def _kinds(name: str) -> list[Kind]:
    return msgspec.json.decode(component_data(name), type=list[Kind])


def copies_of(kinds: Iterable[Kind]) -> tuple[tuple[str, int], ...]:
    """Each physical tile, as (letter, copy)."""
    return tuple((kind.letter, copy) for kind in kinds for copy in range(len(kind.copies)))


def face_of(letter: str, rotation: int, garden: bool = False) -> Face:
    return (GARDEN_FACES if garden else FACES)[letter][rotation]


BASE_KINDS = _kinds("tiles.json")
RIVER_KINDS = _kinds("river.json")
INN_AND_CATHEDRAL_KINDS = _kinds("inns_and_cathedrals.json")
KINDS = {kind.letter: kind for kind in (*BASE_KINDS, *RIVER_KINDS, *INN_AND_CATHEDRAL_KINDS)}

FACES = {
    letter: tuple(_turned(kind, r, garden=False) for r in range(4))
    for letter, kind in KINDS.items()
}
"""By letter, then rotation."""
GARDEN_FACES = {
    letter: tuple(_turned(kind, r, garden=True) for r in range(4))
    for letter, kind in KINDS.items()
    if "garden" in kind.copies
}
"""With the Abbot, the copy that shows a garden has one more spot."""

STACK = tuple(tile for tile in copies_of(BASE_KINDS) if tile != START_TILE)
"""The base game's 71 tiles that are shuffled."""
